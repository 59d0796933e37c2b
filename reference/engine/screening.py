"""The Bellman check of a large model: floats rule out the rows that are clearly worse, and integers settle
the rest. It is as sure as checking every row exactly, and it holds far fewer long numbers at once."""

from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from operator import mul, rshift

import numpy as np

from reference.engine.floats import FloatModel
from reference.engine.integers import Integer
from reference.engine.model import CompiledModel, picker

KEPT_BITS = 62
# Of the largest number involved. Cutting and rounding add at most 2^-53 of that for each outcome of a row, of
# which there are under a million.
MARGIN = 1e-9


def close_gaps(
    model: CompiledModel, floats: FloatModel, V: Sequence[Integer], denominator: Integer
) -> dict[int, Integer]:
    """scale · denominator · (Q(row) - V(s)), for every row where it may not be negative."""
    paid = {r: r * denominator for r in model.distinct_rewards}
    largest = max(max(V), -min(V), max(map(abs, paid.values())) // model.scale)
    cut = max(largest.bit_length() - KEPT_BITS, 0)
    rough_paid = {r: float((x // model.scale) >> cut) for r, x in paid.items()}
    rough_V = np.fromiter(map(float, map(rshift, V, repeat(cut))), float, len(V))
    rough_Q = np.fromiter(model.by_reward(rough_paid), float, len(model.rewards)) + floats.futures(rough_V)
    # Each of the three numbers lost less than 1 when it was cut.
    is_close = rough_Q - rough_V[floats.state_of] >= -3 - MARGIN * float(largest >> cut)

    rows, outcomes = np.flatnonzero(is_close), is_close[floats.row_of]
    if not rows.size:
        return {}
    terms = map(mul, compress(model.weights, outcomes.tolist()), picker(floats.targets[outcomes].tolist())(V))
    running = list(accumulate(terms, initial=0))
    ends = np.cumsum(floats.widths[rows]).tolist()
    return {
        row: paid[model.rewards[row]] + running[end] - running[start] - model.scale * V[s]
        for row, s, start, end in zip(rows.tolist(), floats.state_of[rows].tolist(), [0, *ends], ends)
    }
