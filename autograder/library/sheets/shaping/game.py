"""Question 1: Alice and Bob's number game."""

from fractions import Fraction
from typing import Any

from autograder.authoring.written import (
    Block,
    Condition,
    Diagram,
    Edge,
    Fields,
    Formula,
    Math,
    Node,
    NumberAnswer,
    Parameters,
    Part,
    Point,
    Question,
    Random,
    Section,
    TableAnswer,
    exact,
    grid,
    literal,
    require,
    tex,
)
from autograder.library.sheets.editions import widened
from autograder.library.sheets.shaping.following import with_own_chances
from autograder.library.sheets.shaping.rules import CHANCES, Game
from autograder.library.sheets.shaping.undiscounted import in_the_limit, limited_turns
from reference.mdp import solve

DISCOUNTS = [Fraction(1, 5), Fraction(3, 7), Fraction(9, 10)]


def work(given: Parameters) -> list[Section]:
    game = Game.of(given)
    moves = ", ".join(f"{literal(a)} adds ${added}$" for a, added in game.alice.items())
    rules: list[Block] = [
        f"Alice and her robot Bob take turns to change an integer $s$. Alice goes first: {moves}. Bob then "
        f"plays at random: with probability $p$ he plays A and adds ${game.bob['A']}$, and otherwise he "
        f"plays B and adds ${game.bob['B']}$. The game ends when $s = {game.goal}$ **after Bob's move**, and "
        rf"Alice then has the utility ${game.factor}\gamma^{{T-1}}$, where $T$ is the number of turns that "
        "she took. If it never ends she has 0.",
        "We model the game from Alice's side. A state is the integer $s$ at the start of her turn, an action "
        f"is her move, one step is her move and then Bob's, and ${game.goal}$ is terminal.",
    ]
    undiscounted = (
        r"In 1.b, $\gamma = 1$ and $\frac{1}{2} \le p < 1$. The policy $\pi$ plays "
        f"{game.move(1)} where $s < {game.goal}$ and {game.move(-1)} where $s > {game.goal}$. "
        "$V_k$ is the result of $k$ sweeps of value iteration from $V_0 = 0$."
    )
    return [
        Section("1. Alice and Bob's number game", rules, [formulation(game)]),
        Section("", [undiscounted], [*limited_turns(game, given["turns"]), *in_the_limit(game)]),
        Section(
            "", [r"In 1.c, $0 < \gamma < 1$ and $0 < p < 1$."], discounted(game, given.get("sectors", 0))
        ),
    ]


def plus(n: int) -> str:
    return f"s {'+' if n > 0 else '-'} {abs(n)}" if n else "s"


def one_round(game: Game) -> Diagram:
    nodes, edges = [Node("s", "$s$", (2.5, 2))], []
    for i, (a, added) in enumerate(game.alice.items()):
        nodes.append(Node(a, f"${plus(added)}$", (2 * i + 0.5, 1), shaded=True))
        edges.append(Edge("s", a, literal(a)))
        for j, (reply, s2) in enumerate(zip(("A: $p$", "B: $1-p$"), game.successors(0, a))):
            nodes.append(Node(f"{a}{j}", f"${plus(s2)}$", (2 * i + j, 0)))
            edges.append(Edge(a, f"{a}{j}", reply))
    return Diagram(nodes, edges, "One round. Bob moves at the shaded nodes.")


def formulation(game: Game) -> Part:
    states = [s for s in range(game.goal - 3, game.goal + 4) if s != game.goal]
    steps = [{"s": s, "s'": s2} for s in states for a in game.alice for s2 in game.successors(s, a)]
    rows = {}
    for a in game.alice:
        (low, p_low), (high, p_high) = sorted(zip(game.successors(0, a), ("p", "1 - p")))
        cells = {"low": plus(low), "p_low": p_low, "high": plus(high), "p_high": p_high}
        rows[a] = {c: Formula(t, t, ["s", "p"], grid(s=states[1:5], p=CHANCES[1:])) for c, t in cells.items()}
    paid = f"s' = {game.goal}"
    fields = {
        "transitions": TableAnswer(rows, corner="$a$"),
        "paid when": Condition(paid, paid, ["s", "s'"], lambda: steps, aliases={"s2": "s'"}),
        "reward": NumberAnswer(game.prize),
        "discount": Formula("gamma", r"\gamma", ["gamma", "p"], grid(gamma=DISCOUNTS, p=CHANCES[1:])),
    }
    return Part(
        "1.a",
        [
            "Complete the MDP, without putting $T$, the number of turns, into the state. Under `transitions` "
            "give, for each action in a state $s$, the `low` and the `high` next state and the probability "
            "of each, in terms of `s` and `p`. $R(s, a, s')$ is 0 on most steps: under `paid when` give the "
            "condition on `s` and `s'` for it not to be, and under `reward` the number that it then is. "
            "Last, give the `discount`, in terms of `gamma` and `p`."
        ],
        Fields(fields, {"transitions": 3}),
        [
            "One step adds Alice's number and then Bob's, so each action has two outcomes: A with "
            f"probability $p$ and B with probability $1 - p$. If the step that enters ${game.goal}$ pays "
            rf"${tex(game.prize)}$ and is the $T$-th, then discounting makes it worth "
            rf"${game.factor}\gamma^{{T-1}}$, which is her utility. So the state need not count turns.",
            one_round(game),
        ],
        notes=[
            "The moves are our reconstruction of a lost figure. The game ends only after Bob's move, and the "
            "states are all the integers."
        ],
    )


