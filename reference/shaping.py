"""Potential-based reward shaping (Ng, Harada and Russell, 1999).

With Φ = 0 at terminals, shaping lowers every Q*(s,a) by Φ(s), and so keeps the optimal actions.
"""

from reference.types import Number, State, Table, Values


def shaped_reward(r: Number, phi: Values, s: State, s2: State, gamma: Number) -> Number:
    """r + γ Φ(s') - Φ(s)"""
    return r + gamma * phi[s2] - phi[s]


def shape_rewards(P: Table, phi: Values, gamma: Number) -> Table:
    return {
        s: {
            a: [(p, s2, shaped_reward(r, phi, s, s2, gamma), done) for p, s2, r, done in outcomes]
            for a, outcomes in P[s].items()
        }
        for s in P
    }
