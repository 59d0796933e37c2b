"""The signatures with arrays R and T, and a linear solve."""

import numpy as np


def bellman_backup(state, action, R, T, gamma, V):
    return R[state, action] + gamma * T[state, action] @ V


def policy_evaluation(policy, R, T, gamma, tol=1e-3):
    states = np.arange(len(R))
    return np.linalg.solve(np.eye(len(R)) - gamma * T[states, policy], R[states, policy])


def policy_improvement(policy, R, T, V_policy, gamma):
    return (R + gamma * T @ V_policy).argmax(axis=1)


def policy_iteration(R, T, gamma, tol=1e-3):
    policy = np.random.randint(R.shape[1], size=len(R))
    while True:
        V = policy_evaluation(policy, R, T, gamma)
        policy, old = policy_improvement(policy, R, T, V, gamma), policy
        if np.array_equal(policy, old):
            return V, policy


def value_iteration(R, T, gamma, tol=1e-3):
    V = np.zeros(len(R))
    while True:
        Q = R + gamma * T @ V
        if np.abs(Q.max(axis=1) - V).max() <= tol:
            return Q.max(axis=1), Q.argmax(axis=1)
        V = Q.max(axis=1)
