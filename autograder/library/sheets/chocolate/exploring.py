"""Parts 2.c, 2.e and 2.f: from Q-values to actions."""

from autograder.authoring.written import Choice, Exact, Fields, Math, NumberAnswer, Part, Prose, show, tex
from reference.exploration import softmax_probs
from reference.types import QValues

ORACLE = Part(
    "2.c",
    [
        "An oracle will give you either all the true $Q(s, a)$ or all the true $V(s)$. You do not know the "
        "true model, and you want a greedy policy. Which do you take, and why?"
    ],
    Choice(["Q", "V"], ["Q"], {"Q-values": "Q", "Q(s, a)": "Q", "V-values": "V", "V(s)": "V"}),
    prose=Prose(
        [
            r"With $Q$ the policy is just $\argmax_a Q(s, a)$. With $V$ it takes a one-step look-ahead, "
            "which needs the transitions and rewards that we do not know."
        ],
        ["From $Q$, the policy is an argmax.", "From $V$, it also needs the model."],
    ),
    points=2,
)


def level(right: str) -> Choice:
    return Choice(
        ["high", "low"], [right], {"large": "high", "higher": "high", "small": "low", "lower": "low"}
    )


SCHEDULE = Part(
    "2.e",
    [
        r"An $\epsilon$-greedy agent follows its policy with probability $1 - \epsilon$, and otherwise picks "
        r"uniformly among the legal actions. Should $\epsilon$ be high or low at the `start` of training, "
        "and at the `end`? Justify both."
    ],
    Fields({"start": level("high"), "end": level("low")}),
    prose=Prose(
        [
            "At first the estimates mean little, so following them gains little, and every action needs "
            "trying. By the end they are good, and a random action mostly throws reward away."
        ],
        ["Early on it must explore, as it knows little.", "Later it should exploit what it has learnt."],
    ),
    points=2,
)


def softmax(Q: QValues, s: int, a: str) -> list[Part]:
    powers = {b: (f"e^({show(q)})" if q < 0 or q.denominator > 1 else f"e^{q}") for b, q in Q[s].items()}
    printed = {b: f"e^{{{tex(q)}}}" for b, q in Q[s].items()}
    chance = Exact(
        f"{powers[a]}/({' + '.join(powers.values())})",
        rf"\dfrac{{{printed[a]}}}{{{' + '.join(printed.values())}}}",
        float(softmax_probs(Q[s], 1)[a]),
    )
    definition = Math(r"\pi(a \mid s) = \frac{e^{Q(s, a)}}{\sum_{a'} e^{Q(s, a')}}")
    legal = ", ".join(f"{b} (${tex(q)}$)" for b, q in Q[s].items())
    return [
        Part(
            "2.f.i",
            [
                "The softmax policy picks at random among the legal actions:",
                definition,
                f"How likely is it to go {a} from square {s}? Give an expression, in which you may use "
                "`e^x`, or a number to 3 decimal places.",
            ],
            NumberAnswer(chance, places=3),
            [f"The sum runs over the legal actions of square {s}, with their estimates: {legal}."],
        ),
        Part(
            "2.f.ii",
            [
                r"Softmax picks each action with a probability in proportion to $e^{Q(s, a)}$. How does its "
                r"exploring differ from that of $\epsilon$-greedy, and what is its advantage?"
            ],
            prose=Prose(
                [
                    r"When $\epsilon$-greedy explores, it tries a nearly best action no more often than a "
                    "terrible one, and it explores as much in every state. Softmax tries an action more the "
                    "better it looks. It explores widely where the values are close and hardly at all where "
                    "one stands out, so it wastes fewer steps on actions known to be bad."
                ],
                [
                    r"$\epsilon$-greedy explores uniformly, whatever the values.",
                    "Softmax weights its exploring by the Q-values.",
                    "So it favours promising actions, and spends less on bad ones.",
                ],
            ),
            points=3,
        ),
    ]
