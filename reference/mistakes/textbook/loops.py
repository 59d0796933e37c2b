"""Mistakes in the order and the bookkeeping of a learning loop."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

from reference import control, learning
from reference.chance import Chance
from reference.control import (
    behave,
    carried_over,
    each_episode,
    expected_sarsa,
    mc_control,
    next_action,
    pair_delta,
    pair_returns,
    play_episode,
    q_learning,
    sarsa,
    sarsa_lambda,
)
from reference.double_learning import double_q_learning
from reference.dyna import Memory, dyna_q, dyna_step
from reference.estimation import counts_as_visit, discounted_return, mean
from reference.learning import act, best_next, blend, q_learning_update, sarsa_update, start, td_step
from reference.mistakes.model import Form, Mistake
from reference.mistakes.textbook.declaring import replacing, slip, wrong_idea
from reference.multistep import Traces, credited, td_delta, traces_after
from reference.planning import best_actions
from reference.targets import double_q_update, expected_sarsa_update
from reference.types import Action, Episode, Number, QValues, State, Transition

LoopDefinition = Callable[..., Any]
LOOPS: list[LoopDefinition] = [
    q_learning,
    sarsa,
    expected_sarsa,
    sarsa_lambda,
    mc_control,
    double_q_learning,
    dyna_q,
]
ONLINE = [loop for loop in LOOPS if loop is not mc_control]


def drawn_and_dropped(Q: QValues, s2: State, done: bool, epsilon: Number, chance: Chance) -> Action:
    if done:
        return None
    return chance.unseen(list(Q[s2]) if epsilon else best_actions(Q[s2]))


def drawn_again(Q: QValues, s2: State, a2: Action, over: bool, epsilon: Number, chance: Chance) -> Action:
    return None if over else behave(Q, s2, epsilon, chance)


def chosen_even_when_done(Q: QValues, s2: State, done: bool, epsilon: Number, chance: Chance) -> Action:
    return behave(Q, s2, epsilon, chance)


def sarsa_past_the_end(
    Q: QValues, s: State, a: Action, r: Number, s2: State, a2: Action, done: bool, *rates: Number
) -> Number:
    return td_step(Q[s][a], r, Q[s2][a2], False, *rates)


def sampling_the_target(loop: LoopDefinition) -> tuple[Form, Form]:
    """The loop is SARSA's, with its next action played or not."""

    def as_sarsa(*arguments: Any) -> QValues:
        return sarsa(*arguments)

    redrawn: dict[LoopDefinition, LoopDefinition] = {
        loop: as_sarsa,
        next_action: drawn_and_dropped,
        carried_over: drawn_again,
    }
    return replacing(loop, as_sarsa), Form.replacing(redrawn, only=[loop])


def choosing_early(loop: LoopDefinition) -> Form:
    """Q-learning or Expected SARSA, with the next action chosen before the update."""
    expects = loop is expected_sarsa

    def learn(env: Any, Q: QValues, episodes: int, *rest: Any) -> QValues:
        alpha, gamma, epsilon, chance = rest
        for rate in each_episode(Q, episodes, epsilon):
            s, over = start(env, Q), False
            a = behave(Q, s, rate, chance)
            while not over:
                s2, r, done, over = act(env, a)
                a2 = None if over else behave(Q, s2, rate, chance)
                if expects:
                    Q[s][a] = expected_sarsa_update(Q, s, a, r, s2, done, alpha, gamma, rate)
                else:
                    Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
                s, a = s2, a2
        return Q

    return replacing(loop, learn)


def staying(env: Any, Q: QValues, rates: Iterable[Number], chance: Chance) -> Iterator[Transition]:
    """The steps of a loop that takes every state for its episode's first."""
    for rate in rates:
        s, over = start(env, Q), False
        while not over:
            a = behave(Q, s, rate, chance)
            s2, r, done, over = act(env, a)
            yield s, a, r, s2, done


