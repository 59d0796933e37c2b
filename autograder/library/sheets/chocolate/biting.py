"""Question 1.a to 1.c: the chocolate bar's model, value iteration on it, and when to bite."""

from dataclasses import replace
from fractions import Fraction

from autograder.authoring.written import (
    Block,
    Definitions,
    Own,
    Parameters,
    Part,
    PolicyAnswer,
    Prose,
    Question,
    Random,
    Section,
    Space,
    TableAnswer,
    TransitionsAnswer,
    questions,
    require,
    tex,
    yes_no,
)
from autograder.library.sheets.chocolate import early_policy, stopping
from autograder.library.sheets.chocolate.bar import ALIASES, Bar
from autograder.library.sheets.editions import widened
from reference import planning
from reference.types import Table as Model

CLUMSY = (-1, 0, 1)  # How many squares too many a bite eats. Each entry is equally likely.
MOST_SQUARES = 16


def chances(errors: tuple[int, ...]) -> str:
    short, right, long = (f"${tex(Fraction(errors.count(e), len(errors)), fraction=True)}$" for e in CLUMSY)
    if short == right == long:
        return f"each with probability {right}"
    return f"with probabilities {short}, {right} and {long} in that order"


def work(given: Parameters) -> list[Section]:
    bar, s = Bar.of(given), given["position"]
    errors = given.get("bite_errors", CLUMSY)
    P = bar.table(errors)
    clumsy = (
        "In 1.a and 1.b your bites are clumsy. The action b1 eats 0, 1 or 2 squares, and b2 eats 1, 2 or 3, "
        rf"{chances(errors)}. The discount is $\gamma = 1$. Value iteration starts from $V_0 = 0$, and each "
        "sweep reads only the table before it."
    )
    exact: list[Block] = [
        f"In 1.c bites are exact: b1 eats one square and b2 eats two. You are in state $s = {s}$ of this "
        f"bar, where chocolate pays ${tex(bar.chocolate)}$ and poison ${tex(bar.poison)}$. You may stop, or "
        r"bite and play as well as you can from then on, with a discount $0 < \gamma < 1$.",
        bar.drawn(),
    ]
    return [
        Section(
            "1. Eating chocolate",
            [*bar.described(), clumsy],
            [model(bar, P), *value_iteration(bar, P, given.get("watched", 0)), early_policy.PART],
        ),
        Section("", exact, [stopping.by_discount(bar, s), stopping.by_poison_and_discount(bar, s)]),
    ]


def model(bar: Bar, P: Model) -> Part:
    answer = questions.transition_list(P).answer
    assert isinstance(answer, TransitionsAnswer)
    return Part(
        "1.a",
        [
            "Give the transition function: every `s, a, s', probability` whose probability is not 0, one to "
            "a line. Then explain why the number of squares left is all that a state needs to hold."
        ],
        replace(answer, aliases=ALIASES),
        [
            "b1 leads to $s$, $s - 1$ or $s - 2$, and b2 to $s - 1$, $s - 2$ or $s - 3$. Near the end, the "
            "outcomes that would go below 0 all land on 0, and their probabilities add up."
        ],
        Prose(
            [
                f"The states are 0 to {bar.squares}, with 0 terminal, and the actions are b1, b2 and Stop. "
                "The bar is eaten from one end and its layout is known, so the count says exactly which "
                "squares are left. What a bite does and pays depends on nothing else, so the state is Markov."
            ],
            [
                "Explains that the count determines what is left of the bar.",
                "Says that transitions and rewards do not depend on how the state was reached.",
            ],
        ),
        points=10,
        notes=[
            "The original leaves the choice of states open. We fix it, so that the table can be compared. A "
            "bite past the end eats what is left."
        ],
        blank=[Space(8)],
    )


