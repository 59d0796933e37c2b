"""Pac-Man with linear features: choosing an action, and one update of the weights."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from autograder.authoring.written import (
    Block,
    Board,
    Cell,
    Choice,
    Definitions,
    Math,
    Own,
    Parameters,
    Part,
    Question,
    Random,
    Section,
    SideBySide,
    TableAnswer,
    Tabular,
    number,
    questions,
    require,
    tex,
    whiteboard,
)
from reference import features, learning, planning
from reference.types import Features, Number

STEPS = {"North": (-1, 0), "South": (1, 0), "West": (0, -1), "East": (0, 1)}
GHOSTS, DOTS = "BR", ".BR"
MAZE = (
    "o...#....",
    ".##.#.##.",
    ".#.....#.",
    ".#.###.#.",
    ".........",
    ".#.###.#.",
    ".#.....#.",
    ".##.#.##.",
    "....#...o",
)
START, AFTER = (0, 8), (0, 7)


def q_line(symbol: str, w: Features, f: Features) -> str:
    products = " + ".join(rf"{whiteboard.factor(w[i])} \cdot {whiteboard.factor(f[i])}" for i in w)
    return f"{symbol} = {products} = {number(features.linear_q(w, f), 3).strip('$')}"


def distances(after: Mapping[str, Features]) -> str:
    return " ".join(
        f"After going {a}, the nearest dot is {1 / f['w1']} away and the nearest ghost {f['w2']}."
        for a, f in after.items()
    )


def choosing(given: Parameters) -> Sequence[Section]:
    f = {a: dict(enumerate(Fraction(1, d + 1) for d in pair)) for a, pair in given["distances"].items()}

    def part(label: str, weights: Sequence[Fraction]) -> Part:
        w = dict(enumerate(weights))
        return Part(
            label,
            [f"Which action does the agent take when $w = [{tex(w[0])}, {tex(w[1])}]$?"],
            Choice(list(f), planning.best_actions({a: features.linear_q(w, f[a]) for a in f})),
            [whiteboard.lines(q_line(f"Q(s, {whiteboard.name(a)})", w, f[a]) for a in f)],
            notes=["The original numbers the features in two ways. Food is first."] if label == "8.a" else [],
        )

    intro: list[Block] = [
        "Pac-Man takes the action with the highest $Q(s,a) = w_1 f_1(s,a) + w_2 f_2(s,a)$. The feature $f_1$ "
        "is $1/(d+1)$ for the distance $d$ to the nearest food after the action, and $f_2$ is the same for "
        "the nearest ghost.",
        Tabular(["$a$", *f], [[f"$f_{i + 1}$", *(f"${tex(f[a][i])}$" for a in f)] for i in range(2)]),
    ]
    return [
        Section(
            "8. Features: choosing an action",
            intro,
            [part("8.a", given["weights_a"]), part("8.b", given["weights_b"])],
        )
    ]


def check_choosing(given: Parameters) -> None:
    pairs = given["distances"].values()
    require(
        all(len(pair) == 2 and min(pair) >= 0 for pair in pairs),
        "each of distances is [food, ghost], both 0 or more.",
    )
    require(
        len(given["weights_a"]) == len(given["weights_b"]) == 2,
        "weights_a and weights_b each need two numbers.",
    )


def draw_choosing(random: Random) -> Parameters:
    food, ghost = random.integer(2, 4), random.integer(2, 4)
    changes = [(0, 0), *random.sample([(-1, -1), (-1, 1), (1, -1), (1, 1)], 3)]
    return {
        "distances": {
            a: (food + x, ghost + y) for a, (x, y) in zip(("STOP", "RIGHT", "LEFT", "DOWN"), changes)
        },
        "weights_a": (random.fraction(1, 10, 10), random.fraction(1, 10, 10)),
        "weights_b": (random.fraction(1, 10, 10), random.fraction(-10, -1, 10)),
    }


def weights_matter(given: Parameters) -> bool:
    first, second = (part.answer for part in choosing(given)[0].parts)
    return first != second


def cells(board: Sequence[str], signs: str) -> list[Cell]:
    return [(i, j) for i, row in enumerate(board) for j, sign in enumerate(row) if sign in signs]


def moves(board: Sequence[str], at: Cell) -> dict[str, Cell]:
    open_cells = cells(board, DOTS + "o_P")
    return {a: to for a, (i, j) in STEPS.items() if (to := (at[0] + i, at[1] + j)) in open_cells}


def features_after(board: Sequence[str]) -> dict[str, Features]:
    """For each legal action. The dot that the action eats is not counted."""

    def nearest(at: Cell, others: Sequence[Cell]) -> int:
        return min(abs(at[0] - i) + abs(at[1] - j) for i, j in others)

    return {
        a: {
            "w1": Fraction(1, nearest(to, [dot for dot in cells(board, DOTS) if dot != to])),
            "w2": Fraction(nearest(to, cells(board, GHOSTS))),
        }
        for a, to in moves(board, cells(board, "P")[0]).items()
    }


def updating(given: Parameters) -> Sequence[Section]:
    w, r, alpha, gamma = (given[f"pacman_{each}"] for each in ("weights", "reward", "alpha", "gamma"))
    now, then = features_after(given["board"]), features_after(given["next_board"])
    now = {a: now[a] for a in ("West", "South")}
    Q = {f"Q(s, {a})": features.linear_q(w, f) for a, f in now.items()}
    Q_next = {f"Q(s', {a})": features.linear_q(w, f) for a, f in then.items()}

    def best(values: Mapping[str, Number]) -> list[str]:
        return planning.best_actions({a: values[f"Q(s, {a})"] for a in now})

    def sample(steps: Definitions, values: Mapping[str, Number]) -> Number:
        return steps.target(r, steps.best_next({each: values[each] for each in Q_next}), False, gamma)

    def own_error(own: Own) -> Number:
        return own.part("9.2")["sample"] - own.part("9.1")["Q(s, West)"]

    intro: list[Block] = [
        "Pac-Man estimates $Q(s,a) = w_1 f_1(s,a) + w_2 f_2(s,a)$. After the action, and before any ghost "
        "moves, $f_1$ is 1 over the Manhattan distance to the nearest dot and $f_2$ is the Manhattan "
        "distance to the nearest ghost. Neighbouring dots are 1 apart, each ghost stands on a dot, and a dot "
        "that has just been eaten does not count.",
        f"The weights are $w_1 = {tex(w['w1'])}$ and $w_2 = {tex(w['w2'])}$, with "
        rf"$\gamma = {tex(gamma)}$ and $\alpha = {tex(alpha)}$. From $s$, Pac-Man goes West, receives "
        f"$r = {tex(r)}$, and finds himself in $s'$, where the ghosts have moved too.",
        SideBySide([Board(given["board"], "$s$"), Board(given["next_board"], "$s'$")]),
    ]
    parts = [
        Part(
            "9.1",
            ["Find the two Q-values in $s$, and the action that they favour."],
            TableAnswer.of(
                {**Q, "action": Choice(list(now), best(Q))}, rule=lambda _, own: {"action": best(own.this)}
            ),
            [
                distances(now),
                whiteboard.lines(q_line(f"Q(s, {whiteboard.name(a)})", w, f) for a, f in now.items()),
            ],
            notes=[
                "The original's boards were lost. Ours are a reconstruction, from notes on the same exercise."
            ],
        ),
        Part(
            "9.2",
            [r"Find the two Q-values in $s'$, and the sample $r + \gamma \max_{a'} Q(s',a')$."],
            TableAnswer.of(
                {**Q_next, "sample": sample(learning, Q_next)},
                rule=lambda steps, own: {"sample": sample(steps, own.this)},
                mistakes=["reward-discounted", "discount-omitted"],
            ),
            [
                distances(then),
                whiteboard.lines(
                    [
                        *(q_line(f"Q(s', {whiteboard.name(a)})", w, f) for a, f in then.items()),
                        rf"\text{{sample}} = {whiteboard.discounted(r, max(Q_next.values()), gamma)} = "
                        f"{tex(sample(learning, Q_next))}",
                    ]
                ),
            ],
        ),
        Part(
            "9.3",
            [
                "Find the difference for this step, and the new weights:",
                Math(
                    r"\text{difference} &= [r + \gamma \max_{a'} Q(s',a')] - Q(s,a) \\ "
                    r"w_i &\leftarrow w_i + \alpha \cdot \text{difference} \cdot f_i(s,a)"
                ),
            ],
            *questions.feature_update(
                w, now["West"], r, list(then.values()), False, alpha, gamma, source=own_error
            ),
        ),
    ]
    return [Section("9. Features: updating the weights", intro, parts)]


def check_updating(given: Parameters) -> None:
    for each, legal in (("board", {"West", "South"}), ("next_board", {"West", "East"})):
        board = given[each]
        drawn = len(set(map(len, board))) == 1 and set("".join(board)) <= set("#.o_PBR")
        require(drawn, f"{each} must be rows of one length, made of the signs # . o _ P B R.")
        peopled = len(cells(board, "P")) == 1 and bool(cells(board, GHOSTS)) and len(cells(board, DOTS)) > 1
        require(peopled, f"{each} needs one P, a ghost (B or R) and at least two dots.")
        require(
            set(moves(board, cells(board, "P")[0])) == legal,
            f"in {each}, P must be able to go just {' or '.join(sorted(legal))}.",
        )
    require(
        0 <= given["pacman_alpha"] <= 1 and 0 <= given["pacman_gamma"] <= 1,
        "pacman_alpha and pacman_gamma must be from 0 to 1.",
    )


def maze_with(marks: Mapping[Cell, str]) -> tuple[str, ...]:
    return tuple("".join(marks.get((i, j), sign) for j, sign in enumerate(row)) for i, row in enumerate(MAZE))


def draw_updating(random: Random) -> Parameters:
    nearby = [(i, j) for i, j in cells(MAZE, ".") if 3 <= i + START[1] - j <= 7]
    ghosts = random.sample(nearby, 2)
    moved = [random.choice(list(moves(MAZE, at).values())) for at in ghosts]
    return {
        "board": maze_with({**dict(zip(ghosts, GHOSTS)), START: "P"}),
        "next_board": maze_with({**dict(zip(moved, GHOSTS)), START: "_", AFTER: "P"}),
        "pacman_weights": {"w1": Fraction(random.integer(1, 6)), "w2": Fraction(random.integer(2, 10))},
        "pacman_alpha": random.choice([Fraction(1, 10), Fraction(1, 5), Fraction(1, 2)]),
        "pacman_gamma": Fraction(1, 2),
    }


CHOOSING = Question(
    "choosing",
    choosing,
    {
        "distances": {"STOP": (3, 3), "RIGHT": (2, 4), "LEFT": (4, 2), "DOWN": (2, 2)},
        "weights_a": (Fraction(1, 5), Fraction(1, 2)),
        "weights_b": (Fraction(1, 5), Fraction(-1)),
    },
    draw_choosing,
    weights_matter,
    check_choosing,
)
UPDATING = Question(
    "updating",
    updating,
    {
        "board": maze_with({START: "P", (1, 5): "B", (2, 8): "R"}),
        "next_board": maze_with({START: "_", AFTER: "P", (0, 5): "B", (1, 8): "R"}),
        "pacman_weights": {"w1": Fraction(1), "w2": Fraction(10)},
        "pacman_reward": Fraction(9),
        "pacman_alpha": Fraction(1, 2),
        "pacman_gamma": Fraction(1),
    },
    draw_updating,
    lambda given: len(cells(given["next_board"], GHOSTS)) == len(GHOSTS),
    check_updating,
    stricter=True,
)