def discounted(game: Game, sectors: int) -> list[Part]:
    """With `sectors`, 1.c.ii asks how many of them Bob's wheel gives to A, and not for p itself."""
    goal, near, past = (game.goal + n * game.drift for n in (0, -1, 1))
    forward, stay, back = (game.move(n * game.drift) for n in (1, 0, -1))
    c = game.factor
    factor = "" if game.prize == 1 else f"{exact(game.prize)}*"

    def from_past(at: Point) -> Any:
        return solve(game.mdp(at["p"], at["gamma"])).V[past]

    value = Formula(
        f"{factor}p/(1 - gamma*(1 - p))",
        rf"V^*({past}) = \frac{{{c}p}}{{1 - \gamma(1 - p)}}",
        ["p", "gamma"],
        grid(p=[Fraction(1, 5), Fraction(3, 7), Fraction(8, 11)], gamma=DISCOUNTS),
        from_past,
        follows={"1.a": with_own_chances(game, from_past)},
    )
    tie = rf"$Q^*({near}, \text{{{stay}}}) = Q^*({near}, \text{{{forward}}})$"
    if sectors:
        asked = (
            f"Bob spins a wheel of {sectors} equal sectors, and plays A on $x$ of them. For which $x$ is "
            f"{tie}?"
        )
        where = Formula(str(sectors // 2), f"x = {sectors // 2}", ["gamma"], grid(gamma=DISCOUNTS))
    else:
        asked = f"For which $p$ is {tie}?"
        where = Formula("1/2", r"p = \frac{1}{2}", ["gamma"], grid(gamma=DISCOUNTS))
    return [
        Part(
            "1.c.i",
            [f"What is $V^*({past})$? Use `p` and `gamma`."],
            value,
            [
                f"Only {back} can bring the game from ${past}$ to ${goal}$. It wins with probability $p$, "
                "and otherwise stays:",
                Math(rf"V^*({past}) = {c}p + (1 - p)\,\gamma\,V^*({past})"),
            ],
        ),
        Part(
            "1.c.ii",
            [f"{asked} You may use `gamma`."],
            where,
            [
                f"If the two tie, both equal $V^*({near})$. Write the Bellman equation of each:",
                Math(
                    rf"\text{{{stay}}}: \quad V^*({near}) &= {c}(1 - p) + p\,\gamma\,V^*({near}) "
                    rf"= \frac{{{c}(1 - p)}}{{1 - \gamma p}} \\ \text{{{forward}}}: \quad V^*({near}) &= "
                    rf"{c}p + (1 - p)\,\gamma\,V^*({past}) = \frac{{{c}p}}{{1 - \gamma(1 - p)}}"
                ),
                r"Cross-multiplying gives $(1 - p) - \gamma(1 - p)^2 = p - \gamma p^2$, which is "
                r"$(1 - 2p)(1 - \gamma) = 0$. As $\gamma < 1$, $p = \frac{1}{2}$"
                + (f", which is half of the {sectors} sectors." if sectors else "."),
            ],
        ),
    ]


def check(given: Parameters) -> None:
    game = Game.of(given)
    require(set(game.bob) == {"A", "B"}, "bob must say what A and B add")
    require(abs(game.drift) == 1, "bob: what A and B add must differ by 1")
    require(set(game.alice) == set("LMR"), "alice must say what L, M and R add")
    changes = sorted(added + game.bob["A"] for added in game.alice.values())
    require(changes == [-1, 0, 1], "alice: together with Bob's A, her three moves must add -1, 0 and 1")
    require(abs(game.goal) <= 40, "goal must be from -40 to 40, so that students can type cases around it")
    require(game.prize > 0, "prize must be positive")
    require(2 <= given["turns"] <= 5, "turns must be from 2 to 5")
    require(
        given.get("sectors", 0) in range(0, 101, 2), "sectors must be even and at most 100, or 0 for no wheel"
    )


def draw(random: Random) -> Parameters:
    return {
        "bob": {"A": 0, "B": random.choice([1, -1])},
        "goal": random.integer(4, 12),
        "prize": Fraction(random.integer(2, 10)),
        "turns": random.integer(2, 3),
    }


QUESTION = Question(
    "game",
    work,
    {
        "alice": {"L": -1, "M": 0, "R": 1},
        "bob": {"A": 0, "B": 1},
        "goal": 6,
        "prize": Fraction(1),
        "turns": 2,
    },
    draw,
    check=check,
)


def draw_more(random: Random) -> Parameters:
    after_a = random.integer(0, 2)
    return {
        "alice": dict(zip("LMR", (change - after_a for change in random.shuffled([-1, 0, 1])))),
        "bob": {"A": after_a, "B": after_a + random.choice([1, -1])},
        "goal": random.integer(8, 16),
        "sectors": 2 * random.integer(3, 15),
    }


WIDENED = widened(QUESTION, draw_more, {"sectors": 0})
