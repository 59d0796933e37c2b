"""Question 4: what Q-learning converges to, and the Q-values at the start of the campus walk."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from autograder.authoring.written import (
    Block,
    Definitions,
    Either,
    Equation,
    Fields,
    Math,
    NumberAnswer,
    Own,
    Parameters,
    Part,
    Prose,
    Question,
    Section,
    literal,
    rounded,
    tex_name,
)
from autograder.library.sheets.campus.places import Campus, short
from autograder.library.sheets.campus.walk import down_or_right
from reference import planning
from reference.mdp import MDP, solve
from reference.types import Number as Value

INTRO: list[Block] = [
    r"After taking $a$ in $s$ and reaching $s'$, Q-learning with learning rate $0 < \alpha \le 1$ updates",
    Math(
        r"Q(s, a) \leftarrow Q(s, a) + \alpha\left(R(s, a, s') + \gamma \max_{a'} Q(s', a') - Q(s, a)\right)"
    ),
    r"The values that it aims for satisfy, with $U(s) = \max_a Q(s, a)$,",
    Math(r"Q(s, a) = \sum_{s'} P(s' \mid s, a)\left[R(s, a, s') + \gamma \max_{a'} Q(s', a')\right]"),
]

CONCEPTS = [
    Part(
        "4.a",
        ["How does the second equation relate to expected utility, and why is it what we want of $Q$?"],
        prose=Prose(
            [
                r"As $\max_{a'} Q(s', a') = U(s')$, the bracket is the utility of one outcome: its reward "
                "plus the discounted utility of where it leads. Weighting the outcomes by their "
                "probabilities makes $Q(s, a)$ the expected utility of taking $a$ and acting optimally "
                "afterwards. So the action with the largest $Q$ maximises expected utility, and choosing it "
                "needs no model."
            ],
            [
                "Reads the bracket as the reward plus the discounted utility of the next state.",
                "Reads the weighted sum as an expectation over next states.",
                "Says that $Q$ is the expected utility of the action when play is optimal afterwards.",
                "Says why that helps: the best action is the one with the largest $Q$.",
            ],
        ),
        points=4,
    ),
    Part(
        "4.b",
        [r"Why must $\alpha$ lie between 0 and 1? What happens when $\alpha = 1$?"],
        prose=Prose(
            [
                r"The update is $(1 - \alpha)\,Q(s, a) + \alpha \cdot \text{sample}$, which is an average of "
                r"the two only in that range. At $\alpha = 0$ nothing is learnt, below 0 the estimate moves "
                r"away from the sample, and above 1 it overshoots and may diverge. At $\alpha = 1$ each "
                "sample replaces all that was learnt: that works in a deterministic world, but with random "
                "outcomes $Q$ jumps from sample to sample and never settles."
            ],
            [
                "The update is a weighted average of the old estimate and the sample.",
                "Outside the range it learns nothing, moves the wrong way or overshoots.",
                r"At $\alpha = 1$ the old estimate is discarded.",
                "So with random outcomes it does not converge.",
            ],
        ),
        points=4,
    ),
    Part(
        "4.c",
        [r"What does the $\max$ do in the two equations?"],
        prose=Prose(
            [
                "It values the next state by its best action, as if the agent played optimally from there "
                "on. So $Q$ tends to the values of the optimal policy, whatever the agent does to explore."
            ],
            [
                "It takes the value of the best action in the next state.",
                "That is the utility of $s'$ under optimal play, whichever action is really taken.",
            ],
        ),
        points=2,
    ),
]


def approximately(x: Value) -> str:
    return rounded(Fraction(float(x)), 3)


def following_policy_equation(equation: Equation, s: str) -> Equation:
    """For the action that the policy of 1.b takes in s, whose equation has the same right side."""

    def repeated(equations: Any) -> Equation:
        constant, coefficients = equations[s]
        # Without a slip it is an easier question, and with other places it is about another map.
        if len(coefficients) < 2 or not coefficients.keys() <= equation.coefficients.keys():
            raise ArithmeticError
        return replace(equation, constant=constant, coefficients=coefficients)

    return replace(equation, follows={**equation.follows, "1.b": repeated})


def own_q_value(campus: Campus, a: str, steps: Definitions, own: Own) -> Value:
    P = campus.as_given(own.part("1.a")).P
    return solve(MDP.from_table(P, campus.gamma)).Q[campus.start][a]


def start_values(campus: Campus) -> Part:
    s, solution = campus.start, solve(MDP.from_table(campus.P, campus.gamma))
    Q = planning.q_row(campus.P, solution.V, s, campus.gamma)
    maxima = {f"max Q{x}": f"U({place})" for place in campus.cells for x in campus.arguments(place)}
    fields, working = {}, []
    for a, q in Q.items():
        subject = f"Q({s}, {a})"
        spellings = maxima | {f"Q({name}, {a})": subject for name in (short(s), campus.coordinates(s), "s")}
        equation = campus.equation(subject, s, a, spellings)
        if a == down_or_right(campus)[s]:
            equation = following_policy_equation(equation, s)
        value = NumberAnswer(q, rule=partial(own_q_value, campus, a))
        fields[a] = Either({"an equation": equation, "a number": value})
        written = campus.look_ahead(f"Q({tex_name(short(s))}, {tex_name(a)})", s, a)
        working.append(Math(rf"{written.latex} \approx {approximately(q)}"))
    utilities = {place: f"${approximately(u)}$" for place, u in solution.V.items()}
    return Part(
        "4.d",
        [
            f"Give $Q(s, a)$ for each action at {literal(s)}. Type either its equation in terms of the "
            r"optimal utilities $U(s') = \max_{a'} Q(s', a')$, in the style of "
            "`0.5*(-sqrt(7) + 0.3*U(B)) + ...` with a place for B, or its value to two decimal places."
        ],
        Fields(fields),
        [
            "Each is a one-step look-ahead. The numbers come from solving the whole MDP, below.",
            *working,
            campus.drawn("The optimal utilities and policy.", solution.best_actions, utilities),
        ],
        points=5,
        notes=["The original gives no discount here, so we use that of question 1."],
    )


def work(given: Parameters) -> list[Section]:
    campus = Campus(given)
    return [
        Section("4. Q-learning", INTRO, CONCEPTS),
        Section(
            "", ["Part 4.d returns to the walk across campus.", *campus.described()], [start_values(campus)]
        ),
    ]


QUESTION = Question("q-learning", work)
