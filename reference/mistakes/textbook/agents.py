"""Mistakes of an agent that is stepped from outside, and in decaying epsilon."""

from reference.chance import Chance
from reference.control import behave
from reference.estimation import discounted_return
from reference.lake import as_paid, learned_returns, schedule, with_hole_penalty
from reference.learning import sarsa_update
from reference.mistakes.model import Form, Mistake
from reference.mistakes.textbook.declaring import replacing, slip, wrong_idea
from reference.stepped import (
    after_looks,
    after_update,
    learn_and_choose,
    noted_after_step,
    noted_at_start,
    opening_action,
)
from reference.types import Action, Episode, Number, QValues, State, Transition


def always_random(Q: QValues, s: State, epsilon: Number, chance: Chance) -> Action:
    return chance.action(Q[s], dict.fromkeys(Q[s], 1 / len(Q[s])))


def sliced_by_episode(backwards: bool) -> Form:
    def returns(episode: Episode, number: int, gamma: Number) -> list[tuple[State, Number]]:
        skipped = [step[0] for step in episode[:number]]
        times = [t for t, step in enumerate(episode) if step[0] not in skipped]
        return [
            (episode[t][0], discounted_return(episode, t, gamma))
            for t in (times[::-1] if backwards else times)
        ]

    return replacing(learned_returns, returns)


def decaying_from_one(episodes: int, epsilon: Number, least: Number, decay: Number) -> list[Number]:
    return [epsilon, *(least + (1 - least) * (1 - decay) ** n for n in range(episodes))]


def learning_from_the_choice(
    Q: QValues, step: Transition, alpha: Number, gamma: Number, epsilon: Number, chance: Chance
) -> Action:
    s, a, r, s2, _ = step
    chosen = behave(Q, s2, epsilon, chance)
    Q[s][a] = sarsa_update(Q, s, a, r, s2, chosen, False, alpha, gamma)
    return chosen


GREEDY_OPENING = replacing(opening_action, lambda Q, s, epsilon, chance: behave(Q, s, 0, chance))

MISTAKES: tuple[Mistake, ...] = (
    slip(
        "first-action-not-remembered",
        "The action that opens an episode is returned but not stored, so the first update goes to an older "
        "one.",
        "When the first reward arrives, which action does your agent think it took?",
        replacing(noted_at_start, lambda action, earlier: earlier),
    ),
    slip(
        "first-action-always-random",
        "The action that opens an episode is random, whatever the agent has learned.",
        "Is the starter's random choice still there?",
        replacing(opening_action, always_random),
    ),
    slip(
        "epsilon-not-decayed",
        "The chance of exploring does not fall as it should.",
        "Is it changed after every update or episode, and is the changed value the one that you use?",
        replacing(after_update, lambda epsilon, decay: epsilon),
        replacing(schedule, lambda episodes, epsilon, least, decay: [epsilon]),
    ),
    slip(
        "epsilon-decays-too-far",
        "The chance of exploring falls when it should not, or below its least value.",
        "Which calls may lower it, and how far?",
        replacing(after_looks, lambda epsilon, decay, looks: epsilon * decay**looks),
        replacing(
            schedule,
            lambda episodes, epsilon, least, decay: [epsilon * (1 - decay) ** n for n in range(episodes)],
        ),
    ),
    slip(
        "hole-penalty-missing",
        "A fall into a hole is learned from with the environment's reward of 0.",
        "What does the task say that a hole's reward should be?",
        replacing(with_hole_penalty, lambda r, terminated: r),
    ),
    slip(
        "reward-rewritten",
        "A fall into a hole is given a reward of -1, which this task does not ask for.",
        "Whose rewards should these values be the values of?",
        replacing(as_paid, lambda r, terminated: -1 if terminated and r == 0 else r),
    ),
    wrong_idea(
        "first-visit-sliced-by-episode",
        "A state is skipped if it is among the episode's first i steps, where i is the number of the "
        "episode.",
        "Should the slice end at the episode's number, or at the step that you are on?",
        sliced_by_episode(backwards=True),
        sliced_by_episode(backwards=False),
    ),
)

MORE_FORMS = {
    "q-learning-uses-next-action": (replacing(learn_and_choose, learning_from_the_choice),),
    "state-not-advanced": (
        replacing(noted_after_step, lambda now, earlier: (earlier[0], now[1])),
        replacing(noted_after_step, lambda now, earlier: (now[0], earlier[1])),
    ),
    "hard-coded-epsilon": (replacing(schedule, decaying_from_one),),
}
