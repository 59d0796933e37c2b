"""Mistakes in UCB, KL-UCB and Thompson sampling that their pulls can show."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from reference import bandit_agents, confidence
from reference.bandit_agents import (
    Arm,
    ArmRows,
    counted,
    kl_ucb_choice,
    log_time,
    play,
    posterior,
    ucb_choice,
    upset,
)
from reference.confidence import hoeffding_bound, kl_bound
from reference.mistakes.model import Form, Mistake, placeholder
from reference.mistakes.textbook.declaring import replacing, slip, wrong_idea


def first_arm_always(pull: Any, arms: int, steps: int, choose: Any, chance: Any) -> None:
    for _ in range(steps):
        pull(chance.action({0: 0}, {}))


def ranking_by(score: Callable[[int, int, int], float]) -> Form:
    """After each arm has been tried, the one with the best score(wins, pulls, time) is pulled."""

    def choose(arms: Sequence[Arm], horizon: int) -> ArmRows:
        t = sum(pulls for _, pulls in arms)
        return {a: score(wins, pulls, t) if pulls else math.inf for a, (wins, pulls) in enumerate(arms)}, {}

    return Form.replacing({ucb_choice: choose, kl_ucb_choice: choose})


MISTAKES: tuple[Mistake, ...] = (
    wrong_idea(
        "rewards-ignored",
        "The pulls do not depend on the rewards.",
        "Where does a reward change what the agent believes of its arm?",
        replacing(
            counted, lambda arm, reward: (0, arm[1] + 1), only=[bandit_agents.ucb, bandit_agents.kl_ucb]
        ),
        replacing(posterior, lambda arm: (1, 1)),
        placeholder(replacing(play, first_arm_always)),
    ),
    wrong_idea(
        "bound-is-not-kl",
        "The bound is plain UCB's, which is far wider than the KL bound for an arm that seldom pays.",
        "Which equation should the bound solve?",
        replacing(kl_bound, lambda mean, count, level: confidence.hoeffding_bound(mean, count, 2 * level)),
    ),
    slip(
        "wins-and-losses-swapped",
        "Failures count for an arm, and successes against it.",
        "Which parameter of a Beta distribution pulls its draws towards 1?",
        replacing(posterior, lambda arm: bandit_agents.posterior(arm)[::-1]),
    ),
    wrong_idea(
        "belief-not-sampled",
        "The arm with the best mean is pulled, with no draw from each arm's belief.",
        "How does an arm that started badly ever get another chance?",
        replacing(upset, lambda arm, leader: 0.0),
    ),
)

MORE_FORMS: dict[str, tuple[Form, ...]] = {
    "bonus-not-added": (ranking_by(lambda wins, pulls, t: wins / pulls),),
    "bonus-logarithm-wrong": (replacing(log_time, float),),
    "bonus-root-misplaced": (
        replacing(hoeffding_bound, lambda mean, count, level: mean + math.sqrt(level) / count),
    ),
    "running-mean-wrong": (ranking_by(lambda wins, pulls, t: wins + math.sqrt(2 * math.log(t) / pulls)),),
}
