"""Question 3.c: two players of the secretary problem, each wanting the bigger flower."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import ceil
from typing import Any

from autograder.authoring.written import (
    Bars,
    Choice,
    CodeAnswer,
    Condition,
    Formula,
    FunctionCase,
    Items,
    Parameters,
    Part,
    Point,
    Prose,
    Question,
    Random,
    Section,
    SideBySide,
    TableAnswer,
    grid,
    require,
    yes_no,
)
from autograder.library.sheets.editions import widened
from reference.probability import beats, chosen_rank

INTRO = [
    "Ethan and Fiona now compete for the bigger flower. Each walks through a field of their own, unseen by "
    "the other. Both fields hold flowers of ranks $1$ (smallest) to $n$ (biggest), in independent random "
    "orders. Ethan lets $r_e$ flowers pass, picks the first later one that is bigger than all of those, and "
    "takes the last flower if there is none. Fiona does the same with $r_f$, and she knows $r_e$. Let $X$ be "
    "the rank of his flower and $Y$ the rank of hers."
]
SHAPES = {
    "falling": "every rank is less likely than the one below it",
    "rising": "every rank is more likely than the one below it",
    "hump": "a middle rank is the most likely",
    "uniform": "all ranks are equally likely",
    "level then rising": "several of the lowest ranks are equally likely, and then it rises",
}
# By shape, the model answer and its point in the rubric.
REASONS = {
    "uniform": (
        "he always takes the flower in one position, which is equally likely to be any.",
        "Explains the uniform distribution of a flower in a fixed position.",
    ),
    "rising": (
        "he takes the first flower that beats the first. The higher a rank, the more first flowers it beats, "
        "so each rank is more likely than the one below.",
        "Explains the steady rise: a higher rank beats the first flower more often.",
    ),
    "level then rising": (
        "a flower that clears the bar is likely to be near the top. A rank of $r_e$ or less never can, and "
        "is taken only as the last flower after the biggest has passed, which treats all those ranks alike.",
        "Explains the peak at the top ranks, and where the level floor comes from.",
    ),
}
ASKED = ("all but one", "one", "half")
CUTOFFS = {"r_e = n - 1": "all but one", "r_e = 1": "one", "1": "one", "r_e = n/2": "half"}
SYNONYMS = {
    "decreasing": "falling",
    "increasing": "rising",
    "flat": "uniform",
    "flat then rising": "level then rising",
}
SOURCE = """def best_cutoff(ethan, fiona):
    def chance_to_win(r_f):
        return sum(p * sum(ethan[:y]) for y, p in enumerate(fiona[r_f]))

    return max(range(len(fiona)), key=chance_to_win)
"""
DOC = """Return an r_f that gives Fiona the best chance of strictly beating Ethan.

