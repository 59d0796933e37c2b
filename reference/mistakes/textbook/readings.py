"""Other ways to write a loop that are right, or that a course may allow. A `Loop` lists those it accepts."""

from collections.abc import Callable

from reference.bandit_agents import ucb_constants
from reference.bandits import bandit, running_mean
from reference.chance import Chance, epsilon_greedy_action
from reference.control import behave, expected_sarsa, q_learning
from reference.estimation import visit_returns
from reference.lake import learned_returns, reported
from reference.learning import q_learning_update
from reference.mistakes.model import Form
from reference.mistakes.textbook.agents import GREEDY_OPENING
from reference.mistakes.textbook.declaring import replacing
from reference.mistakes.textbook.loops import choosing_early
from reference.stepped import learn_and_choose
from reference.types import Action, Number, QValues, Row, Transition


def choose_and_learn(
    Q: QValues, step: Transition, alpha: Number, gamma: Number, epsilon: Number, chance: Chance
) -> Action:
    s, a, r, s2, _ = step
    chosen = behave(Q, s2, epsilon, chance)
    Q[s][a] = q_learning_update(Q, s, a, r, s2, False, alpha, gamma)
    return chosen


def pull_and_choose(
    pull: Callable[[Action], Number], Q: Row, steps: int, epsilon: Number, chance: Chance
) -> Row:
    N, a = dict.fromkeys(Q, 0), epsilon_greedy_action(Q, epsilon, chance)
    for step in range(1, steps + 1):
        r = pull(a)
        chosen = epsilon_greedy_action(Q, epsilon, chance) if step < steps else None
        N[a] += 1
        Q[a], a = running_mean(Q[a], r, N[a]), chosen
    return Q


def constant_near(c: float) -> Form:
    return replacing(ucb_constants, lambda: (c * 0.8, c * 1.3))


READINGS: dict[str, tuple[Form, ...]] = {
    # The next action is chosen before the update, as SARSA must.
    "chooses-early": (
        choosing_early(expected_sarsa),
        choosing_early(q_learning),
        replacing(learn_and_choose, choose_and_learn),
        replacing(bandit, pull_and_choose),
    ),
    "greedy-opening": (GREEDY_OPENING,),
    # With a constant step size, the order of a state's visits matters.
    "every-visit": (
        replacing(learned_returns, lambda episode, number, gamma: list(visit_returns(episode, gamma, False))),
        replacing(
            learned_returns, lambda episode, number, gamma: list(visit_returns(episode, gamma, False))[::-1]
        ),
    ),
    "totals-as-paid": (replacing(reported, lambda paid, learned_from: paid),),
    # The ranges overlap, so they cover every constant from 0.4 to 8.
    "other-ucb-constants": tuple(map(constant_near, (1.25, 3.2, 0.8, 0.5, 5.0, 6.2))),
}
