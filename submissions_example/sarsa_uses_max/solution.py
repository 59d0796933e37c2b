"""SARSA with Q-learning's target."""


def q_learning_update(Q, s, a, r, s2, done, alpha, gamma):
    future = 0 if done else max(Q[s2].values())
    return (1 - alpha) * Q[s][a] + alpha * (r + gamma * future)


def sarsa_update(Q, s, a, r, s2, a2, done, alpha, gamma):
    future = 0 if done else max(Q[s2].values())
    return (1 - alpha) * Q[s][a] + alpha * (r + gamma * future)
