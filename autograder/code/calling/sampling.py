"""Running random code many times, to count how often each value comes. This runs in the student's process."""

import random
from collections import Counter
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from autograder.code.calling.results import leaves


def _copied(value: Any) -> Any:
    """Of plain data. It raises TypeError for anything else."""
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    if type(value) is list:
        return list(map(_copied, value))
    if hasattr(value, "ndim"):
        return value.copy()
    if isinstance(value, int | float | str | tuple | None):
        return value
    raise TypeError


def _word(value: Any) -> str:
    """Stretched first, so that short decimals do not lie on the edge of a rounding."""
    if not isinstance(value, Real):
        return repr(value)
    number, stretch = float(value), 1.1071487
    if abs(number) < 1e9 and abs(number - round(number)) < 1e-9:
        return str(round(number))
    return f"{float(f'{number * stretch:.3e}') / stretch:.4g}"


def shares(
    run: Callable[[dict[str, Any]], Any],
    makers: Mapping[str, Callable[[], dict[str, Any]]],
    draws: int,
    rarest: float,
) -> dict[str, float]:
    """For each entry of the result and each value, the share of the runs that gave it.

    Every run gets variables of its own, since it may change them.
    """
    made, counts = {name: make()[name] for name, make in makers.items()}, Counter[tuple[Any, Any]]()

    def fresh(name: str) -> Any:
        try:
            return _copied(made[name])
        except TypeError:
            random.seed()  # An environment's own draws start from this.
            return makers[name]()[name]

    for _ in range(draws):
        result = run({name: fresh(name) for name in makers})
        counts.update(leaves(result))
        if getattr(
            result, "ndim", isinstance(result, list | tuple)
        ):  # Only this shows a draw without replacement.
            counts[("different items",), len({repr(list(leaves(item))) for item in result})] += 1
    found = Counter[str]()
    for (path, value), count in counts.items():
        place = "".join(f"[{key!r}]" for key in path)
        found[f"share of {place}{' = ' * bool(place)}{_word(value)}"] += count
    return {key: count / draws for key, count in found.items() if count >= rarest * draws}