def value_iteration(bar: Bar, P: Model, watched: int) -> list[Part]:
    """1.b.ii is about the state `watched`, or about every state if that is 0."""
    table, sweeps = questions.value_iteration_table(P, 1, 3)
    assert isinstance(table, TableAnswer)
    V2, V3 = table.rows["V2"], table.rows["V3"]
    states = [watched] if watched else bar.states
    changed = [s for s in states if V2[s] != V3[s]]
    where = f"in state {watched}" if watched else "in every state"
    greedy, look_ahead = questions.greedy_actions(
        P, {0: 0, **V2}, 1, True, lambda own: own.part("1.b.i")["V2"]
    )
    assert isinstance(greedy, PolicyAnswer)

    def converged(steps: Definitions, own: Own) -> list[str]:
        rows = own.part("1.b.i")
        return ["yes" if all(rows["V2"][s] == rows["V3"][s] for s in states) else "no"]

    def change(s: int) -> str:
        return rf"$V_3({s}) = {tex(V3[s])}$, but $V_2({s}) = {tex(V2[s])}$."

    return [
        Part(
            "1.b.i",
            ["Do three sweeps of value iteration. Give each value exactly, or to two decimal places."],
            table,
            sweeps,
            points=2,
            notes=["Sweeps are synchronous."],
        ),
        Part(
            "1.b.ii",
            [
                f"Does the third sweep leave the value of state {watched} as it was?"
                if watched
                else "The values have converged by iteration $k$ if $V_{k+1} = V_k$ in every state. Have "
                "they by $k = 2$?"
            ],
            replace(yes_no(not changed, claim="converged"), rule=converged),
            [change(changed[0]) if changed else f"$V_3 = V_2$ {where}."],
        ),
        Part(
            "1.b.iii",
            [
                r"In any MDP, how is a policy $\pi(s)$ extracted from values $V$? Give one formula, made of "
                "`T(s,a,s')`, `R(s,a,s')`, `V(s')`, `gamma`, and whichever you need of `sum_{s'}`, `max_a` "
                "and `argmax_a`."
            ],
            questions.policy_extraction_formula(),
            ["Look one step ahead, and take the action, not the value, that does best in expectation."],
        ),
        Part(
            "1.b.iv",
            ["Which policy is extracted from $V_2$? Where actions tie, list them all, with commas between."],
            replace(greedy, aliases=ALIASES),
            look_ahead,
            notes=["Extraction looks ahead once on $V_2$, so these are the best actions of the third sweep."],
        ),
    ]


def check(given: Parameters) -> None:
    bar = Bar.of(given)
    require(3 <= bar.squares <= MOST_SQUARES, f"squares must be from 3 to {MOST_SQUARES}")
    require(set(bar.poisoned) <= set(bar.states), f"poisoned must list squares from 1 to {bar.squares}")
    require(len(set(bar.poisoned)) == len(bar.poisoned), "poisoned lists a square twice")
    require(bar.poison < 0 < bar.chocolate, "poison_reward must be negative, and chocolate_reward positive")
    errors = given.get("bite_errors", CLUMSY)
    require(set(errors) == set(CLUMSY), "bite_errors must list each of -1, 0 and 1, the likelier more often")
    require(0 <= given.get("watched", 0) <= bar.squares, "watched must be a state, or 0 for all of them")
    stopping.check(bar, given["position"])


def draw(random: Random) -> Parameters:
    """A poison square with a run of chocolate after it, and a threshold strictly between 0 and 1."""
    run, chocolate = random.integer(2, 3), random.integer(2, 5)
    position = random.integer(run + 1, run + 3)
    poisoned = {position, position - run - 1} - {0}
    poisoned.update(random.sample(range(position + 1, 9), 3 - len(poisoned)))
    return {
        "poisoned": tuple(sorted(poisoned)),
        "chocolate_reward": Fraction(chocolate),
        "poison_reward": Fraction(-random.integer(chocolate + 1, run * chocolate - 1)),
        "position": position,
    }


def acceptable(given: Parameters) -> bool:
    """The threshold is new, the values still move at the third sweep, and 1.b.iv has every action."""
    bar = Bar.of(given)
    least = stopping.threshold(bar, given["position"])
    if not 0 < least < 1 or least == Fraction(1, 2):
        return False
    P = bar.table(given.get("bite_errors", CLUMSY))
    V2 = planning.value_trace(P, 1, 2)[2]
    Q = [planning.q_row(P, V2, s, 1) for s in bar.states]
    moving = any(planning.best_value(row) != V2[s] for s, row in zip(bar.states, Q))
    used = {planning.best_action(row) for row in Q}
    return moving and len(used) == len(P[1])


QUESTION = Question(
    "biting",
    work,
    {
        "squares": 8,
        "poisoned": (1, 5, 7),
        "chocolate_reward": Fraction(1),
        "poison_reward": Fraction(-2),
        "position": 5,
    },
    draw,
    acceptable,
    check,
)


def draw_more(random: Random) -> Parameters:
    """Quarters keep the third sweep short enough to work by hand."""
    return {"bite_errors": tuple(sorted([*CLUMSY, random.choice(CLUMSY)])), "watched": random.integer(1, 8)}


WIDENED = widened(QUESTION, draw_more, {"bite_errors": CLUMSY, "watched": 0})
