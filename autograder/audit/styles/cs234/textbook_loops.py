"""Plain loops that ignore `done`, a -9999 sentinel, and the textbook's test for a stable policy."""

import numpy as np


def backup(P, V, s, a, gamma):
    return sum(p * (r + gamma * V[s2]) for p, s2, r, _ in P[s][a])


def policy_evaluation(P, nS, nA, policy, gamma=0.9, tol=1e-3):
    V = np.zeros(nS)
    while True:
        old = V.copy()
        for s in range(nS):
            V[s] = backup(P, old, s, policy[s], gamma)
        if np.abs(V - old).max() < tol:
            return V


def policy_improvement(P, nS, nA, value_from_policy, policy, gamma=0.9):
    new_policy = np.zeros(nS, dtype="int")
    for s in range(nS):
        best = -9999
        for a in range(nA):
            q = backup(P, value_from_policy, s, a, gamma)
            if q > best:
                best, new_policy[s] = q, a
    return new_policy


def policy_iteration(P, nS, nA, gamma=0.9, tol=10e-3):
    policy = np.zeros(nS, dtype=int)
    while True:
        V = policy_evaluation(P, nS, nA, policy, gamma, tol)
        new_policy = policy_improvement(P, nS, nA, V, policy, gamma)
        if (new_policy == policy).all():
            return V, policy
        policy = new_policy


def value_iteration(P, nS, nA, gamma=0.9, tol=1e-3):
    V = np.zeros(nS)
    for _ in range(1000):
        V, old = np.array([max(backup(P, V, s, a, gamma) for a in range(nA)) for s in range(nS)]), V
        if np.linalg.norm(V - old) < tol:
            break
    return V, policy_improvement(P, nS, nA, V, None, gamma)
