"""Mistakes in Dyna-Q's model and planning."""

from collections.abc import Callable, Iterable
from typing import Any

from reference import dyna
from reference.chance import Chance
from reference.control import behave, each_episode
from reference.dyna import Memory, dyna_q, dyna_step, kept_model, plan, recalled, remember
from reference.learning import act, q_learning_update, start
from reference.mistakes.model import Form, Mistake
from reference.mistakes.textbook.declaring import replacing, slip, wrong_idea
from reference.planning import best_actions
from reference.types import Action, Number, QValues, State, Transition


def remembering_end(ended: Callable[[bool, bool], bool]) -> Form:
    def store(model: Memory, step: Transition, over: bool) -> None:
        s, a, r, s2, done = step
        model[s, a] = r, s2, ended(done, over)

    return replacing(remember, store)


def planning_for(count: Callable[[int], int]) -> Form:
    return replacing(plan, lambda Q, model, latest, n, *rest: dyna.plan(Q, model, latest, count(n), *rest))


def mixing(mix: Callable[[Transition, Transition], Transition]) -> Form:
    """Planning uses mix(the step recalled, the latest real step)."""
    return replacing(
        recalled, lambda model, latest, chance: mix(dyna.recalled(model, latest, chance), latest)
    )


def from_latest_state(model: Memory, latest: Transition, chance: Chance) -> Transition:
    return dyna.recalled({pair: model[pair] for pair in model if pair[0] == latest[0]}, latest, chance)


def one_action_for_each_state(latest: bool) -> Form:
    def store(model: Memory, step: Transition, over: bool) -> None:
        others = [pair for pair in model if pair[0] == step[0]]
        if latest:
            for pair in others:
                del model[pair]
        if latest or not others:
            dyna.remember(model, step, over)

    return replacing(remember, store)


def planning_on(pairs: Callable[[QValues, Memory, int, Chance], tuple[State, Action]]) -> Form:
    """Planning update i is on pairs(Q, model, i, chance), or is skipped if that was never tried."""

    def planned(Q: QValues, model: Memory, latest: Transition, n: int, *rest: Any) -> None:
        for i in range(n):
            if (pair := pairs(Q, model, i, rest[-1])) in model:
                dyna.plan(Q, {pair: model[pair]}, latest, 1, *rest)

    return replacing(plan, planned)


def best_tried(Q: QValues, model: Memory, i: int, chance: Chance) -> tuple[State, Action]:
    s = chance.unseen(list(model))[0]
    return s, chance.unseen(best_actions({a: Q[s][a] for a in Q[s] if (s, a) in model}))


def any_action(states: Callable[[QValues, Memory], Iterable[State]]) -> Form:
    return planning_on(
        lambda Q, model, i, chance: chance.unseen([(s, a) for s in states(Q, model) for a in Q[s]])
    )


def planning_first(Q: QValues, model: Memory, step: Transition, over: bool, n: int, *rest: Any) -> None:
    remember(model, step, over)
    plan(Q, model, step, n, *rest)
    dyna.dyna_step(Q, model, step, over, 0, *rest)


def every_visit_kept(model: Any, step: Transition, over: bool) -> None:
    model[len(model)] = step


def planning_alone(Q: QValues, model: Memory, step: Transition, over: bool, *rest: Any) -> None:
    remember(model, step, over)
    plan(Q, model, step, *rest)


