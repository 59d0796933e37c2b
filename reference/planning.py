"""Planning in a known MDP (Sutton and Barto, chapter 4).

Reward arrives with the transition and is not discounted. A terminal state has no actions and is worth 0.
Ties go to the first action, except that policy iteration keeps an action that is still best.

Each step has a name of its own, so that a known mistake can replace just that step. A build runs the
innermost steps millions of times, so they are plain loops: a generator costs more than a short sum.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice

from reference.linear import solve_linear
from reference.types import Action, Number, Outcome, Policy, QValues, Row, State, Table, Values

Update = Callable[[Table, Values, State, Number], Number]  # A state's new value, from (P, V, s, gamma).


def expected_return(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> Number:
    """Σ p [r + γ V(s')]"""
    total: Number = 0
    for p, s2, r, _ in outcomes:
        total = total + p * (r + gamma * V[s2])
    return total


def q_value(P: Table, V: Values, s: State, a: Action, gamma: Number) -> Number:
    return expected_return(P[s][a], V, gamma)


def q_row(P: Table, V: Values, s: State, gamma: Number) -> Row:
    return {a: q_value(P, V, s, a, gamma) for a in P[s]}


def q_table(P: Table, V: Values, gamma: Number) -> QValues:
    return {s: q_row(P, V, s, gamma) for s in P}


def best_value(row: Row) -> Number:
    return max(row.values()) if row else 0


def best_actions(row: Row) -> list[Action]:
    best = max(row.values()) if row else 0
    return [a for a, q in row.items() if q == best]


def best_action(row: Row) -> Action:
    return best_actions(row)[0]


def backup(P: Table, V: Values, s: State, gamma: Number) -> Number:
    """max_a Q(s,a)"""
    return best_value(q_row(P, V, s, gamma))


def bellman_sweep(P: Table, V: Values, gamma: Number) -> Values:
    """V_{k+1} from V_k: every backup reads the old table."""
    return {s: backup(P, V, s, gamma) for s in P}


def zeros(P: Table) -> Values:
    return dict.fromkeys(P, 0)


def iterates(P: Table, gamma: Number) -> Iterator[Values]:
    """V_0 = 0, V_1, V_2, ..."""
    V = zeros(P)
    while True:
        yield V
        V = bellman_sweep(P, V, gamma)


def value_trace(P: Table, gamma: Number, k: int) -> list[Values]:
    """V_0 to V_k."""
    return list(islice(iterates(P, gamma), k + 1))


def rounds() -> Iterable[int]:
    """The counter of every loop that runs until it converges."""
    return count()


def sweep(P: Table, V: Values, gamma: Number, update: Update) -> Values:
    """One step towards a fixed point. Any order of updates would do here."""
    return {s: update(P, V, s, gamma) for s in P}


def converged(P: Table, V: Values, old: Values, tol: Number) -> bool:
    for s in P:  # noqa: SIM110
        if abs(V[s] - old[s]) > tol:
            return False
    return True


def settle(P: Table, gamma: Number, tol: Number, update: Update) -> Values:
    """Sweep until no value moves by more than tol. The result is within tol/(1-γ) of the fixed point."""
    V = zeros(P)
    for _ in rounds():
        V, old = sweep(P, V, gamma, update), V
        if converged(P, V, old, tol):
            break
    return V


def value_iteration(P: Table, gamma: Number, tol: Number) -> Values:
    return settle(P, gamma, tol, backup)


def greedy_policy(P: Table, V: Values, gamma: Number) -> Policy:
    """π(s) = argmax_a Q(s,a)"""
    return {s: best_action(q_row(P, V, s, gamma)) for s in P if P[s]}


def following(P: Table, policy: Policy) -> Table:
    """The MDP in which the policy's action is the only one. Its optimal values are V^π."""
    return {s: {policy[s]: P[s][policy[s]]} if P[s] else {} for s in P}


def policy_evaluation(P: Table, policy: Policy, gamma: Number, tol: Number = 0) -> Values:
    """V^π exactly, so within any tol: solve V(s) - γ Σ p V(s') = Σ p r. At γ = 1 the policy must end."""
    equations = {}
    for s in P:
        outcomes = P[s][policy[s]] if P[s] else []
        coefficients: Values = {s: 1}
        for p, s2, _, _ in outcomes:
            coefficients[s2] = coefficients.get(s2, 0) - gamma * p
        equations[s] = (coefficients, sum(p * r for p, _, r, _ in outcomes))
    return solve_linear(equations)


def policy_backup(policy: Policy) -> Update:
    """Q(s,π(s))"""
    return lambda P, V, s, gamma: q_value(P, V, s, policy[s], gamma) if P[s] else 0


def evaluation_by_sweeps(P: Table, policy: Policy, gamma: Number, tol: Number) -> Values:
    return settle(P, gamma, tol, policy_backup(policy))


def first_policy(P: Table) -> Policy:
    return {s: next(iter(P[s])) for s in P if P[s]}


def improve(P: Table, V: Values, policy: Policy, gamma: Number) -> Policy:
    """The greedy policy, keeping the current action in a tie so that equal policies cannot alternate."""
    greedy = greedy_policy(P, V, gamma)
    tied = {s for s in greedy if q_value(P, V, s, policy[s], gamma) == q_value(P, V, s, greedy[s], gamma)}
    return {s: policy[s] if s in tied else greedy.get(s, policy[s]) for s in policy}


def stable(P: Table, policy: Policy, old: Policy) -> bool:
    return policy == old


def policy_iteration(P: Table, gamma: Number, tol: Number = 0) -> tuple[Values, Policy]:
    policy = first_policy(P)
    for _ in rounds():
        V = policy_evaluation(P, policy, gamma, tol)
        policy, old = improve(P, V, policy, gamma), policy
        if stable(P, policy, old):
            break
    return V, policy


def q_sweep(P: Table, Q: QValues, gamma: Number) -> QValues:
    """Q_{k+1}(s,a) = Σ p [r + γ max_a' Q_k(s',a')]"""
    V = {s: best_value(Q[s]) for s in P}
    return {s: {a: q_value(P, V, s, a, gamma) for a in P[s]} for s in P}


def q_iteration(P: Table, gamma: Number, k: int) -> QValues:
    Q: QValues = {s: dict.fromkeys(P[s], 0) for s in P}
    for _ in range(k):
        Q = q_sweep(P, Q, gamma)
    return Q
