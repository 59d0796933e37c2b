"""How long exact work will take, judged from the shape of the model before any of it is done.

The figures are seconds on an ordinary machine, fitted to grids, chains and random graphs. No clock is read,
so a model is refused on every machine or on none.
"""

from math import log2

from reference.engine.blocks import Pivot, sparse_steps
from reference.engine.chain import Chain
from reference.engine.elimination import MAX_DENSE, sparse_budget
from reference.engine.model import CompiledModel
from reference.errors import TooMuchWork
from reference.radicals import terms

MOST_SECONDS = 60
USUAL_ROUNDS = 2  # The first guess may miss some tiny gap.
LONG_RUN_SOLVES = 8  # The gain, the bias and the third term take about this many together.
QUICK_BITS = 4000  # Below this length of the values, no rational model within the limits takes long.

PRODUCT = 1.4  # Multiplying two numbers of n bits takes time in proportion to n to this power.
PER_UPDATE, PER_SUBSTITUTION, PER_VALUE = 1.5e-10, 1.0e-10, 1.2e-10
PER_DENSE_BIT = 1.5e-10
PER_OUTCOME, PER_OUTCOME_BIT = 1.7e-7, 1.5e-11
PER_FRACTION, PER_FRACTION_BIT_SQUARED = 4e-6, 1e-12  # Python's own fractions, whose gcd is quadratic.


class Budget:
    """The exact evaluations of one solve."""

    def __init__(self, rounds: int) -> None:
        self.rounds, self.spent = rounds, 0.0

    def spend_on(self, chain: Chain, long_run: bool) -> None:
        model = chain.model
        if model.rational and not long_run and model.size * log2(model.scale) < QUICK_BITS:
            return
        bits = _longest_path(chain) * log2(model.scale)
        solves = _roots(model) * (LONG_RUN_SOLVES if long_run else 1)
        seconds = solves * sum(_block_seconds(chain, block) for block in chain.blocks if len(block) > 1)
        if long_run or not model.rational:
            seconds += _roots(model) * len(model.targets) * _fraction_seconds(bits)
        reducing = solves * PER_VALUE * model.size * bits**PRODUCT
        _require(max(self.rounds * seconds, self.spent + seconds) + reducing, "fewer states")
        self.spent += seconds


def check_sweeps(model: CompiledModel, k: int) -> None:
    bits = k * log2(model.scale)
    each = PER_OUTCOME + PER_OUTCOME_BIT * bits if model.rational else _roots(model) * PER_FRACTION
    _require(k * len(model.targets) * each, "fewer sweeps")


def _require(seconds: float, remedy: str) -> None:
    if seconds > MOST_SECONDS:
        raise TooMuchWork(
            f"exact values would take over a minute: use {remedy}, or fewer decimals in gamma and the "
            "probabilities"
        )


def _roots(model: CompiledModel) -> int:
    """Each square root among the rewards is solved for apart."""
    return 1 if model.rational else len({d for r in model.distinct_rewards for d in terms(r)})


def _fraction_seconds(bits: float) -> float:
    return PER_FRACTION + PER_FRACTION_BIT_SQUARED * bits**2


def _longest_path(chain: Chain) -> int:
    """In states, counting every state of each block on it. Denominators grow along it."""
    depth = [0] * chain.model.size
    for block in chain.blocks:
        here = len(block) + max((depth[t] for s in block for t in chain.successors[s]), default=0)
        for s in block:
            depth[s] = here
    return max(depth)


def _block_seconds(chain: Chain, block: list[int]) -> float:
    n, bits = len(block), log2(chain.model.scale)
    place = {s: i for i, s in enumerate(block)}
    steps = sparse_steps(
        [[place[t] for t in chain.successors[s] if t in place] for s in block], sparse_budget(n)
    )
    if steps is None:  # Past MAX_DENSE, solving it refuses with a message of its own.
        return PER_DENSE_BIT * n**3 * bits if n <= MAX_DENSE else 0
    lengths = [bits * size for size in _absorbed(steps)]
    updates = sum(len(step.uses) * len(step.users) * x**PRODUCT for step, x in zip(steps, lengths))
    substitutions = sum(len(step.uses) * n * bits * x ** (PRODUCT - 1) for step, x in zip(steps, lengths))
    return float(PER_UPDATE * updates + PER_SUBSTITUTION * substitutions)


def _absorbed(steps: list[Pivot]) -> list[int]:
    """For each step, how many equations have gone into its own. Its numbers are as long as that."""
    position = {step.unknown: i for i, step in enumerate(steps)}
    sizes = [1] * len(steps)
    for i, step in enumerate(steps):
        if neighbours := step.uses | step.users:
            sizes[min(map(position.__getitem__, neighbours))] += sizes[i]
    return sizes
