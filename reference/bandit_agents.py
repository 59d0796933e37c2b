"""UCB, KL-UCB and Thompson sampling on Bernoulli arms, as far as their pulls can show them.

Right agents differ in their first round, in how they count time and in the precision of their bounds. So an
arm's bound is known only to lie in a range, and any arm may be pulled whose range reaches the highest floor.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from reference.chance import Chance
from reference.confidence import chance_above, hoeffding_bound, kl_bound
from reference.types import Number, Row

Arm = tuple[int, int]  # Its wins and its pulls.
ArmRows = tuple[Row, Row]  # What a Chance is asked: the scores, and the chances of exploring.
Bound = Callable[[float, float, float], float]

PADDING = 2  # Some agents start each arm with up to this many made-up pulls, of any reward.
KL_PRECISION = 0.03
RARE = 0.001  # Under another prior, a very unlikely pull can be many times likelier.


def counted(arm: Arm, reward: Number) -> Arm:
    return arm[0] + reward, arm[1] + 1


def log_time(t: int) -> float:
    return math.log(t)


def ucb_constants() -> tuple[float, float]:
    """The range of c in √(c ln t / n). It is 2 in UCB1."""
    return 1.6, 2.6


def _plausible(arms: Sequence[Arm], bound: Bound, levels: tuple[float, float], precision: float) -> ArmRows:
    floor = max(bound(wins / (pulls + PADDING), pulls + PADDING, levels[0]) for wins, pulls in arms)
    ceilings = [
        bound((wins + PADDING) / (pulls + PADDING), pulls, levels[1]) if pulls else math.inf
        for wins, pulls in arms
    ]
    bar = min(floor - precision, max(ceilings))
    return {a: float(ceiling >= bar) for a, ceiling in enumerate(ceilings)}, {}


def ucb_choice(arms: Sequence[Arm], horizon: int) -> ArmRows:
    t, (least, most) = max(sum(pulls for _, pulls in arms) - 1, 1), ucb_constants()
    return _plausible(arms, hoeffding_bound, (least * log_time(t), most * log_time(horizon + len(arms))), 0.0)


def kl_ucb_choice(arms: Sequence[Arm], horizon: int) -> ArmRows:
    """The level is ln t + c ln ln t, for any c from 0 to 3."""
    t, log_horizon = max(sum(pulls for _, pulls in arms) - 1, 1), log_time(horizon + len(arms))
    levels = log_time(t), log_horizon + 3 * math.log(max(log_horizon, 1))
    return _plausible(arms, kl_bound, levels, KL_PRECISION)


def posterior(arm: Arm) -> tuple[int, int]:
    """The parameters of its Beta distribution, from a uniform prior."""
    wins, pulls = arm
    return wins + 1, pulls - wins + 1


def upset(arm: tuple[int, int], leader: tuple[int, int]) -> float:
    return chance_above(arm, leader) + RARE


def thompson_choice(arms: Sequence[Arm], horizon: int) -> ArmRows:
    """Beyond two arms, the chance of beating the leader is only the most that an arm's chance can be."""
    beliefs = [posterior(arm) for arm in arms]
    leader = max(range(len(arms)), key=lambda a: beliefs[a][0] / sum(beliefs[a]))
    chances = {a: upset(belief, beliefs[leader]) for a, belief in enumerate(beliefs) if a != leader}
    return {a: float(a == leader) for a in range(len(arms))}, chances


def play(
    pull: Any, arms: int, steps: int, choose: Callable[[Sequence[Arm], int], ArmRows], chance: Chance
) -> None:
    seen = [(0, 0)] * arms
    for _ in range(steps):
        a = chance.action(*choose(seen, steps))
        seen[a] = counted(seen[a], pull(a))


def ucb(pull: Any, arms: int, steps: int, chance: Chance) -> None:
    play(pull, arms, steps, ucb_choice, chance)


def kl_ucb(pull: Any, arms: int, steps: int, chance: Chance) -> None:
    play(pull, arms, steps, kl_ucb_choice, chance)


def thompson(pull: Any, arms: int, steps: int, chance: Chance) -> None:
    play(pull, arms, steps, thompson_choice, chance)
