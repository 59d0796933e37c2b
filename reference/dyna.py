"""Tabular Dyna-Q (Sutton and Barto, section 8.2), with the conventions of `control`."""

from typing import Any

from reference.chance import Chance
from reference.control import behave, each_episode
from reference.learning import act, q_learning_update, start
from reference.types import Action, Number, QValues, State, Transition

Memory = dict[tuple[State, Action], tuple[Number, State, bool]]  # What followed each pair: (r, s2, done).


def kept_model(model: Memory) -> Memory:
    """What was learned of the world stays true in the next episode."""
    return model


def remember(model: Memory, step: Transition, over: bool) -> None:
    """A time limit is no part of the world, so the model keeps `done` and not `over`."""
    s, a, r, s2, done = step
    model[s, a] = r, s2, done


def recalled(model: Memory, latest: Transition, chance: Chance) -> Transition:
    """A step from any pair seen so far, not only the latest."""
    s, a = chance.unseen(list(model))
    return s, a, *model[s, a]


def plan(
    Q: QValues, model: Memory, latest: Transition, n: int, alpha: Number, gamma: Number, chance: Chance
) -> None:
    for _ in range(n):
        s, a, r, s2, done = recalled(model, latest, chance)
        Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)


def dyna_step(
    Q: QValues,
    model: Memory,
    step: Transition,
    over: bool,
    n: int,
    alpha: Number,
    gamma: Number,
    chance: Chance,
) -> None:
    s, a, r, s2, done = step
    Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
    remember(model, step, over)
    plan(Q, model, step, n, alpha, gamma, chance)


def dyna_q(
    env: Any,
    Q: QValues,
    episodes: int,
    planning_steps: int,
    alpha: Number,
    gamma: Number,
    epsilon: Number,
    chance: Chance,
) -> QValues:
    """The environment is deterministic."""
    model: Memory = {}
    for rate in each_episode(Q, episodes, epsilon):
        model = kept_model(model)
        s, over = start(env, Q), False
        while not over:
            a = behave(Q, s, rate, chance)
            s2, r, done, over = act(env, a)
            dyna_step(Q, model, (s, a, r, s2, done), over, planning_steps, alpha, gamma, chance)
            s = s2
    return Q
