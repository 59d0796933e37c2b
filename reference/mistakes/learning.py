"""Mistakes in TD(0), SARSA and Q-learning."""

import math
import operator
from collections.abc import Callable
from typing import Any

from reference import estimation, learning
from reference.features import linear_q
from reference.learning import Chooser, act, best_next, blend, q_learning_update, sarsa_update, start, td_step
from reference.mistakes.maxima import next_floored
from reference.mistakes.model import Form, Mistake, in_arrays
from reference.planning import best_action
from reference.types import Action, Episode, Number, QValues, State, Values


def looking_up(
    step: str,
    future: Callable[[QValues, Action, State, Action], Number],
    ended: Callable[[bool], bool] = bool,
) -> Form:
    """An update whose next value is future(Q, a, s2, a2). It has no future if ended(done)."""

    def sarsa(
        Q: QValues, s: State, a: Action, r: Number, s2: State, a2: Action, done: bool, *rates: Number
    ) -> Number:
        done = ended(done)
        return td_step(Q[s][a], r, 0 if done else future(Q, a, s2, a2), done, *rates)

    def q_learning(Q: QValues, s: State, a: Action, r: Number, s2: State, *rest: Any) -> Number:
        return sarsa(Q, s, a, r, s2, None, *rest)

    return Form((), **{step: sarsa if step == "sarsa_update" else q_learning})


def with_rewards(episode: Episode, rewards: list[Number]) -> Episode:
    return [(s, a, r, s2, done) for (s, a, _, s2, done), r in zip(episode, rewards)]


def rewriting(change: Callable[[Episode], Episode], returns_too: bool = False) -> Form:
    """TD(0), and perhaps direct evaluation, on episodes as the student reads them."""
    return Form(
        ("td0", "direct_evaluation") if returns_too else ("td0",),
        td0=lambda V, episodes, *rates: learning.td0(V, list(map(change, episodes)), *rates),
        direct_evaluation=lambda episodes, *rest: estimation.direct_evaluation(
            list(map(change, episodes)), *rest
        ),
    )


def td0_past_terminal(V: Values, episodes: list[Episode], alpha: Number, gamma: Number) -> Values:
    V = dict(V)
    for s, _, r, s2, _ in estimation.observed_steps(episodes):
        V[s] = blend(V[s], r + gamma * V[s2], alpha)
    return V


def playing(method: str, slip: str, most_steps: float = math.inf) -> Form:
    """The episode loop of "sarsa" or "q_learning", with one slip in it."""

    def episode(env: Any, Q: QValues, choose: Chooser, alpha: Number, gamma: Number) -> QValues:
        Q = {s: dict(row) for s, row in Q.items()}
        s, over, last_reward, steps = start(env, Q), False, 0, 0
        a = best_action(Q[s]) if slip == "always greedy" else choose(Q, s)
        while not over and (steps := steps + 1) <= most_steps:
            s2, r, done, over = act(env, a)
            if slip == "late reward":
                r, last_reward = last_reward, r
            greedy = slip in ("greedy later", "always greedy") and not done
            a2 = (
                best_action(Q[s2])
                if greedy
                else choose(Q, s if slip == "same state" and method != "sarsa" else s2)
            )
            if method == "sarsa" or slip == "sarsa target":
                Q[s][a] = sarsa_update(Q, s, a, r, s2, a2, done, alpha, gamma)
            elif not (over and slip == "no last update"):
                Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
            s = s if slip == "same state" else s2
            a = a if slip == "same action" else choose(Q, s) if slip == "chooses again" else a2
        return Q

    return Form((), **{f"{method}_episode": episode})


def both_playing(slip: str) -> tuple[Form, Form]:
    return playing("sarsa", slip), playing("q_learning", slip)


def acting(flags: Callable[[bool, bool], tuple[bool, bool]]) -> Form:
    def step(env: Any, a: Action) -> tuple[State, Number, bool, bool]:
        s2, r, terminated, truncated, _ = env.step(a)
        return s2, r, *flags(terminated, truncated)

    return Form(act=step)


