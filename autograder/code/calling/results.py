"""Reading a result back. What is not of the expected shape is passed on as it is, to be explained."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from numbers import Real
from typing import Any

DRAWS = 20_000  # With a margin of 0.025, right code fails with a chance below 3e-11 for each action.
SAMPLING_MARGIN = 0.025
LOOKS = range(500, DRAWS // 2 + 1, 500)  # After this many draws the shares may already be clear.
CLEAR_EVIDENCE = math.log(len(LOOKS) / 1e-11)


def item(result: Any, place: int) -> Any:
    """One part of a tuple, such as Q of (Q, statistics)."""
    return result[place] if isinstance(result, tuple) and len(result) > place else result


def leading(result: Any, count: int) -> Any:
    """Without what a learner has added at the end, such as scores to plot."""
    return result[:count] if isinstance(result, tuple) else result


def reordered(result: Any, *places: int) -> Any:
    """`reordered((policy, V), 1, 0)` is (V, policy)."""
    if not isinstance(result, tuple | list) or len(result) <= max(places):
        return result
    return (*(result[i] for i in places), *result[max(places) + 1 :])


def parts(result: Any, size: int, *keys: int | str) -> Any:
    """Some parts of a result that should have `size`, by place or by name. Any beyond `size` are kept."""
    try:
        found = [
            result[key] if isinstance(key, int) or isinstance(result, Mapping) else getattr(result, key)
            for key in keys
        ]
    except (LookupError, TypeError, AttributeError):
        return result
    if isinstance(keys[0], int):
        if not isinstance(result, tuple | list) or len(result) < size:
            return result
        found += result[size:]
    return tuple(found) if found[1:] else found[0]


def unpaired(table: Any) -> Any:
    """A dict keyed by (s, a), as a dict of rows."""
    if isinstance(table, tuple):
        return tuple(map(unpaired, table))
    if not isinstance(table, Mapping) or not all(isinstance(key, tuple) and len(key) == 2 for key in table):
        return table
    rows: dict[Any, dict[Any, Any]] = {}
    for (s, a), value in table.items():
        rows.setdefault(s, {})[a] = value
    return rows


def leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each entry of nested tables, with the keys that lead to it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key.tolist() if hasattr(key, "tolist") else key))
    else:
        yield path, value


def _sort_key(item: Any) -> str:
    """Rounded, so that the last bits of a float never decide the order."""
    if isinstance(item, tuple | list):
        return " ".join(map(_sort_key, item))
    return f"{float(item):+.5e}" if isinstance(item, Real) else str(item)


def unordered(result: Any, *places: int) -> Any:
    """With its sets and outermost lists sorted: all of them, or those at these places of a tuple."""
    if places and isinstance(result, tuple):
        return tuple(unordered(part) if i in places else part for i, part in enumerate(result))
    if isinstance(result, Mapping):
        return {key: unordered(value) for key, value in result.items()}
    axes: int = getattr(result, "ndim", 0)
    is_listed = isinstance(result, Set | list | tuple) or axes > 0
    return sorted(result, key=_sort_key) if is_listed else result


def frequencies(choose: Callable[[], Any], actions: Iterable[Any], epsilon: float | None = None) -> Any:
    """The share of many calls that give each action. `actions` may map each to its value.

    Given `epsilon`, it stops once the shares are clearly those of that rate. Any doubt gets every draw.
    """
    counts = dict.fromkeys(actions, 0)
    values = list(actions.values()) if isinstance(actions, Mapping) else [0]
    greedy = values.count(max(values, default=0))
    for draws in range(1, DRAWS + 1):
        answer = choose()
        try:
            counts[answer] += 1
        except (KeyError, TypeError):
            return None if answer is None else f"{answer!r}, in place of an action"
        if draws in LOOKS and epsilon is not None and explores_at(epsilon, sorted(counts.values()), greedy):
            break
    return {action: count / draws for action, count in counts.items()}


def explores_at(epsilon: float, counts: Sequence[int], greedy: int) -> bool:
    """Whether these rising counts, the last `greedy` of which may split their share, leave no doubt."""
    draws, floor, others = sum(counts), epsilon / len(counts), counts[:-greedy]
    return (
        all(_is_clearly(floor, count, draws) for count in others)
        and _is_clearly(floor * len(others), sum(others), draws)
        and (counts[-greedy] >= floor * draws or _is_clearly(floor, counts[-greedy], draws))
    )


def _is_clearly(chance: float, count: int, draws: int) -> bool:
    """By Chernoff's bound, a chance that is out by twice the margin passes some look with odds of 1e-11."""
    share = count / draws

    def evidence_against(p: float) -> float:
        return sum(x * math.log(x / y) for x, y in ((share, p), (1 - share, 1 - p)) if x) * draws

    rivals = (chance - 2 * SAMPLING_MARGIN, chance + 2 * SAMPLING_MARGIN)
    return abs(share - chance) <= SAMPLING_MARGIN / 2 and all(
        evidence_against(p) >= CLEAR_EVIDENCE for p in rivals if 0 < p < 1
    )