def stuck_in_first_state(loop: LoopDefinition) -> Form:
    """Q-learning, Expected SARSA or Dyna-Q."""
    expects = loop is expected_sarsa

    def learn(env: Any, Q: QValues, episodes: int, *rest: Any) -> QValues:
        *planning_steps, alpha, gamma, epsilon, chance = rest
        model: Memory = {}
        for s, a, r, s2, done in staying(env, Q, each_episode(Q, episodes, epsilon), chance):
            if planning_steps:
                dyna_step(Q, model, (s, a, r, s2, done), done, planning_steps[0], alpha, gamma, chance)
            elif expects:
                Q[s][a] = expected_sarsa_update(Q, s, a, r, s2, done, alpha, gamma, epsilon)
            else:
                Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
        return Q

    return replacing(loop, learn)


def playing_in_first_state(env: Any, Q: QValues, epsilon: Number, chance: Chance) -> Episode:
    return list(staying(env, Q, [epsilon], chance))


def sarsa_keeping(state: bool) -> Form:
    """SARSA that advances only one of its state and its action."""

    def learn(env: Any, Q: QValues, episodes: int, *rest: Any) -> QValues:
        alpha, gamma, epsilon, chance = rest
        for rate in each_episode(Q, episodes, epsilon):
            s, over = start(env, Q), False
            a = behave(Q, s, rate, chance)
            while not over:
                s2, r, done, over = act(env, a)
                choose = next_action if state else drawn_and_dropped
                a2 = choose(Q, s2, done, rate, chance)
                Q[s][a] = sarsa_update(Q, s, a, r, s2, a2, done, alpha, gamma)
                s, a = (s, a2) if state else (s2, a)
        return Q

    return replacing(sarsa, learn)


def forgetting(Q: QValues, episodes: int, epsilon: Number) -> Iterator[Number]:
    for rate in control.each_episode(Q, episodes, epsilon):
        for row in Q.values():
            row.update(dict.fromkeys(row, 0))
        yield rate


def sharing_one_row(Q: QValues, episodes: int, epsilon: Number) -> Iterable[Number]:
    Q.update(dict.fromkeys(Q, next(iter(Q.values()))))
    return control.each_episode(Q, episodes, epsilon)


def starting_at_one(Q: QValues, episodes: int, epsilon: Number) -> Iterable[Number]:
    for row in Q.values():
        row.update(dict.fromkeys(row, 1))
    return control.each_episode(Q, episodes, epsilon)


def running(count: Callable[[int], int]) -> Form:
    return replacing(
        each_episode, lambda Q, episodes, epsilon: control.each_episode(Q, count(episodes), epsilon)
    )


def first_visits_to_states(episode: Episode, gamma: Number) -> Iterator[tuple[tuple[State, Action], Number]]:
    for t, (s, a, *_) in enumerate(episode):
        if counts_as_visit(episode, t, True):
            yield (s, a), discounted_return(episode, t, gamma)


def learning_at_the_end(random_ties: bool) -> Form:
    """Until then every action ties. The tie-break is spelt out, or any choices at all would fit."""

    def learn(env: Any, Q: QValues, episodes: int, *rest: Any) -> QValues:
        gamma, epsilon, chance = rest
        first_best = {s: {a: -i for i, a in enumerate(row)} for s, row in Q.items()}
        returns: dict[tuple[State, Action], list[Number]] = {}
        for rate in each_episode(Q, episodes, 1 if random_ties else epsilon):
            for pair, G in pair_returns(play_episode(env, first_best, rate, chance), gamma):
                returns.setdefault(pair, []).append(G)
        for (s, a), samples in returns.items():
            Q[s][a] = mean(samples)
        return Q

    return replacing(mc_control, learn)


def dividing_by(by_visits: bool, running: bool) -> Form:
    """Monte Carlo control whose means are over all visits to the pair, or all episodes."""

    def learn(env: Any, Q: QValues, episodes: int, *rest: Any) -> QValues:
        gamma, epsilon, chance = rest
        visits: Counter[tuple[State, Action]] = Counter()
        totals: Counter[tuple[State, Action]] = Counter()
        for number, rate in enumerate(each_episode(Q, episodes, epsilon), 1):
            episode = play_episode(env, Q, rate, chance)
            visits.update(step[:2] for step in episode)
            for (s, a), G in pair_returns(episode, gamma):
                totals[s, a] += G
                n = visits[s, a] if by_visits else number
                Q[s][a] = Q[s][a] + (G - Q[s][a]) / n if running else totals[s, a] / n
        return Q

    return replacing(mc_control, learn)


