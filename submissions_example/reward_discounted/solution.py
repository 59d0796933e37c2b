"""Gamma multiplies the reward too, and the functions built on q_value inherit that."""


def q_value(P, V, s, a, gamma):
    return sum(p * gamma * (r + V[s2]) for p, s2, r, done in P[s][a])


def bellman_sweep(P, V, gamma):
    return {s: max((q_value(P, V, s, a, gamma) for a in P[s]), default=0) for s in P}


def linear_q(w, features):
    return sum(w[name] * features[name] for name in features)
