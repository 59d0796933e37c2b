"""Question 1: the walk across campus as a graph, and the equations of one policy."""

from fractions import Fraction

from autograder.authoring.written import (
    Diagram,
    Edge,
    Fields,
    Node,
    Parameters,
    Part,
    Question,
    Random,
    Section,
    SideBySide,
    Space,
    TableAnswer,
    TransitionsAnswer,
    exact_tex,
    grids,
    literal,
    require,
    tex,
    tex_name,
)
from autograder.library.sheets.campus.places import ACTIONS, Campus, short
from autograder.library.sheets.editions import widened

MAP = (
    ("North Campus", "MVR", ""),
    ("AAP", "Vet School", ""),
    ("West Campus", "Arts Quad", "Cornell Store"),
    ("104 West", "", "Ho Plaza"),
    ("Law School", "Snee Hall", "CollegeTown"),
)
START, GOAL = "North Campus", "CollegeTown"
MOST_PLACES = 30


def down_or_right(campus: Campus) -> dict[str, str]:
    """Left out where neither is possible."""
    return {s: a for a in ("Right", "Down") for s in campus.P if a in campus.P[s]}


def work(given: Parameters) -> list[Section]:
    campus = Campus(given)
    parts = [as_graph(campus), policy_equations(campus, given["asked"])]
    return [Section("1. A walk across campus", campus.described(), parts)]


def action_graph(campus: Campus, a: str) -> Diagram:
    nodes = [
        Node(s, f"{literal(short(s))}: ${exact_tex(campus.rewards[s])}$", (j, -i), s == campus.goal)
        for s, (i, j) in campus.cells.items()
    ]
    edges = [Edge(s, s2, f"${tex(p)}$") for s in campus.P for p, s2, _, _ in campus.P[s].get(a, ())]
    return Diagram(nodes, edges, f"The edges of {a}.")


def as_graph(campus: Campus) -> Part:
    P, goal = campus.P, campus.goal
    edges = TransitionsAnswer(
        {(s, a, s2): p for s in P for a in P[s] for p, s2, _, _ in P[s][a]},
        list(P),
        list(ACTIONS),
        aliases=campus.aliases,
        ignored=[(goal, a, goal) for a in ACTIONS],
    )
    graphs = [action_graph(campus, a) for a in ACTIONS]
    start = campus.start
    blocked = 4 - len(P[start])
    return Part(
        "1.a",
        [
            "Give this MDP as a directed graph. Under `edges` list every edge as `from, action, to, "
            "probability`, one to a line; edges with the same ends and action may be given apart or added "
            "up. Under `rewards` give the reward for arriving at each place, exactly (as in `-sqrt(7)`) or "
            "to two decimal places."
        ],
        Fields(
            {"edges": edges, "rewards": TableAnswer.of(campus.rewards, aliases=campus.aliases)}, {"edges": 3}
        ),
        [
            f"Each action has one edge of ${tex(campus.intended)}$ and one of ${tex(campus.slip)}$ to every "
            f"other neighbour, and each blocked direction adds ${tex(campus.slip)}$ to a loop. At "
            f"{literal(start)} "
            f"{blocked} directions are blocked, so its loops have ${tex(blocked * campus.slip)}$. The graph "
            "is drawn once for each action, with the rewards in the nodes.",
            SideBySide(graphs[:2]),
            SideBySide(graphs[2:]),
        ],
        points=8,
        notes=[
            "Coordinates are (column, row). Each blocked slip adds its probability to staying put. The "
            f"reward is paid on arrival, and {literal(goal)} is terminal."
        ],
        blank=[Space(10)],
    )


