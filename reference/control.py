"""Whole learning loops, as in the boxes of Sutton and Barto's chapters 5, 6 and 12.

Each changes the table that it is given, and returns it. Each acts ε-greedily on the table as it then stands.
Either flag ends an episode, and only `terminated` drops the future term.
"""

from collections.abc import Iterable
from typing import Any

from reference.chance import Chance, epsilon_greedy_action
from reference.estimation import mean, visit_returns
from reference.learning import act, q_learning_update, sarsa_update, start
from reference.multistep import Traces, credited, eligible, fresh_traces, td_delta, traces_after
from reference.targets import expected_sarsa_update
from reference.types import Action, Episode, Number, QValues, State, Transition


def each_episode(Q: QValues, episodes: int, epsilon: Number) -> Iterable[Number]:
    """The ε of each episode. It is constant."""
    return [epsilon] * episodes


def behave(Q: QValues, s: State, epsilon: Number, chance: Chance) -> Action:
    return epsilon_greedy_action(Q[s], epsilon, chance)


def q_learning(
    env: Any, Q: QValues, episodes: int, alpha: Number, gamma: Number, epsilon: Number, chance: Chance
) -> QValues:
    """Section 6.5"""
    for rate in each_episode(Q, episodes, epsilon):
        s, over = start(env, Q), False
        while not over:
            a = behave(Q, s, rate, chance)
            s2, r, done, over = act(env, a)
            Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
            s = s2
    return Q


def next_action(Q: QValues, s2: State, done: bool, epsilon: Number, chance: Chance) -> Action:
    """What SARSA bootstraps from. After a truncation it is chosen but never played."""
    return None if done else behave(Q, s2, epsilon, chance)


def carried_over(Q: QValues, s2: State, a2: Action, over: bool, epsilon: Number, chance: Chance) -> Action:
    """SARSA plays the very action that it bootstrapped from."""
    return a2


def sarsa(
    env: Any, Q: QValues, episodes: int, alpha: Number, gamma: Number, epsilon: Number, chance: Chance
) -> QValues:
    """Section 6.4"""
    for rate in each_episode(Q, episodes, epsilon):
        s, over = start(env, Q), False
        a = behave(Q, s, rate, chance)
        while not over:
            s2, r, done, over = act(env, a)
            a2 = next_action(Q, s2, done, rate, chance)
            Q[s][a] = sarsa_update(Q, s, a, r, s2, a2, done, alpha, gamma)
            s, a = s2, carried_over(Q, s2, a2, over, rate, chance)
    return Q


def expected_sarsa(
    env: Any, Q: QValues, episodes: int, alpha: Number, gamma: Number, epsilon: Number, chance: Chance
) -> QValues:
    """Section 6.6"""
    for rate in each_episode(Q, episodes, epsilon):
        s, over = start(env, Q), False
        while not over:
            a = behave(Q, s, rate, chance)
            s2, r, done, over = act(env, a)
            Q[s][a] = expected_sarsa_update(Q, s, a, r, s2, done, alpha, gamma, rate)
            s = s2
    return Q


def pair_delta(
    Q: QValues, s: State, a: Action, r: Number, s2: State, a2: Action, done: bool, gamma: Number
) -> Number:
    """δ = r + γ Q(s',a') - Q(s,a)"""
    return td_delta(Q[s][a], r, Q[s2].get(a2, 0), done, gamma)


def sarsa_lambda(
    env: Any,
    Q: QValues,
    episodes: int,
    lam: Number,
    alpha: Number,
    gamma: Number,
    epsilon: Number,
    chance: Chance,
) -> QValues:
    """Section 12.7, with accumulating traces."""
    z: Traces = {}
    for rate in each_episode(Q, episodes, epsilon):
        z = fresh_traces(z)
        s, over = start(env, Q), False
        a = behave(Q, s, rate, chance)
        while not over:
            s2, r, done, over = act(env, a)
            a2 = next_action(Q, s2, done, rate, chance)
            delta = pair_delta(Q, s, a, r, s2, a2, done, gamma)
            z = traces_after(z, (s, a), lam, gamma)
            for (state, action), trace in eligible(z, (s, a)).items():
                Q[state][action] = credited(Q[state][action], trace, delta, alpha)
            s, a = s2, carried_over(Q, s2, a2, over, rate, chance)
    return Q


def play_episode(env: Any, Q: QValues, epsilon: Number, chance: Chance) -> Episode:
    episode: list[Transition] = []
    s, over = start(env, Q), False
    while not over:
        a = behave(Q, s, epsilon, chance)
        s2, r, done, over = act(env, a)
        episode.append((s, a, r, s2, done))
        s = s2
    return episode


def pair_returns(episode: Episode, gamma: Number) -> Iterable[tuple[tuple[State, Action], Number]]:
    """The return after the first visit to each pair."""
    return visit_returns([((s, a), a, r, s2, done) for s, a, r, s2, done in episode], gamma, True)


def mc_control(
    env: Any, Q: QValues, episodes: int, gamma: Number, epsilon: Number, chance: Chance
) -> QValues:
    """On-policy first-visit Monte Carlo control, section 5.4"""
    returns: dict[tuple[State, Action], list[Number]] = {}
    for rate in each_episode(Q, episodes, epsilon):
        for (s, a), G in pair_returns(play_episode(env, Q, rate, chance), gamma):
            returns.setdefault((s, a), []).append(G)
            Q[s][a] = mean(returns[s, a])
    return Q
