"""Question 1.d: a policy from its values, and one step of policy iteration, with exact bites."""

from autograder.authoring.written import (
    Block,
    Diagram,
    Edge,
    Fields,
    Node,
    Parameters,
    Part,
    PolicyAnswer,
    Prose,
    Question,
    Random,
    Section,
    Tabular,
    require,
    tex,
    yes_no,
)
from autograder.library.sheets.chocolate import dag
from autograder.library.sheets.chocolate.bar import ACTIONS, ALIASES, STOP, Bar
from reference import planning
from reference.types import QValues, Table, Values

MISTAKES = ("greedy-ignores-reward", "backup-from-own-state")


def evaluated(given: Parameters) -> tuple[Table, Values, QValues]:
    bar = Bar.of(given)
    P = bar.table()
    V = planning.policy_evaluation(P, dict(zip(bar.states, given["bite_policy"])), 1)
    return P, V, {s: planning.q_row(P, V, s, 1) for s in bar.states}


def look_aheads(P: Table, V: Values, Q: QValues, chosen: dict[int, list[str]], caption: str) -> Block:
    def cell(s: int, a: str) -> str:
        ((_, s2, r, _),) = P[s][a]
        total = rf"\mathbf{{{tex(Q[s][a])}}}" if a in chosen[s] else tex(Q[s][a])
        return f"${total}$" if a == STOP else f"${tex(r)} + {tex(V[s2], signed=True)} = {total}$"

    rows = [[str(s), f"${tex(V[s])}$", *(cell(s, a) for a in ACTIONS)] for s in Q]
    return Tabular(["$s$", r"$V^\pi(s)$", *ACTIONS], rows, caption)


def bite_graph(P: Table, policy: dict[int, list[str]]) -> Diagram:
    """The states zigzag, so that no edge crosses another."""
    nodes = [Node(str(s), at=(-0.7 * s, s % 2), terminal=not P[s]) for s in P]
    edges = [
        Edge(str(s), str(s2), f"{a}: ${tex(r)}$")
        for s in policy
        for a in policy[s]
        if a != STOP
        for _, s2, r, _ in P[s][a]
    ]
    return Diagram(nodes, edges, "The bites that fit, with their rewards. Elsewhere the policy stops.")


def work(given: Parameters) -> list[Section]:
    P, V, Q = evaluated(given)
    fitting = {s: [a for a, q in Q[s].items() if q == V[s]] for s in Q}
    greedy = {s: planning.best_actions(Q[s]) for s in Q}
    improvable = [s for s in Q if planning.best_value(Q[s]) > V[s]]
    intro: list[Block] = [
        "In 1.d too b1 eats exactly one square and b2 two, chocolate pays "
        f"${tex(given['chocolate_reward'])}$, poison pays "
        rf"${tex(given['poison_reward'])}$, and $\gamma = 1$. A policy $\pi$ has these values:",
        Tabular(["$s$", *map(str, Q)], [[r"$V^\pi(s)$", *(f"${tex(V[s])}$" for s in Q)]]),
        Bar.of(given).drawn(),
    ]
    from_values = Part(
        "1.d.i",
        [r"Give a policy $\pi$ that has these values: b1, b2 or Stop for each state."],
        PolicyAnswer(fitting, ACTIONS, aliases=ALIASES),
        [
            r"In each state, take an action whose $r + V^\pi(s')$ equals $V^\pi(s)$.",
            look_aheads(P, V, Q, fitting, "Bold entries match the given value."),
            bite_graph(P, fitting),
        ],
        points=2,
        notes=[r"The original gives no discount here. We use $\gamma = 1$."],
    )
    improved = PolicyAnswer(
        greedy,
        ACTIONS,
        aliases=ALIASES,
        rule=lambda steps, own: {s: steps.best_actions(steps.q_row(P, V, s, 1)) for s in Q},
        mistakes=MISTAKES,
    )
    verdict = (
        f"The best look-ahead beats the given value in {'states' if improvable[1:] else 'state'} "
        rf"{', '.join(map(str, improvable))}, so $\pi$ is not optimal."
        if improvable
        else r"No look-ahead beats the given value, so $\pi$ is optimal."
    )
    step = Part(
        "1.d.ii",
        [
            "Do one step of policy improvement from these values, and show your working. Under `improved` "
            r"give the new policy, breaking ties as you like. Under `optimal` say whether $\pi$ was optimal."
        ],
        Fields({"improved": improved, "optimal": yes_no(not improvable, claim="optimal")}, {"improved": 2}),
        prose=Prose(
            [look_aheads(P, V, Q, greedy, r"$r + V^\pi(s')$ for each action. The best are bold."), verdict],
            [
                "Looks one step ahead on the given values, for every action in every state.",
                "Decides optimality by whether some action beats the given value.",
            ],
        ),
        points=3,
    )
    return [Section("", intro, [from_values, step, dag.PART])]


def check(given: Parameters) -> None:
    policy = given["bite_policy"]
    require(len(policy) == given["squares"], "bite_policy must list one action for each square, from 1 up")
    require(set(policy) <= set(ACTIONS), "bite_policy may hold only b1, b2 and Stop")


def draw(random: Random) -> Parameters:
    return {"bite_policy": tuple(random.choice(["b1", "b2", "b2", STOP]) for _ in POLICY)}


def acceptable(given: Parameters) -> bool:
    """The policy uses every action, is right in some states and wrong in others, and seldom ties."""
    if set(given["bite_policy"]) != set(ACTIONS):
        return False
    _, V, Q = evaluated(given)
    wrong = sum(planning.best_value(Q[s]) > V[s] for s in Q)
    ambiguous = sum(list(Q[s].values()).count(V[s]) > 1 for s in Q)
    tied = sum(len(planning.best_actions(Q[s])) > 1 for s in Q)
    return 2 <= wrong <= len(Q) - 2 and ambiguous <= 1 and tied <= 2


POLICY = (STOP, "b2", "b2", "b1", STOP, "b2", "b2", STOP)
QUESTION = Question("improvement", work, {"bite_policy": POLICY}, draw, acceptable, check)