def policy_equations(campus: Campus, asked: tuple[str, ...]) -> Part:
    policy = down_or_right(campus)
    return Part(
        "1.b",
        [
            r"The policy $\pi$ goes Down wherever it can, and otherwise Right. Write the equation for its "
            f"utility $U$ at each of {', '.join(map(literal, asked))}. Do not solve them. Type them in the "
            "style of `U(A) = 0.5*(-sqrt(7) + 0.3*U(B)) + ...`, with a place for each of A and B."
        ],
        Fields(
            {s: campus.equation(f"U({s})", s, policy[s]) for s in asked}, aliases={short(s): s for s in asked}
        ),
        [
            campus.drawn(r"The policy $\pi$.", {s: [a] for s, a in policy.items()}),
            r"Each is $U(s) = \sum_{s'} P(s' \mid s, \pi(s))\left[R(s, \pi(s), s') + \gamma\,U(s')\right]$, "
            f"with $U({tex_name(short(campus.goal))}) = 0$:",
            *(campus.look_ahead(f"U({tex_name(short(s))})", s, policy[s]) for s in asked),
        ],
        points=12,
        notes=["An equation may be arranged or scaled in any way."],
    )


def check(given: Parameters) -> None:
    rows = given["map"]
    places = [place for row in rows for place in row if place]
    require(len(set(map(len, rows))) == 1, "map must have rows of equal length, with '' for an empty square")
    require(len(places) <= MOST_PLACES, f"map must have at most {MOST_PLACES} places")
    names = [name.casefold() for place in places for name in {place, short(place)}]
    require(len(set(names)) == len(names), "map names a place twice, perhaps by its short name")
    plain = all(place.replace(" ", "").isalnum() for place in places)
    require(plain, "map: students type the names, so use only letters, digits and spaces")
    require({given["start"], given["goal"]} <= set(places), "start and goal must be places of the map")
    require(given["start"] != given["goal"], "start and goal must differ")
    require(0 < given["intended"] <= 1, "intended must be above 0 and at most 1")
    require(0 < given["gamma"] < 1, "gamma must be above 0 and below 1")
    campus = Campus(given)
    reached = grids.distances(campus.cells[campus.goal], campus.at)
    require(len(reached) == len(places), "map must leave every place a path to the goal")
    policy = down_or_right(campus)
    require(len(policy) == len(places) - 1, "map must let every place but the goal go Down or Right")
    asked = given["asked"]
    require(bool(asked) and set(asked) <= set(policy), "asked must name places of the map, but not the goal")


def draw(random: Random) -> Parameters:
    """The empty squares are drawn until Down or Right is possible everywhere."""
    height, width = len(MAP), len(MAP[0])
    last = (height - 1, width - 1)
    between = [(i, j) for i in range(height) for j in range(width)][1:-1]
    others = [place for row in MAP for place in row if place not in ("", START, GOAL)]
    while True:
        at = {(0, 0): START, last: GOAL, **dict(zip(random.sample(between, len(others)), others))}
        if all((i + 1, j) in at or (i, j + 1) in at for i, j in at.keys() - {last}):
            break
    beside_goal = random.choice([at[cell] for cell in between if cell in at and sum(cell) == sum(last) - 1])
    return {
        "map": tuple(tuple(at.get((i, j), "") for j in range(width)) for i in range(height)),
        "intended": Fraction(random.choice([40, 55, 70, 85]), 100),
        "gamma": Fraction(random.choice([2, 4, 5, 6, 8]), 10),
        "asked": (START, *random.sample([s for s in others if s != beside_goal], 2), beside_goal),
    }


def acceptable(given: Parameters) -> bool:
    """The start offers a choice, and the equations cover both of the policy's actions."""
    campus = Campus(given)
    policy = down_or_right(campus)
    return len(campus.P[campus.start]) == 2 and len({policy[s] for s in given["asked"]}) == 2


QUESTION = Question(
    "walk",
    work,
    {
        "map": MAP,
        "start": START,
        "goal": GOAL,
        "intended": Fraction(7, 10),
        "gamma": Fraction(1, 2),
        "asked": (START, "Vet School", "Ho Plaza", "104 West"),
    },
    draw,
    acceptable,
    check,
)
WIDENED = widened(QUESTION, lambda random: {"intended": Fraction(random.choice([40, 55, 85]), 100)})
