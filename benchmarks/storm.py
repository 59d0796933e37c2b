"""Storm's exact engine with its fastest method: value iteration, then exact policy iteration.

It needs `pip install stormpy` and Python 3.11 or later. stormpy is GPL, so mdpgrade never depends on it.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import stormpy
from gmpy2 import mpq

from reference.mdp import Transitions
from reference.types import Values

stormpy.developer.set_from_exploded_string(["--minmax:method", "vi-to-pi", "--eqsolver", "topological"])
ENVIRONMENT = stormpy.developer.EnvironmentBuilder.build_environment()
ENVIRONMENT.solver().force_exact = True


def query(sweeps: int | None) -> Any:
    return stormpy.parse_properties('Rmax=? [F "over"]' if sweeps is None else f"Rmax=? [C<={sweeps}]")[0]


def check(table: Transitions, gamma: Fraction, question: Any) -> Any:
    """Build and solve. Storm has no discount, so each step ends the process with probability 1 - gamma."""
    rational = cache(lambda ratio: stormpy.Rational("{}/{}".format(*ratio)))
    number, over = {s: i for i, s in enumerate(table)}, len(table)
    zero, one, go_on = rational((0, 1)), rational((1, 1)), rational(gamma.as_integer_ratio())
    stop = one - go_on
    matrix = stormpy.datastructures.SparseMatrixBuilder[stormpy.Rational](
        force_dimensions=False, has_custom_row_grouping=True
    )
    rewards: list[Any] = []
    for actions in [*table.values(), {}]:
        matrix.new_row_group(len(rewards))
        for outcomes in actions.values():
            chances: dict[int, Any] = {}
            mean = zero
            for p, s2, r in outcomes:
                chance, column = rational(p.as_integer_ratio()), number[s2]
                chances[column] = chances[column] + chance if column in chances else chance
                if r:
                    mean += chance * rational(r.as_integer_ratio())
            for column in sorted(chances):
                matrix.add_next_value(len(rewards), column, go_on * chances[column])
            if gamma < 1:
                matrix.add_next_value(len(rewards), over, stop)
            rewards.append(mean)
        if not actions:
            matrix.add_next_value(len(rewards), over, one)
            rewards.append(zero)
    labels = stormpy.models.StateLabeling(over + 1)
    for label, state in {"init": 0, "over": over}.items():
        labels.add_label(label)
        labels.add_label_to_state(label, state)
    paid = stormpy.models.SparseRewardModel[stormpy.Rational](optional_state_action_reward_vector=rewards)
    parts = stormpy.models.SparseModelComponents[stormpy.Rational](matrix.build(), labels, {"reward": paid})
    model = stormpy.models.SparseMdp[stormpy.Rational](parts)
    return stormpy.model_checking(model, question, environment=ENVIRONMENT)


def agrees(result: Any, V: Values) -> bool:
    return all(mpq(str(result.get_value(i))) == value for i, value in enumerate(V.values()))
