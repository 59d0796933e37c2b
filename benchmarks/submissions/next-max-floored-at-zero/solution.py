"""Q-learning never lets the best next value fall below zero."""


def bellman_sweep(P, V, gamma):
    new = {}
    for s, actions in P.items():
        values = [sum(p * (r + gamma * V[s2]) for p, s2, r, _ in actions[a]) for a in actions]
        new[s] = max(values) if values else 0.0
    return new


def value_iteration(P, gamma, tol):
    V = dict.fromkeys(P, 0.0)
    change = float("inf")
    while change > tol:
        new = bellman_sweep(P, V, gamma)
        change = max(abs(new[s] - V[s]) for s in P)
        V = new
    return V


def td0(V, episodes, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            future = 0.0 if done else V[s2]
            V[s] = (1 - alpha) * V[s] + alpha * (r + gamma * future)
    return V


def q_learning_update(Q, s, a, r, s2, done, alpha, gamma):
    future = 0.0 if done else max(0.0, *Q[s2].values())
    return (1 - alpha) * Q[s][a] + alpha * (r + gamma * future)


def dot(w, features):
    return sum(w[name] * value for name, value in features.items())


def linear_q_update(w, features, r, next_features, done, alpha, gamma):
    future = 0.0 if done else max(dot(w, each) for each in next_features)
    difference = r + gamma * future - dot(w, features)
    return {name: w[name] + alpha * difference * features.get(name, 0.0) for name in w}
