"""Double Q-learning (Sutton and Barto, section 6.7), with the conventions of `control`."""

from typing import Any

from reference.chance import Chance
from reference.control import behave, each_episode
from reference.learning import act, start
from reference.planning import best_actions
from reference.targets import double_q_update
from reference.types import Number, QValues, Row, State, Transition


def summed(Q1: QValues, Q2: QValues, s: State) -> Row:
    return {a: Q1[s][a] + Q2[s][a] for a in Q1[s]}


def coin_toss(Q1: QValues, Q2: QValues, chance: Chance) -> tuple[QValues, QValues]:
    """The table to update, and the other one."""
    return chance.unseen([(Q1, Q2), (Q2, Q1)])


def tie_broken(Q: QValues, other: QValues, s2: State, chance: Chance) -> QValues:
    """Q with any best action of s2 listed first, so that it is picked. Only its value in `other` matters."""
    by_value = {other[s2][a]: a for a in best_actions(Q[s2])}
    first = chance.unseen(list(by_value.values()))
    return Q | {s2: {first: Q[s2][first]} | Q[s2]}


def double_q_step(
    Q1: QValues, Q2: QValues, step: Transition, alpha: Number, gamma: Number, chance: Chance
) -> None:
    s, a, r, s2, done = step
    learner, other = coin_toss(Q1, Q2, chance)
    picking = learner if done else tie_broken(learner, other, s2, chance)
    learner[s][a] = double_q_update(picking, other, s, a, r, s2, done, alpha, gamma)


def double_q_learning(
    env: Any,
    tables: tuple[QValues, QValues],
    episodes: int,
    alpha: Number,
    gamma: Number,
    epsilon: Number,
    chance: Chance,
) -> tuple[QValues, QValues]:
    Q1, Q2 = tables
    for rate in each_episode(Q1, episodes, epsilon):
        s, over = start(env, Q1), False
        while not over:
            a = behave({s: summed(Q1, Q2, s)}, s, rate, chance)
            s2, r, done, over = act(env, a)
            double_q_step(Q1, Q2, (s, a, r, s2, done), alpha, gamma, chance)
            s = s2
    return Q1, Q2
