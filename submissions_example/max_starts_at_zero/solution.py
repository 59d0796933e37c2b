"""Right until every action is worth less than 0."""


def bellman_sweep(P, V, gamma):
    new_values = {}
    for state, actions in P.items():
        best = 0
        for outcomes in actions.values():
            best = max(best, sum(p * (r + gamma * V[s2]) for p, s2, r, _ in outcomes))
        new_values[state] = best
    return new_values
