"""Q-learning by an agent that is stepped from outside, and is never told that an episode has ended.

It remembers its last state and action between calls, and its ε shrinks by a factor after every update.
"""

from typing import Any

from reference.chance import Chance
from reference.control import behave
from reference.dyna import Memory, plan
from reference.learning import q_learning_update
from reference.types import Action, Number, QValues, State, Transition


def opening_action(Q: QValues, s: State, epsilon: Number, chance: Chance) -> Action:
    return behave(Q, s, epsilon, chance)


def noted_at_start(action: Action, earlier: Action) -> Action:
    """The action that the episode's first update is credited to."""
    return action


def noted_after_step(now: tuple[State, Action], earlier: tuple[State, Action]) -> tuple[State, Action]:
    return now


def after_update(epsilon: Number, decay: Number) -> Number:
    return epsilon * decay


def after_looks(epsilon: Number, decay: Number, looks: int) -> Number:
    """Being shown a state, with no update, leaves ε as it is."""
    return epsilon


def learn_and_choose(
    Q: QValues, step: Transition, alpha: Number, gamma: Number, epsilon: Number, chance: Chance
) -> Action:
    s, a, r, s2, _ = step
    Q[s][a] = q_learning_update(Q, s, a, r, s2, False, alpha, gamma)
    return behave(Q, s2, epsilon, chance)


def stepped_q_learning(
    env: Any,
    Q: QValues,
    episodes: int,
    alpha: Number,
    gamma: Number,
    epsilon: Number,
    decay: Number,
    looks: int,
    chance: Chance,
) -> QValues:
    """It is first shown a state `looks` times."""
    epsilon, a = after_looks(epsilon, decay, looks), 0
    for _ in range(episodes):
        s, over = env.reset()[0], False
        played = opening_action(Q, s, epsilon, chance)
        a = noted_at_start(played, a)
        while not over:
            s2, r, _, over, _ = env.step(played)
            played = learn_and_choose(Q, (s, a, r, s2, False), alpha, gamma, epsilon, chance)
            s, a = noted_after_step((s2, played), (s, a))
            epsilon = after_update(epsilon, decay)
    return Q


def stepped_dyna(
    env: Any, Q: QValues, planning_steps: int, alpha: Number, gamma: Number, chance: Chance
) -> QValues:
    """One episode of random actions, with planning after each."""
    model: Memory = {}
    s, over = env.reset()[0], False
    while not over:
        a = behave(Q, s, 1.0, chance)
        s2, r, _, over, _ = env.step(a)
        step = s, a, r, s2, False
        Q[s][a] += alpha * (r + gamma * max(Q[s2].values()) - Q[s][a])
        model[s, a] = r, s2, False
        plan(Q, model, step, planning_steps, alpha, gamma, chance)
        s = s2
    return Q
