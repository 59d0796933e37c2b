"""Question 2.c: shaping for a delivery robot on a map with trees."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from autograder.authoring.written import (
    Block,
    Formula,
    Grid,
    Math,
    NumberAnswer,
    Parameters,
    Part,
    Point,
    Question,
    Random,
    Section,
    SideBySide,
    Square,
    grid,
    grids,
    require,
    show,
    tex,
)
from autograder.library.sheets.shaping.streets import (
    GOAL,
    MOST_SWEEPS,
    TREE,
    Extraction,
    Streets,
    until_optimal,
)
from reference.shaping import shaped_reward

RESTAURANTS = {"L": "La Val's", "T": "Toss", "b": "boba", "B": "Taco Bell"}
LANDMARKS = {"S": "Sather", GOAL: "Cory", **RESTAURANTS}
MAP = ("...L....", "......C.", ".##.....", "T......#", "...##...", ".#......", "...S.#..", "b....B..")
FALL = Fraction(3, 10)
LARGEST_SIDE = 12
D, D_NEXT = "d(s)", "d(s')"
ALIASES = {"d": D, "d'": D_NEXT, "d2": D_NEXT, "d(s2)": D_NEXT}


def streets_of(given: Parameters) -> Streets:
    return Streets(tuple(given["map"]), given["fall"])


def drawn(streets: Streets, caption: str, extraction: Extraction | None = None) -> Grid:
    def square(cell: tuple[int, int], sign: str) -> Square:
        if extraction is None or sign in (TREE, GOAL):
            return Square(LANDMARKS.get(sign, ""), wall=sign == TREE, terminal=sign == GOAL)
        return Square(arrows=extraction.greedy[cell], shaded=cell in extraction.stranded)

    return Grid(
        [[square((i, j), c) for j, c in enumerate(row)] for i, row in enumerate(streets.rows)], caption
    )


def last_extractions(streets: Streets, trace: list[Extraction]) -> list[Block]:
    """The first greedy policies that are all optimal, beside the ones that came before."""
    k = len(trace) - 1
    good = drawn(streets, f"Greedy for $V_{{{k}}}$: every path ends at Cory.", trace[k])
    if k == 0:
        return [good]
    bad = drawn(streets, f"Greedy for $V_{{{k - 1}}}$: from a shaded square it can circle.", trace[k - 1])
    return [SideBySide([bad, good])]


def work(given: Parameters) -> list[Section]:
    streets = streets_of(given)
    intro: list[Block] = [
        "A delivery robot starts at Sather and must reach Cory, where it earns 1 and the episode ends. "
        "Nothing else is rewarded. It may try to go north, south, east or west to any square of the map that "
        f"has no tree. With probability ${tex(streets.fall)}$ it is knocked over and stays where it was, and "
        rf"otherwise the move succeeds. The state is its square, and $\gamma = 1$.",
        drawn(streets, "Dark squares are trees."),
        "Let $d(s)$ be the number of moves from $s$ to Cory **if there were no trees**, and $t_s$ the "
        "expected number of steps that the best policy would then need. We shape with the potential "
        r"$\Phi(s) = -t_s$, so that $F(s, a, s') = \gamma\,\Phi(s') - \Phi(s)$.",
    ]
    extraction = (
        "Value iteration starts from $V_0 = 0$, and a policy is extracted from $V_k$ by a one-step "
        "look-ahead, on the map with its trees. We call the result **optimal** if it reaches Cory with "
        "probability 1 from every square, however ties between actions are broken."
    )
    return [
        Section("", intro, potential(streets), shared=True),
        Section("", [extraction], sweeps_needed(streets)),
    ]


def bonus_from(time: Callable[[Point], Any], at: Point) -> Any:
    """F from any t_s that grows with the distance, but for the published key's, which is no one's work."""
    if time({D: 2}) <= time({D: 1}) or time({D: 1}) == 1 / (1 - FALL):
        raise ArithmeticError
    return shaped_reward(0, {d: -time({D: at[d]}) for d in (D, D_NEXT)}, D, D_NEXT, 1)


def potential(streets: Streets) -> list[Part]:
    success = 1 - streets.fall
    steps = [{D: d, D_NEXT: d + change, "gamma": 1} for d in (1, 2, 5, 9) for change in (-1, 0, 1)]
    time = Formula(
        f"{D}/({show(success)})" if "/" in show(success) else f"{D}/{show(success)}",
        rf"t_s = \frac{{d(s)}}{{{tex(success)}}}",
        [D],
        grid(**{D: (1, 2, 5, 9)}),
        aliases={"d": D},
        places=2,
    )
    bonus = Formula(
        time.text.replace(D, f"({D} - {D_NEXT})"),
        rf"F(s, a, s') = \frac{{d(s) - d(s')}}{{{tex(success)}}}",
        [D, D_NEXT, "gamma"],
        lambda: steps,
        aliases=ALIASES,
        places=2,
        mistakes={"potential-sign-flipped": lambda at: (at[D_NEXT] - at[D]) / success},
        follows={"2.c.i": bonus_from},
    )
    return [
        Part(
            "2.c.i",
            ["What is $t_s$? Answer in terms of `d(s)`."],
            time,
            [
                f"Each try succeeds with probability ${tex(success)}$, so the tries for one move are "
                rf"geometric, with mean $\frac{{1}}{{{tex(success)}}}$. By linearity of expectation, $d(s)$ "
                "moves take $d(s)$ times as long."
            ],
            notes=["The trees are our own, since the original figure is lost. $d(s)$ ignores them."],
        ),
        Part(
            "2.c.ii",
            ["What is $F(s, a, s')$? Answer in terms of `d(s)` and `d(s')`."],
            bonus,
            [
                Math(
                    rf"F(s, a, s') = \Phi(s') - \Phi(s) = -\frac{{d(s')}}{{{tex(success)}}} "
                    rf"+ \frac{{d(s)}}{{{tex(success)}}}"
                ),
                f"A move closer earns ${tex(1 / success)}$, a move away costs as much, and a fall gives 0.",
            ],
        ),
    ]


def sweeps_needed(streets: Streets) -> list[Part]:
    plain, shaped = until_optimal(streets, False), until_optimal(streets, True)
    farthest = max(grids.distances(streets.goal, streets.cells).values())
    reading = "Optimal is read as from every square, under every tie-break. The answer depends on our trees."
    return [
        Part(
            "2.c.iii",
            [
                "With the original reward $R$, what is the smallest $k$ for which the extracted policy is "
                "optimal?"
            ],
            NumberAnswer(len(plain) - 1),
            [
                "$V_k(s)$ is the chance of reaching Cory within $k$ steps, so it is positive only within $k$ "
                "moves of Cory. The look-ahead sees one move further, and beyond that all actions tie at 0. "
                f"The farthest squares are {farthest} moves away, but need no guidance, because every move "
                f"from them leads closer. The squares at {farthest - 1} moves do need it, which takes "
                f"$k + 1 = {farthest - 1}$.",
                *last_extractions(streets, plain),
            ],
            notes=[reading],
        ),
        Part(
            "2.c.iv",
            ["With the shaped reward $R + F$, what is the smallest $k$ for which it is optimal?"],
            NumberAnswer(len(shaped) - 1),
            [
                "With $V_0 = 0$ the look-ahead sees only the expected reward. $F$ adds 1 to it for a move "
                "that lowers $d$, and takes 1 away for any other. "
                + (
                    "Here the trees leave every square a move that lowers $d$, so no sweep is needed."
                    if len(shaped) == 1
                    else "But in a pocket of trees every move raises $d$, and the robot can circle in and "
                    "out of it until the sweeps have lowered the pocket's value."
                ),
                *last_extractions(streets, shaped),
            ],
            notes=[reading],
        ),
    ]


def check(given: Parameters) -> None:
    streets = streets_of(given)
    signs = "".join(streets.rows)
    require(0 <= streets.fall < 1, "fall must be at least 0 and below 1")
    require(len(set(map(len, streets.rows))) == 1, "map must have rows of equal length")
    require(max(len(streets.rows), len(streets.rows[0])) <= LARGEST_SIDE, "map must be at most 12 by 12")
    require(set(signs) <= {".", TREE, *LANDMARKS}, f"map may hold only . # {' '.join(LANDMARKS)}")
    require(signs.count(GOAL) == signs.count("S") == 1, "map must have one C (Cory) and one S (Sather)")
    reached = grids.distances(streets.goal, streets.cells)
    require(len(reached) == len(streets.cells), "map must leave every square a path to Cory: remove a tree")
    require(max(reached.values()) >= 2, "map must have a square at least 2 moves from Cory")
    require(
        not until_optimal(streets, True)[-1].stranded and max(reached.values()) <= MOST_SWEEPS,
        f"map needs more than {MOST_SWEEPS} sweeps: remove some trees, or lower fall",
    )


def draw(random: Random) -> Parameters:
    side = len(MAP)
    cells = [(i, j) for i in range(side) for j in range(side)]
    signs = dict(zip(random.sample(cells, len(LANDMARKS) + 7), [*LANDMARKS, *TREE * 7]))
    return {
        "map": tuple("".join(signs.get((i, j), ".") for j in range(side)) for i in range(side)),
        "fall": Fraction(random.choice([10, 20, 25, 40, 60, 75]), 100),
    }


def acceptable(given: Parameters) -> bool:
    """Shaping helps as plainly as in the original, and at most one sweep must be worked by hand."""
    streets = streets_of(given)
    return (
        max(grids.distances(streets.goal, streets.cells).values()) >= 8
        and len(until_optimal(streets, True)) <= 2
    )


QUESTION = Question("delivery", work, {"map": MAP, "fall": FALL}, draw, acceptable, check)