def without_last_step(episode: Episode, gamma: Number) -> Iterable[tuple[tuple[State, Action], Number]]:
    return control.pair_returns(episode[:-1], gamma)


def reset_once(env: Any, Q: QValues) -> State:
    if not hasattr(env, "first_state"):
        env.first_state = env.reset()[0]
    return env.first_state


def on_policy(loop: LoopDefinition, fault: str) -> Form:
    """SARSA(λ) with one fault, or SARSA as its case of λ = 0."""

    def learn(env: Any, Q: QValues, episodes: int, *rest: Any) -> QValues:
        *trace_decay, alpha, gamma, epsilon, chance = rest
        lam = trace_decay[0] if trace_decay else 0
        for rate in each_episode(Q, episodes, epsilon):
            z: Traces = {}
            s, over = start(env, Q), False
            a = behave(Q, s, rate, chance)
            while not over:
                s2, r, done, over = act(env, a)
                a2 = next_action(Q, s if fault == "chooses in old state" else s2, done, rate, chance)
                delta, explored = pair_delta(Q, s, a, r, s2, a2, done, gamma), a2 not in best_actions(Q[s2])
                aim = Q[s][a] + delta
                if fault == "clears other actions":
                    z = {pair: trace for pair, trace in z.items() if pair[0] != s or pair[1] == a}
                z = traces_after(z, (s, None if fault == "by state" else a), lam, gamma)
                for (state, marked), trace in z.items():
                    for action in Q[state] if fault == "by state" else [marked]:
                        error = aim - Q[state][action] if fault == "own error" else delta
                        Q[state][action] = credited(Q[state][action], trace, error, alpha)
                cuts = {"cuts": explored, "cuts late": a2 not in best_actions(Q[s2])}.get(fault)
                s, a, z = s if fault == "same state" else s2, a2, {} if cuts else z
        return Q

    return replacing(loop, learn)


def fading_mean(samples: list[Number]) -> Number:
    estimate = 0.0
    for sample in samples:
        estimate += 0.1 * (sample - estimate)
    return estimate


MISTAKES: tuple[Mistake, ...] = (
    wrong_idea(
        "expectation-is-sampled",
        "Expected SARSA has SARSA's target: one next action.",
        "Which next actions does the expectation cover?",
        *sampling_the_target(expected_sarsa),
    ),
    slip(
        "chooses-before-update",
        "The next action is chosen before the update, so it can miss what was just learned.",
        "If a step leads back to the same state, which values should the next choice see?",
        choosing_early(q_learning),
    ),
    wrong_idea(
        "table-reset-each-episode",
        "Q starts from 0 again in every episode.",
        "What is the agent meant to take from one episode into the next?",
        replacing(each_episode, forgetting, only=[q_learning, sarsa, expected_sarsa, sarsa_lambda, dyna_q]),
    ),
    slip(
        "rows-shared",
        "All states share one row, so an update to one changes every other.",
        "How many lists does [[0] * actions] * states make? And dict.fromkeys(states, row)?",
        replacing(each_episode, sharing_one_row),
    ),
    slip(
        "table-starts-at-one",
        "Q starts at 1.",
        "What should an action be worth before it has been tried?",
        replacing(each_episode, starting_at_one),
    ),
    slip(
        "run-length-wrong",
        "The loop does not run as many times as it was asked to.",
        "How many numbers does your range hold? Is any step taken outside that loop?",
        running(lambda episodes: episodes - 1),
        running(lambda episodes: episodes + 1),
    ),
    slip(
        "returns-after-first-episode",
        "Only one episode is played.",
        "Is your return inside the loop? Is the flag that ends an episode cleared for the next one?",
        running(lambda episodes: min(episodes, 1)),
    ),
    wrong_idea(
        "traces-by-state",
        "A visit marks every action of its state, not the one that was played.",
        "Which entries of Q had a part in this error?",
        on_policy(sarsa_lambda, "by state"),
    ),
    wrong_idea(
        "learns-only-at-the-end",
        "Q is filled in after the last episode, so the agent never acts on what it has learned.",
        "When should an episode's returns begin to change the policy?",
        learning_at_the_end(random_ties=False),
        learning_at_the_end(random_ties=True),
    ),
    wrong_idea(
        "traces-cut-on-exploring",
        "The traces are cleared after an action that is not greedy, as in Watkins's Q(lambda).",
        "SARSA learns about the policy that it plays. Is exploring part of that policy?",
        on_policy(sarsa_lambda, "cuts"),
        on_policy(sarsa_lambda, "cuts late"),
    ),
    slip(
        "other-actions-traces-cleared",
        "A visit clears the traces of its state's other actions.",
        "With accumulating traces, what is the only thing that lowers a trace?",
        on_policy(sarsa_lambda, "clears other actions"),
    ),
    wrong_idea(
        "sarsa-takes-expectation",
        "SARSA has Expected SARSA's target: a mean over the next actions.",
        "Which next action does SARSA learn from?",
        replacing(sarsa, lambda *arguments: expected_sarsa(*arguments)),
        replacing(sarsa, choosing_early(expected_sarsa).replacements[expected_sarsa]),
    ),
    slip(
        "alpha-and-gamma-swapped",
        "Alpha is used as the discount, and gamma as the step size.",
        "Does every call pass them in the order that the function takes them?",
        replacing(
            td_step,
            lambda old, r, future, done, alpha, gamma: learning.td_step(old, r, future, done, gamma, alpha),
            only=[
                *(loop for loop in ONLINE if loop is not sarsa_lambda),
                expected_sarsa_update,
                double_q_update,
            ],
        ),
    ),
)

