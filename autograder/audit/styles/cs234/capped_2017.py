"""The signatures with max_iteration. It sweeps in place from a random start, and edits the policy given."""

import gym  # noqa: F401
import numpy as np
from lake_envs import *  # noqa: F403


def look_ahead(outcomes, V, gamma):
    assert sum(outcome[0] for outcome in outcomes) == 1
    return sum(p * (r if done else r + gamma * V[s2]) for p, s2, r, done in outcomes)


def settle(P, choices, gamma, max_iteration, tol):
    V = np.random.rand(len(P))
    for _ in range(max_iteration):
        change = 0
        for s in reversed(P):
            new = max(look_ahead(P[s][a], V, gamma) for a in choices(s))
            change, V[s] = max(change, abs(new - V[s])), new
        if change <= tol:
            break
    return V


def policy_evaluation(P, nS, nA, policy, gamma=0.9, max_iteration=1000, tol=1e-3):
    return settle(P, lambda s: [policy[s]], gamma, max_iteration, tol)


def policy_improvement(P, nS, nA, value_from_policy, policy, gamma=0.9):
    for s in range(nS):
        for a in range(nA):
            held = look_ahead(P[s][policy[s]], value_from_policy, gamma)
            if look_ahead(P[s][a], value_from_policy, gamma) > held:
                policy[s] = a
    return policy


def policy_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    policy = [nA - 1] * nS
    for _ in range(max_iteration):
        V, old = policy_evaluation(P, nS, nA, policy, gamma, tol=tol), list(policy)
        if policy_improvement(P, nS, nA, V, policy, gamma) == old:
            break
    return V, policy


def value_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    V = settle(P, P.get, gamma, max_iteration, tol)
    return V, policy_improvement(P, nS, nA, V, np.zeros(nS, dtype=int), gamma)
