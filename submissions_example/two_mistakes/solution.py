"""A fixed step size, and a future after the episode's end."""


def td0(V, episodes, alpha, gamma):
    for episode in episodes:
        for s, _a, r, s2, _done in episode:
            V[s] += 0.5 * (r + gamma * V[s2] - V[s])
    return V