MORE_FORMS = {
    "next-action-from-current-state": tuple(
        on_policy(loop, "chooses in old state") for loop in (sarsa, sarsa_lambda)
    ),
    "sarsa-resamples-action": (Form.replacing({next_action: drawn_and_dropped, carried_over: drawn_again}),),
    "sarsa-uses-max": (
        replacing(
            pair_delta,
            lambda Q, s, a, r, s2, a2, done, gamma: td_delta(Q[s][a], r, best_next(Q[s2]), done, gamma),
        ),
        replacing(sarsa, lambda *arguments: q_learning(*arguments)),
    ),
    "q-learning-uses-next-action": sampling_the_target(q_learning),
    "bootstraps-past-terminal": (
        Form.replacing({next_action: chosen_even_when_done, sarsa_update: sarsa_past_the_end}, only=[sarsa]),
        Form.replacing(
            {
                next_action: chosen_even_when_done,
                pair_delta: lambda Q, s, a, r, s2, a2, done, gamma: td_delta(
                    Q[s][a], r, Q[s2][a2], False, gamma
                ),
            }
        ),
    ),
    "state-not-advanced": (
        stuck_in_first_state(q_learning),
        stuck_in_first_state(expected_sarsa),
        stuck_in_first_state(dyna_q),
        replacing(play_episode, playing_in_first_state, only=[mc_control]),
        sarsa_keeping(state=True),
        sarsa_keeping(state=False),
        on_policy(sarsa_lambda, "same state"),
    ),
    "error-of-each-entry": (on_policy(sarsa_lambda, "own error"),),
    "count-out-of-step": tuple(dividing_by(*how) for how in product((False, True), repeat=2)),
    "env-not-reset": (replacing(start, reset_once, only=LOOPS),),
    "backup-from-own-state": (
        replacing(
            q_learning_update,
            lambda Q, s, a, r, s2, *rest: learning.q_learning_update(Q, s, a, r, s, *rest),
            only=[q_learning, dyna_q],
        ),
        replacing(
            sarsa_update,
            lambda Q, s, a, r, s2, *rest: learning.sarsa_update(Q, s, a, r, s, *rest),
            only=[sarsa],
        ),
    ),
    "visit-key-wrong": (replacing(pair_returns, first_visits_to_states),),
    "final-transition-dropped": (replacing(pair_returns, without_last_step),),
    "constant-step-size": (replacing(mean, fading_mean, only=[mc_control]),),
    "integer-table": (
        replacing(
            blend,
            lambda old, sample, alpha: int(old + alpha * (sample - old)),
            only=[q_learning, sarsa, expected_sarsa, dyna_q, double_q_learning],
        ),
    ),
}