ethan is the list [P(X = 1), ..., P(X = n)]. For each r_f from 0 to n - 1, fiona[r_f] is the list
[P(Y = 1), ..., P(Y = n)] when she lets r_f flowers pass. They may be any distributions."""


def shape(chances: Sequence[Fraction]) -> str:
    rises = [after - before for before, after in pairwise(chances)]
    if min(rises) < 0:
        return "hump" if max(rises) > 0 else "falling"
    return "rising" if all(rises) else "level then rising" if any(rises) else "uniform"


def random_distribution(random: Random, n: int) -> list[Fraction]:
    weights = [random.integer(1, 9) ** 2 for _ in range(n)]
    return [Fraction(weight, sum(weights)) for weight in weights]


@cache
def pairs_of_distributions() -> list[Point]:
    def lookup(chances: list[Fraction]) -> Any:
        return lambda rank: dict(enumerate(chances, 1)).get(rank, 0)

    random = Random("two distributions")
    return [
        {"n": n, "rank": list(range(1, n + 1))}
        | {f: lookup(random_distribution(random, n)) for f in ("PX", "PY")}
        for n in (2, 3, 5, 6)
    ]


def cutoff_call(ethan: list[Fraction], fiona: list[list[Fraction]], about: str) -> FunctionCase:
    chances = [beats(hers, ethan) for hers in fiona]
    best = [r for r, chance in enumerate(chances) if max(chances) - chance < 1e-9]
    arguments = list(map(float, ethan)), [list(map(float, hers)) for hers in fiona]
    return FunctionCase(arguments, lambda r: not isinstance(r, bool) and r in best, about)


@cache
def cutoff_calls() -> list[FunctionCase]:
    random = Random("best_cutoff")
    games = [(n, [chosen_rank(n, r) for r in range(n)]) for n in (4, 7, 15)]
    real = [cutoff_call(his, ranks, f"the game with {n} flowers") for n, ranks in games for his in ranks[:3]]
    made_up = [[random_distribution(random, n) for _ in range(n + 1)] for n in (3, 4, 5, 6) * 6]
    return real + [cutoff_call(his, hers, "made-up distributions") for his, *hers in made_up]


def skipped(n: int) -> dict[str, tuple[str, int]]:
    """How many of n flowers each named cutoff lets pass: in LaTeX, and as a number."""
    return {
        "none": ("0", 0),
        "one": ("1", 1),
        "half": (r"\lfloor n/2 \rfloor", n // 2),
        "all but two": ("n - 2", n - 2),
        "all but one": ("n - 1", n - 1),
    }


def distributions(n: int, names: Sequence[str]) -> Part:
    latex = {name: skipped(n)[name][0] for name in names}
    ranks = {name: chosen_rank(n, skipped(n)[name][1]) for name in names}
    shapes = {name: shape(chances) for name, chances in ranks.items()}
    top = Fraction(ceil(10 * max(map(max, ranks.values()))), 10)

    def chart(name: str, filled: bool) -> Bars:
        bars = [(str(x), p if filled else None) for x, p in enumerate(ranks[name], 1)]
        # A scale on the blank charts would give the highest bar away.
        return Bars(bars, "$x$", "$P(X = x)$", f"$r_e = {latex[name]}$", top if filled else None)

    asked = ", ".join(f"`{name}` ($r_e = {latex[name]}$)" for name in names)
    return Part(
        "3.c.ii",
        [
            f"For $n = {n}$, sketch or describe $P(X = x)$ when Ethan lets each of these numbers of flowers "
            f"pass: {asked}. Justify each shape; you need no formula. Type the name of each shape:",
            Items([f"**{name}**: {meaning}" for name, meaning in SHAPES.items()]),
        ],
        TableAnswer.of(
            {name: Choice(list(SHAPES), [shapes[name]], SYNONYMS) for name in names},
            aliases={spelling: name for spelling, name in CUTOFFS.items() if name in names},
        ),
        prose=Prose(
            [
                SideBySide([chart(name, filled=True) for name in names]),
                Items([f"$r_e = {latex[name]}$: {REASONS[shapes[name]][0]}" for name in names]),
            ],
            list(dict.fromkeys(REASONS[shapes[name]][1] for name in names)),
        ),
        points=3,
        notes=["He skips $r_e$ flowers, not $r_e - 1$, and takes the last one if none is better."],
        blank=[SideBySide([chart(name, filled=False) for name in names])],
    )


WINNING = Part(
    "3.c.i",
    ["When does Fiona strictly beat Ethan? Give a condition on `X` and `Y`."],
    Condition("Y > X", "Y > X", ["X", "Y"], grid(X=range(1, 5), Y=range(1, 5))),
    ["A higher rank is a bigger flower, and equal ranks are a draw."],
)

SYMMETRY = Part(
    "3.c.iii",
    ["Does the distribution of $Y$ depend on $r_f$ just as that of $X$ depends on $r_e$? Explain."],
    yes_no(True),
    prose=Prose(
        [
            "They follow the same rule, on the same ranks in a uniformly random order, and neither sees the "
            "other's field. Knowing $r_e$ may change which $r_f$ she chooses, but not what that $r_f$ yields."
        ],
        ["Same rule and sizes, each in a uniformly random order.", "Neither walk depends on the other."],
    ),
    points=2,
)

CHANCE = Part(
    "3.c.iv",
    [
        "What is the probability that Fiona strictly beats Ethan? Use two sums, `n`, `PX(x)` for $P(X = x)$ "
        "and `PY(y)` for $P(Y = y)$. Type a sum in the style of `sum(j=1..n, j^2)`."
    ],
    Formula(
        "sum(y=1..n, sum(x=1..y-1, PX(x)*PY(y)))",
        r"\sum_{y=1}^{n} \sum_{x=1}^{y-1} P(X = x)\,P(Y = y)",
        ["n"],
        pairs_of_distributions,
        lambda at: beats(list(map(at["PY"], at["rank"])), list(map(at["PX"], at["rank"]))),
        {"PX": ["rank"], "PY": ["rank"]},
    ),
    ["Add up the pairs with $x < y$. The fields are independent, so each pair's chance is a product."],
    points=2,
)

BEST_REPLY = Part(
    "3.c.v",
    [
        "Suppose that you have the distribution of $X$, and that of $Y$ for every $r_f$. How would you find "
        "the $r_f$ that gives Fiona the best chance of strictly beating Ethan? Answer by writing "
        "`best_cutoff(ethan, fiona)` in `solution.py`."
    ],
    CodeAnswer("best_cutoff", ["ethan", "fiona"], DOC, SOURCE, cutoff_calls),
    ["There are only $n$ cutoffs. Work out $P(Y > X)$ for each, and take any that attains the maximum."],
    points=2,
)


def work(given: Parameters) -> list[Section]:
    sketches = distributions(given["flowers"], given.get("cutoffs", ASKED))
    return [Section("", INTRO, [WINNING, sketches, SYMMETRY, CHANCE, BEST_REPLY])]


def check(given: Parameters) -> None:
    require(4 <= given["flowers"] <= 20, "flowers must be from 4 to 20")
    cutoffs, known = given.get("cutoffs", ASKED), skipped(given["flowers"])
    three = len(cutoffs) == len(known.keys() & cutoffs) == 3
    require(three, f"cutoffs must be three of: {', '.join(known)}")


def draw(random: Random) -> Parameters:
    return {"flowers": random.integer(8, 12)}


QUESTION = Question("contest", work, {"flowers": 10}, draw, check=check)


def draw_cutoffs(random: Random) -> Parameters:
    """At least two shapes."""
    level = random.choice(["half", "all but two"])
    return {"cutoffs": tuple(random.shuffled([level, *random.sample(["none", "one", "all but one"], 2)]))}


WIDENED = widened(QUESTION, draw_cutoffs, {"cutoffs": ASKED})