MISTAKES = (
    Mistake(
        "bootstraps-past-terminal",
        "The next state's value is added although the episode has ended.",
        "When done is true, how much future is left?",
        Form(target=lambda r, future, done, gamma: r + gamma * future),
        Form(td0=td0_past_terminal),
        looking_up("sarsa_update", lambda Q, a, s2, a2: Q[s2][a2], ended=lambda done: False),
        looking_up("q_learning_update", lambda Q, a, s2, a2: max(Q[s2].values()), ended=lambda done: False),
        looking_up("q_learning_update", lambda Q, a, s2, a2: best_next(Q[s2]), ended=lambda done: False),
        Form(
            td_error=lambda w, features, r, after, done, gamma: (
                r + gamma * max(linear_q(w, f) for f in after) - linear_q(w, features)
            )
        ),
        slip=True,
    ),
    Mistake(
        "future-omitted",
        "Only the immediate reward counts, although the episode goes on.",
        "What is the next state worth, and when is it right to leave that out?",
        Form(
            target=lambda r, future, done, gamma: r,
            expected_return=lambda outcomes, V, gamma: sum(p * r for p, _, r, _ in outcomes),
        ),
    ),
    Mistake(
        "done-flag-inverted",
        "The future is added when the episode has ended, and left out when it has not.",
        "Which of your two targets belongs to done being true?",
        Form(target=lambda r, future, done, gamma: r + gamma * future if done else r),
        looking_up("sarsa_update", lambda Q, a, s2, a2: Q[s2][a2], ended=operator.not_),
        looking_up("q_learning_update", lambda Q, a, s2, a2: max(Q[s2].values()), ended=operator.not_),
        Form(
            td_error=lambda w, features, r, after, done, gamma: (
                r + (gamma * max(linear_q(w, f) for f in after) if done else 0) - linear_q(w, features)
            )
        ),
    ),
    Mistake(
        "truncation-as-terminal",
        "The next value is dropped when the episode is merely cut off.",
        "If a time limit stops the episode, is the next state worth nothing?",
        acting(lambda terminated, truncated: (terminated or truncated, terminated or truncated)),
        rewriting(lambda episode: [*episode[:-1], (*episode[-1][:4], True)]),
        slip=True,
    ),
    Mistake(
        "truncation-ignored",
        "The loop goes on after the episode is truncated.",
        "Which two flags can end an episode?",
        acting(lambda terminated, truncated: (terminated, terminated)),
        slip=True,
    ),
    Mistake(
        "steps-capped",
        "The loop stops after a set number of steps, although the episode goes on.",
        "Who decides when an episode is over: your loop, or the environment?",
        *(playing(method, "", most) for method in ("sarsa", "q_learning") for most in (10, 20, 50, 100, 200)),
        slip=True,
    ),
    Mistake(
        "reward-off-by-one",
        "Each step is paired with a neighbouring step's reward.",
        "Which reward did this very action earn?",
        rewriting(lambda e: with_rewards(e, [0, *(step[2] for step in e)]), returns_too=True),
        rewriting(lambda e: with_rewards(e, [*(step[2] for step in e[1:]), 0]), returns_too=True),
        rewriting(lambda e: with_rewards(e, [e[t - 1][2] for t in range(len(e))])),
        *both_playing("late reward"),
    ),
    Mistake(
        "old-value-not-decayed",
        "Alpha times the target is added, and all of the old value is kept.",
        "If the estimate already equals the target, should it move?",
        Form(blend=lambda old, sample, alpha: old + alpha * sample),
        Form(
            td_error=lambda w, features, r, after, done, gamma: (
                r if done else r + gamma * max(linear_q(w, f) for f in after)
            )
        ),
    ),
    Mistake(
        "old-value-added-twice",
        "The whole new estimate is added to the old one.",
        "If the right side already holds the old value, should the line have = or +=?",
        Form(blend=lambda old, sample, alpha: 2 * old + alpha * (sample - old)),
        slip=True,
    ),
    Mistake(
        "old-value-lost",
        "The step replaces the estimate, where it should be added to it.",
        "With alpha = 0, what should become of the old value?",
        Form(blend=lambda old, sample, alpha: alpha * (sample - old)),
        Form(blend=lambda old, sample, alpha: alpha * sample),
    ),
    Mistake(
        "update-sign-flipped",
        "The estimate moves away from the target.",
        "When the target is above the estimate, which way should the estimate go?",
        Form(blend=lambda old, sample, alpha: old - alpha * (sample - old)),
        Form(blend=lambda old, sample, alpha: (1 - alpha) * old - alpha * sample),
        Form(weight_step=lambda weight, feature, error, alpha: weight - alpha * error * feature),
    ),
    Mistake(
        "alpha-weights-swapped",
        "Alpha weights the old value, and 1 - alpha the new sample.",
        "With alpha = 0, how much should be learned?",
        Form(blend=lambda old, sample, alpha: alpha * old + (1 - alpha) * sample),
    ),
    Mistake(
        "gamma-scales-difference",
        "Gamma also multiplies the value that is subtracted.",
        "Which of the two values lies in the future?",
        Form(
            td_step=lambda old, r, future, done, alpha, gamma: (
                old + alpha * (r + gamma * ((0 if done else future) - old))
            )
        ),
        Form(
            td_step=lambda old, r, future, done, alpha, gamma: (
                old + alpha * (r - old if done else r + gamma * (future - old))
            )
        ),
        Form(
            td_error=lambda w, features, r, after, done, gamma: (
                r + gamma * ((0 if done else max(linear_q(w, f) for f in after)) - linear_q(w, features))
            )
        ),
        Form(shaped_reward=lambda r, phi, s, s2, gamma: r + gamma * (phi[s2] - phi[s])),
    ),
    Mistake(
        "error-from-best-action",
        "The target is compared with the state's best value, not with that of the action taken.",
        "Which estimate is this step correcting?",
        Form(
            q_learning_update=lambda Q, s, a, r, s2, done, alpha, gamma: (
                learning.q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
                - alpha * (best_next(Q[s]) - Q[s][a])
            ),
            only=["q_learning_update"],
        ),
    ),
    Mistake(
        "argmax-as-value",
        "The best next action itself is used where its value belongs.",
        "Does your maximum give back a key or a value?",
        Form(best_next=lambda row: list(row).index(best_action(row)) if row else 0),
        Form(best_next=lambda row: best_action(row) if row else 0),
        Form(best_next=lambda row: max(row, default=0)),
        in_arrays(best_value=lambda row: best_action(row) if row else 0),
    ),
    Mistake(
        "max-over-same-action",
        "The next value is read for the action just taken.",
        "In the next state, which actions may the agent choose from?",
        *(
            looking_up(step, future)
            for step in ("q_learning_update", "sarsa_update")
            for future in (lambda Q, a, s2, a2: Q[s2][a], lambda Q, a, s2, a2: Q[s2].get(a, 0))
        ),
    ),
    Mistake(
        "next-max-floored-at-zero",
        "The maximum over next actions starts at 0.",
        "What is the next state worth when all of its actions are negative?",
        next_floored(0),
        slip=True,
    ),
    Mistake(
        "sarsa-uses-max",
        "SARSA has Q-learning's target: the best next action.",
        "Which next action does SARSA learn from?",
        looking_up("sarsa_update", lambda Q, a, s2, a2: best_next(Q[s2])),
    ),
    Mistake(
        "q-learning-uses-next-action",
        "Q-learning has SARSA's target: the action that is played next.",
        "Does Q-learning's target depend on what the agent goes on to do?",
        playing("q_learning", "sarsa target"),
    ),
    Mistake(
        "sarsa-resamples-action",
        "The update uses one next action, and then another is chosen and played.",
        "How many times do you ask for an action in each state?",
        playing("sarsa", "chooses again"),
    ),
    Mistake(
        "state-not-advanced",
        "The loop keeps using its first state or action.",
        "At the end of a step, what becomes the current state and action?",
        *both_playing("same state"),
        *both_playing("same action"),
    ),
    Mistake(
        "explores-first-step-only",
        "The loop plays the greedy action where choose should decide.",
        "Where does the action of each step come from?",
        *both_playing("greedy later"),
        *both_playing("always greedy"),
    ),
    Mistake(
        "env-not-reset",
        "The episode starts without resetting the environment.",
        "What tells you the first state?",
        Form(start=lambda env, Q: next(s for s in Q if Q[s])),
        slip=True,
    ),
    Mistake(
        "terminal-update-skipped",
        "The step that ends the episode gets no update.",
        "If the only reward comes at the end, how would it ever be learned?",
        Form(
            td_step=lambda old, r, future, done, *rates: (
                old if done else learning.td_step(old, r, future, done, *rates)
            )
        ),
        playing("q_learning", "no last update"),
        rewriting(lambda episode: episode[:-1]),
        Form(
            td_error=lambda w, features, r, after, done, gamma: (
                0 if done else r + gamma * max(linear_q(w, f) for f in after) - linear_q(w, features)
            )
        ),
        slip=True,
    ),
)
