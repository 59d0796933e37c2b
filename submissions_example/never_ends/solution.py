"""A loop whose index never moves. It costs only its own function."""


def linear_q(w, features):
    names, total, i = list(features), 0, 0
    while i < len(names):
        total += w[names[i]] * features[names[i]]
    return total


def epsilon_greedy_probs(q, epsilon):
    greedy = max(q, key=q.get)
    return {a: epsilon / len(q) + (1 - epsilon) * (a == greedy) for a in q}
