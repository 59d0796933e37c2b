"""Part 1.d.iii: an optimal policy in linear time, when no state can come round again."""

from fractions import Fraction
from functools import cache
from typing import Any

from autograder.authoring.written import CodeAnswer, FunctionCase, Part, Prose, Random
from reference.mdp import MDP, solve

SOURCE = """def dag_policy(P, gamma):
    from graphlib import TopologicalSorter

    successors = {s: {s2 for a in P[s] for _, s2, _, _ in P[s][a]} for s in P}
    V, policy = {}, {}
    for s in TopologicalSorter(successors).static_order():  # Successors come first.
        Q = {a: sum(p * (r + gamma * V[s2]) for p, s2, r, _ in P[s][a]) for a in P[s]}
        V[s] = max(Q.values(), default=0)
        if Q:
            policy[s] = max(Q, key=Q.get)
    return policy
"""
DOC = """Return an optimal policy, as {state: action} for every state but the terminal one.

P[s][a] is a list of (probability, next state, reward, done), and P[s] is {} at the one terminal state.
No state can be reached from itself. The states are integers in no useful order, and 0 <= gamma <= 1."""
DEEPEST = 100  # A recursive answer must fit in Python's stack.
SPLITS = [[Fraction(1)], [Fraction(1, 4), Fraction(3, 4)], [Fraction(1, 8), Fraction(1, 4), Fraction(5, 8)]]


def random_dag(random: Random, size: int, gamma: Fraction, prize: int = 0) -> MDP:
    """Neither the names nor the order of the table follow the edges. Stopping early forgoes the prize."""
    names, best_reward = random.shuffled(range(size)), 6 if prize else random.choice([0, 6])

    def outcomes(i: int) -> list[tuple[Fraction, int, int]]:
        landings = [(p, random.integer(max(0, i - 3), i - 1)) for p in random.choice(SPLITS)]
        return [(p, names[j], random.integer(-9, best_reward) + (0 if j else prize)) for p, j in landings]

    def actions(i: int) -> dict[str, list[tuple[Fraction, int, int]]]:
        stop = {"stop": [(Fraction(1), names[0], 0)]} if prize else {}
        return {a: outcomes(i) for a in random.sample("abc", random.integer(2, 3))} | stop

    return MDP({names[i]: actions(i) if i else {} for i in random.shuffled(range(size))}, gamma)


def call(mdp: MDP, about: str) -> FunctionCase:
    P, solution = mdp.P, solve(mdp)
    floats = {s: {a: [(float(p), s2, float(r), d) for p, s2, r, d in P[s][a]] for a in P[s]} for s in P}

    def accepts(policy: Any) -> bool:
        return isinstance(policy, dict) and all(
            solution.V[s] - solution.Q[s][policy[s]] < 1e-6 for s in P if P[s]
        )

    return FunctionCase((floats, float(mdp.gamma)), accepts, about)


@cache
def calls() -> list[FunctionCase]:
    random = Random("dag_policy")
    small = [
        call(random_dag(random, size, gamma), f"{size} states at gamma {float(gamma):g}")
        for size in (3, 6, 12, 20, 30, 40)
        for gamma in (Fraction(1), Fraction(9, 10), Fraction(1, 2), Fraction(0))
    ]
    return [
        *small,
        call(random_dag(random, DEEPEST, Fraction(1), prize=1000), "long paths that share states"),
    ]


PART = Part(
    "1.d.iii",
    [
        "Think of an MDP as a graph, with an edge from $s$ to $s'$ for each action that can lead there. For "
        "this bar the graph has no cycle. Take any MDP whose graph has no cycle and which has one terminal "
        "state. Write `dag_policy(P, gamma)` in `solution.py`, to return an optimal policy in time linear in "
        r"the number of states and edges, for $\gamma = 1$ and for any $\gamma < 1$. Explain why it is right "
        "and why it is linear."
    ],
    CodeAnswer("dag_policy", ["P", "gamma"], DOC, SOURCE, calls),
    prose=Prose(
        [
            "Sort the states topologically, which takes linear time, and visit them from the terminal "
            "backwards. When a state's turn comes, all its successors have their final values, so by "
            "induction one Bellman backup gives its optimal value and action. Each edge is read in just one "
            r"backup. Nothing here depends on $\gamma$, which only multiplies $V(s')$ in the backup."
        ],
        [
            "Visits successors first, by a topological order or a memoised depth-first search.",
            "Argues that one backup for each state is then exact.",
            "The code reads each edge a constant number of times: repeated sweeps are not linear.",
            r"Says that the same method works for $\gamma < 1$.",
        ],
    ),
    points=5,
    notes=["The machine checks that the policies are optimal. Staff judge whether the time is linear."],
)
