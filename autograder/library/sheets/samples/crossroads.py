"""Five squares in a cross: a learned model, direct evaluation, and one TD update."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from autograder.authoring.written import (
    Block,
    Definitions,
    Direction,
    Grid,
    Math,
    Own,
    Parameters,
    Part,
    Question,
    Random,
    Section,
    SideBySide,
    Square,
    TableAnswer,
    questions,
    require,
    tex,
    whiteboard,
)
from autograder.library.sheets.editions import widened
from reference import estimation
from reference.types import Episode, Number

LAYOUT = (" A ", "BCD", " E ")
POLICY = {"A": "south", "B": "east", "C": "south", "D": "exit", "E": "exit"}
ARROWS: Mapping[str, Direction] = {"south": "down", "east": "right"}
ROUTES = ("ACE", "BCD", "BCE", "ACD")
STALLING_ROUTES = tuple(route[0] * stalls + route for stalls in (1, 2) for route in ROUTES)  # As in AACE.
ORIGINAL_ROUTES = ("ACE", "BCD", "BCE", "ACE")
EXITS = {"D": Fraction(-10), "E": Fraction(10)}
ASKED = (("A", "south", "C"), ("B", "east", "C"), ("C", "south", "E"), ("C", "south", "D"))
MOVES = {"AC": "south", "BC": "east", "CD": "east", "CE": "south", "CA": "north", "CB": "west"}


def cross(square: Callable[[str], Square], caption: str) -> Grid:
    return Grid([[Square(wall=True) if s == " " else square(s) for s in row] for row in LAYOUT], caption)


def episodes(
    routes: Sequence[str], living: Number = -1, exits: Mapping[str, Number] = EXITS
) -> list[Episode]:
    return [
        [(s, POLICY[s], living, s2, False) for s, s2 in pairwise(route)]
        + [(route[-1], "exit", exits[route[-1]], "x", True)]
        for route in routes
    ]


def observed(seen: Sequence[Episode]) -> list[Block]:
    def square(s: str) -> Square:
        return Square(s, arrows=[ARROWS[POLICY[s]]] if POLICY[s] in ARROWS else (), terminal=s in EXITS)

    return [
        r"An agent follows the policy $\pi$ below, and exits from D and E to the terminal state x. "
        f"It observes these {len(seen)} episodes.",
        cross(square, r"The policy $\pi$"),
        SideBySide([questions.episodes_table(episode, f"Episode {i}") for i, episode in enumerate(seen, 1)]),
    ]


def check_routes(name: str, allowed: Sequence[str] = ROUTES) -> Callable[[Parameters], None]:
    def check(given: Parameters) -> None:
        routes = given[name]
        require(set(routes) <= set(allowed), f"each of {name} must be one of {', '.join(allowed)}.")
        require(set("".join(routes)) == set(POLICY), f"{name} must visit all of A, B, C, D and E.")

    return check


def draw_routes(random: Random, counts: Sequence[int]) -> tuple[str, ...]:
    return tuple(random.choice(ROUTES) for _ in range(random.choice(counts)))


def model(given: Parameters) -> Sequence[Section]:
    seen = episodes(given["model_routes"])

    def rule(steps: Definitions, own: Own | None = None) -> dict[str, Number]:
        P = steps.estimate_model(seen)
        return {f"T({s}, {a}, {s2})": sum(o[0] for o in P[s][a] if o[1] == s2) for s, a, s2 in ASKED}

    part = Part(
        "1.a",
        ["Estimate these transition probabilities from the episodes."],
        TableAnswer.of(rule(estimation), rule=rule, mistakes=questions.estimation.MODEL_MISTAKES),
        [
            "Divide the times that each outcome was seen by the times that its action was tried in that "
            "state.",
            whiteboard.lines(
                questions.estimation.count_line(estimation.observed_steps(seen), *edge) for edge in ASKED
            ),
        ],
    )
    return [Section("1. A model of a grid", observed(seen), [part])]


def uneven_exits(given: Parameters) -> bool:
    """Or a guess of one half would be right."""
    return bool(2 * "".join(given["model_routes"]).count("D") != len(given["model_routes"]))


def draw_stalls(random: Random) -> Parameters:
    """A move from A and one from B fail at times, so that neither has the probability 1."""
    stalling = [random.choice([route for route in STALLING_ROUTES if route[0] == s]) for s in "AB"]
    return {"model_routes": tuple(random.shuffled([*stalling, *draw_routes(random, [1, 2, 3])]))}


def direct(given: Parameters) -> Sequence[Section]:
    seen = episodes(given["direct_routes"], given["living_reward"], given["exit_rewards"])
    gamma = given["direct_gamma"]
    prompt = rf"With $\gamma = {tex(gamma)}$, estimate $V^\pi$ of each state by direct evaluation."
    return [
        Section(
            "3. Direct evaluation",
            observed(seen),
            [Part("3.a", [prompt], *questions.direct_values(seen, gamma))],
        )
    ]


def draw_direct(random: Random) -> Parameters:
    return {
        "direct_routes": draw_routes(random, [4, 5]),
        "living_reward": Fraction(-random.integer(1, 3)),
        "exit_rewards": {"D": Fraction(-2 * random.integer(2, 10)), "E": Fraction(2 * random.integer(2, 10))},
        "direct_gamma": Fraction(1, 2),
    }


def check_direct(given: Parameters) -> None:
    check_routes("direct_routes")(given)
    require(0 <= given["direct_gamma"] <= 1, "direct_gamma must be from 0 to 1.")


def distinct_values(given: Parameters) -> bool:
    seen = episodes(given["direct_routes"], given["living_reward"], given["exit_rewards"])
    return len(set(estimation.direct_evaluation(seen, given["direct_gamma"], False).values())) == len(POLICY)


def td(given: Parameters) -> Sequence[Section]:
    V, (s, s2), r = given["td_values"], given["td_move"], given["td_reward"]
    alpha, gamma, a = given["td_alpha"], given["td_gamma"], MOVES[given["td_move"]]
    part = Part(
        "4.a",
        [
            f"The agent moves {a} from {s} to {s2} and receives ${tex(r)}$. With "
            rf"$\gamma = {tex(gamma)}$ and $\alpha = {tex(alpha)}$, give every estimate after the TD update",
            Math(r"V^\pi(s) \leftarrow (1-\alpha)\,V^\pi(s) + \alpha\,[r + \gamma V^\pi(s')]"),
        ],
        *questions.td_updates(V, [(s, a, r, s2, False)], alpha, gamma),
        notes=["The original's panel of values was lost. These values are our stand-in for it."],
    )
    panel = cross(lambda state: Square(state, f"${tex(V[state])}$"), r"The current estimates of $V^\pi$")
    return [Section("4. Temporal-difference learning", [panel], [part])]


def draw_td(random: Random) -> Parameters:
    return {
        "td_values": dict(zip(POLICY, map(Fraction, random.sample(range(1, 17), 5)))),
        "td_move": random.choice(["AC", "BC", "CD", "CE"]),
        "td_reward": Fraction(-random.integer(1, 6)),
        "td_alpha": random.choice([Fraction(1, 4), Fraction(1, 5), Fraction(3, 4), Fraction(2, 5)]),
        "td_gamma": Fraction(1, 2),
    }


def check_td(given: Parameters) -> None:
    require(given["td_move"] in MOVES, f"td_move must be one of {', '.join(MOVES)}.")
    require(
        0 <= given["td_alpha"] <= 1 and 0 <= given["td_gamma"] <= 1,
        "td_alpha and td_gamma must be from 0 to 1.",
    )


MODEL = Question(
    "model",
    model,
    {"model_routes": ORIGINAL_ROUTES},
    lambda random: {"model_routes": draw_routes(random, [4, 5, 6])},
    uneven_exits,
    check_routes("model_routes", ROUTES + STALLING_ROUTES),
)
DIRECT = Question(
    "direct evaluation",
    direct,
    {
        "direct_routes": ORIGINAL_ROUTES,
        "living_reward": Fraction(-1),
        "exit_rewards": EXITS,
        "direct_gamma": Fraction(1),
    },
    draw_direct,
    distinct_values,
    check_direct,
)
TD = Question(
    "td",
    td,
    {
        "td_values": dict(zip(POLICY, map(Fraction, (1, 2, 8, 10, 10)))),
        "td_move": "BC",
        "td_reward": Fraction(-2),
        "td_alpha": Fraction(1, 2),
        "td_gamma": Fraction(1),
    },
    draw_td,
    check=check_td,
    stricter=True,
)
WIDENED_MODEL = widened(MODEL, draw_stalls)
