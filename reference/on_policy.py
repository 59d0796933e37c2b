"""Predicting a policy's values from episodes that are played in an environment (chapters 5 and 6)."""

from typing import Any

from reference.chance import Chance
from reference.estimation import mean
from reference.lake import learned_returns, policy_step
from reference.learning import start, td_step
from reference.types import Number, Policy, State, Transition, Values


def td_prediction(
    env: Any, V: Values, policy: Policy, episodes: int, alpha: Number, gamma: Number, chance: Chance
) -> Values:
    """TD(0), section 6.1"""
    for _ in range(episodes):
        s, over = start(env, {}), False
        while not over:
            (_, _, r, s2, done), over = policy_step(env, s, policy, chance)
            V[s] = td_step(V[s], r, V[s2], done, alpha, gamma)
            s = s2
    return V


def mc_prediction(
    env: Any, V: Values, policy: Policy, episodes: int, gamma: Number, chance: Chance
) -> Values:
    """The mean of the returns after first visits, section 5.1"""
    returns: dict[State, list[Number]] = {}
    for number in range(episodes):
        episode: list[Transition] = []
        s, over = start(env, {}), False
        while not over:
            step, over = policy_step(env, s, policy, chance)
            episode.append(step)
            s = step[3]
        for s, G in learned_returns(episode, number, gamma):
            returns.setdefault(s, []).append(G)
            V[s] = mean(returns[s])
    return V
