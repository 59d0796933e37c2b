"""A right solution to every function of `coding`."""

import math


def q_value(P, V, s, a, gamma):
    total = 0.0
    for p, s2, r, _done in P[s][a]:
        total += p * (r + gamma * V[s2])
    return total


def bellman_sweep(P, V, gamma):
    return {s: max([q_value(P, V, s, a, gamma) for a in P[s]]) if P[s] else 0.0 for s in P}


def value_iteration(P, gamma, tol):
    V = dict.fromkeys(P, 0.0)
    while True:
        V, old = bellman_sweep(P, V, gamma), V
        if max([abs(V[s] - old[s]) for s in P]) <= tol:
            return V


def greedy_policy(P, V, gamma):
    return {s: max(P[s], key=lambda a: q_value(P, V, s, a, gamma)) for s in P if P[s]}


def policy_evaluation(P, policy, gamma, tol):
    V = dict.fromkeys(P, 0.0)
    while True:
        change = 0.0
        for s in P:
            if P[s]:
                new = q_value(P, V, s, policy[s], gamma)
                change = max(change, abs(new - V[s]))
                V[s] = new
        if change <= tol:
            return V


def policy_iteration(P, gamma, tol):
    policy = {s: next(iter(P[s])) for s in P if P[s]}
    while True:
        V = policy_evaluation(P, policy, gamma, tol)
        stable = True
        for s, best in greedy_policy(P, V, gamma).items():
            # Only a strictly better action replaces the current one, so that ties cannot cycle.
            if q_value(P, V, s, best, gamma) > q_value(P, V, s, policy[s], gamma):
                policy[s] = best
                stable = False
        if stable:
            return V, policy


def q_iteration(P, gamma, k):
    Q = {s: dict.fromkeys(P[s], 0.0) for s in P}
    for _ in range(k):
        V = {s: max(Q[s].values(), default=0.0) for s in P}
        Q = {s: {a: q_value(P, V, s, a, gamma) for a in P[s]} for s in P}
    return Q


def shape_rewards(P, phi, gamma):
    return {
        s: {a: [(p, s2, r + gamma * phi[s2] - phi[s], done) for p, s2, r, done in P[s][a]] for a in P[s]}
        for s in P
    }


def estimate_model(episodes):
    rewards = {}
    for episode in episodes:
        for s, a, r, s2, done in episode:
            rewards.setdefault((s, a), {}).setdefault((s2, done), []).append(r)
    P = {}
    for (s, a), seen in rewards.items():
        tries = sum(len(rs) for rs in seen.values())
        outcomes = [(len(rs) / tries, s2, sum(rs) / len(rs), done) for (s2, done), rs in seen.items()]
        P.setdefault(s, {})[a] = outcomes
    return P


def direct_evaluation(episodes, gamma, first_visit):
    returns = {}
    for episode in episodes:
        states = [step[0] for step in episode]
        G = 0.0
        for t in range(len(episode) - 1, -1, -1):
            G = episode[t][2] + gamma * G
            if not first_visit or states[t] not in states[:t]:
                returns.setdefault(states[t], []).append(G)
    return {s: sum(samples) / len(samples) for s, samples in returns.items()}


def td0(V, episodes, alpha, gamma):
    for episode in episodes:
        for s, _a, r, s2, done in episode:
            target = r if done else r + gamma * V[s2]
            V[s] += alpha * (target - V[s])
    return V


def sarsa_update(Q, s, a, r, s2, a2, done, alpha, gamma):
    target = r if done else r + gamma * Q[s2][a2]
    return (1 - alpha) * Q[s][a] + alpha * target


def q_learning_update(Q, s, a, r, s2, done, alpha, gamma):
    target = r if done else r + gamma * max(Q[s2].values())
    return Q[s][a] + alpha * (target - Q[s][a])


def sarsa_episode(env, Q, choose, alpha, gamma):
    s, _ = env.reset()
    a = choose(Q, s)
    while True:
        s2, r, terminated, truncated, _ = env.step(a)
        a2 = None if terminated else choose(Q, s2)
        Q[s][a] = sarsa_update(Q, s, a, r, s2, a2, terminated, alpha, gamma)
        if terminated or truncated:
            return Q
        s, a = s2, a2


def q_learning_episode(env, Q, choose, alpha, gamma):
    s, _ = env.reset()
    while True:
        a = choose(Q, s)
        s2, r, terminated, truncated, _ = env.step(a)
        Q[s][a] = q_learning_update(Q, s, a, r, s2, terminated, alpha, gamma)
        if terminated or truncated:
            return Q
        s = s2


def epsilon_greedy_probs(q, epsilon):
    probs = dict.fromkeys(q, epsilon / len(q))
    probs[max(q, key=q.get)] += 1 - epsilon
    return probs


def softmax_probs(q, temperature):
    best = max(q.values())
    weights = {a: math.exp((value - best) / temperature) for a, value in q.items()}
    total = sum(weights.values())
    return {a: weight / total for a, weight in weights.items()}


def linear_q(w, features):
    return sum(w[name] * value for name, value in features.items())


def linear_q_update(w, features, r, next_features, done, alpha, gamma):
    target = r if done else r + gamma * max(linear_q(w, f) for f in next_features)
    error = target - linear_q(w, features)
    return {name: w[name] + alpha * error * features.get(name, 0.0) for name in w}