def remembering_late(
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
    if model:
        plan(Q, model, step, n, alpha, gamma, chance)
    remember(model, step, over)


def moving_on_from_the_plan(env: Any, Q: QValues, episodes: int, n: int, *rest: Any) -> QValues:
    alpha, gamma, epsilon, chance = rest
    model: Memory = {}
    for rate in each_episode(Q, episodes, epsilon):
        s, over = start(env, Q), False
        while not over:
            a = behave(Q, s, rate, chance)
            s2, r, done, over = act(env, a)
            dyna_step(Q, model, (s, a, r, s2, done), over, 0, alpha, gamma, chance)
            for _ in range(n):
                s, a, r, s2, done = recalled(model, (s, a, r, s2, done), chance)
                Q[s][a] = q_learning_update(Q, s, a, r, s2, done, alpha, gamma)
            s = s2
    return Q


def planning_when(planned: Callable[[bool], bool]) -> Form:
    return replacing(
        dyna_step,
        lambda Q, model, step, over, n, *rest: dyna.dyna_step(
            Q, model, step, over, n if planned(over) else 0, *rest
        ),
    )


def one_pair_for_all(Q: QValues, model: Memory, latest: Transition, n: int, *rest: Any) -> None:
    s, a, r, s2, done = recalled(model, latest, rest[-1])
    dyna.plan(Q, {(s, a): (r, s2, done)}, latest, n, *rest)


def with_untried_pairs(Q: QValues, model: Memory, latest: Transition, *rest: Any) -> None:
    seen = dict.fromkeys(s for s, _ in model)
    dyna.plan(Q, {(s, a): (0, 0, False) for s in seen for a in Q[s]} | model, latest, *rest)


MISTAKES: tuple[Mistake, ...] = (
    wrong_idea(
        "planning-omitted",
        "No planning update reaches Q, so this is plain Q-learning.",
        "What should planning_steps change?",
        planning_for(lambda n: 0),
    ),
    slip(
        "planning-count-wrong",
        "A real step is not followed by exactly planning_steps planning updates.",
        "With planning_steps = 2, how many updates should each real step lead to, the last one too?",
        planning_for(lambda n: n + 1),
        planning_for(lambda n: n - 1),
        planning_for(lambda n: min(n, 1)),
        planning_when(lambda over: over),
        planning_when(lambda over: not over),
    ),
    wrong_idea(
        "planning-on-latest-only",
        "Planning repeats the latest step or state, not any pair seen so far.",
        "How is a new reward meant to reach the steps that led to it?",
        replacing(recalled, lambda model, latest, chance: latest),
        replacing(recalled, from_latest_state),
    ),
    slip(
        "planning-favours-frequent-pairs",
        "Planning draws from a list of all the steps taken, so a pair that was met often is planned on "
        "often.",
        "How many times should a pair appear among those that you draw from?",
        Form.replacing(
            {
                remember: every_visit_kept,
                recalled: lambda model, latest, chance: chance.unseen(list(model.values())),
            }
        ),
    ),
    slip(
        "planning-mixes-in-real-step",
        "A planning update takes its reward, next state or end flag from the latest real step.",
        "Which names in your planning update come from the model, and which are left over from above?",
        mixing(lambda old, new: (*old[:2], new[2], *old[3:])),
        mixing(lambda old, new: (*old[:3], new[3], old[4])),
        mixing(lambda old, new: (*old[:4], new[4])),
    ),
    slip(
        "planning-overwrites-state",
        "Planning reuses the names of the real step, so the agent moves on from a state that it only "
        "imagined.",
        "After the planning loop, what does your next state hold?",
        replacing(dyna_q, moving_on_from_the_plan),
    ),
    slip(
        "model-forgets-terminal",
        "Planning bootstraps past a step that ended its episode.",
        "What must the model remember besides the reward and the next state?",
        remembering_end(lambda done, over: False),
    ),
    slip(
        "model-reset-each-episode",
        "The model is emptied at the start of each episode.",
        "Is what you learned about the world still true in the next episode?",
        replacing(kept_model, lambda model: {}),
    ),
    slip(
        "model-updated-after-planning",
        "The latest step enters the model only after planning.",
        "Which pairs has the agent seen by the time that it plans?",
        replacing(dyna_step, remembering_late),
    ),
    wrong_idea(
        "real-update-skipped",
        "Q learns only from the model, never from the real step.",
        "With planning_steps = 0, which algorithm should be left?",
        replacing(dyna_step, planning_alone),
    ),
    slip(
        "one-pair-for-all-planning",
        "One pair is drawn, and then used for every planning update of that step.",
        "Is the draw inside your planning loop?",
        replacing(plan, one_pair_for_all),
    ),
    slip(
        "planning-on-untried-pairs",
        "Planning also draws actions that were never tried, and learns from the model's empty entries.",
        "What does your model know about such a pair?",
        replacing(plan, with_untried_pairs),
    ),
    slip(
        "planning-draws-wasted",
        "Planning also draws pairs that were never tried and skips them, so it makes too few updates.",
        "Which pairs should there be to draw from?",
        any_action(lambda Q, model: dict.fromkeys(s for s, _ in model)),
        any_action(lambda Q, model: Q),
    ),
    slip(
        "model-keeps-one-action",
        "The model holds only one action for each state.",
        "When a second action is tried in a state, what becomes of the first?",
        one_action_for_each_state(latest=True),
        one_action_for_each_state(latest=False),
    ),
    wrong_idea(
        "planning-not-at-random",
        "Planning picks its pairs by their order or their values, so some are never planned on.",
        "What chance should each pair that was seen have, at each planning update?",
        planning_on(best_tried),
        planning_on(lambda Q, model, i, chance: list(model)[i % len(model)]),
        planning_on(lambda Q, model, i, chance: list(model)[-1 - i % len(model)]),
    ),
    slip(
        "plans-before-real-update",
        "Planning comes before the real step's update.",
        "Which values should planning already see?",
        replacing(dyna_step, planning_first),
    ),
)

MORE_FORMS = {"truncation-as-terminal": (remembering_end(lambda done, over: over),)}
