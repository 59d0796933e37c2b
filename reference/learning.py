"""Temporal-difference learning (Sutton and Barto, chapter 6).

Every update moves an estimate a fraction α towards a target. When a step is `done` the target is its
reward alone, whatever the table holds for the next state. No argument is changed.
"""

from collections.abc import Callable, Sequence
from typing import Any

from reference.types import Action, Episode, Number, QValues, Row, State, Values

Chooser = Callable[[QValues, State], Action]


def target(r: Number, future: Number, done: bool, gamma: Number) -> Number:
    return r if done else r + gamma * future


def blend(old: Number, sample: Number, alpha: Number) -> Number:
    """(1-α) old + α sample"""
    return old + alpha * (sample - old)


def td_step(old: Number, r: Number, future: Number, done: bool, alpha: Number, gamma: Number) -> Number:
    return blend(old, target(r, future, done, gamma), alpha)


def td0(V: Values, episodes: Sequence[Episode], alpha: Number, gamma: Number) -> Values:
    V = dict(V)
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] = td_step(V[s], r, V.get(s2, 0), done, alpha, gamma)
    return V


def best_next(row: Row) -> Number:
    return max(row.values(), default=0)


def sarsa_update(
    Q: QValues,
    s: State,
    a: Action,
    r: Number,
    s2: State,
    a2: Action,
    done: bool,
    alpha: Number,
    gamma: Number,
) -> Number:
    """Bootstraps from the action that is played next."""
    return td_step(Q[s][a], r, Q.get(s2, {}).get(a2, 0), done, alpha, gamma)


def q_learning_update(
    Q: QValues, s: State, a: Action, r: Number, s2: State, done: bool, alpha: Number, gamma: Number
) -> Number:
    """Bootstraps from the best next action, whichever is played."""
    return td_step(Q[s][a], r, best_next(Q.get(s2, {})), done, alpha, gamma)


def start(env: Any, Q: QValues) -> State:
    return env.reset()[0]


def act(env: Any, a: Action) -> tuple[State, Number, bool, bool]:
    """(s', r, done, over). A time limit makes an episode over but not done: s' still has a future."""
    s2, r, terminated, truncated, _ = env.step(a)
    return s2, r, terminated, terminated or truncated


def sarsa_episode(env: Any, Q: QValues, choose: Chooser, alpha: Number, gamma: Number) -> QValues:
    Q = {s: dict(row) for s, row in Q.items()}
    s, over = start(env, Q), False
    a = choose(Q, s)
    while not over:
        s2, r, done, over = act(env, a)
        a2 = choose(Q, s2)
        Q[s][a] = sarsa_update(Q, s, a, r, s2, a2, done, alpha, gamma)
        s, a = s2, a2
    return Q


def q_learning_episode(env: Any, Q: QValues, choose: Chooser, alpha: Number, gamma: Number) -> QValues:
    Q = {s: dict(row) for s, row in Q.items()}
    s, over = start(env, Q), False
    while not over:
        a = choose(Q, s)
        s2, r, done, over = act(env, a)
        Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
        s = s2
    return Q
