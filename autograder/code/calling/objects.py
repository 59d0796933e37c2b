"""Objects and episodes, in the shapes that an instructor's own code takes them."""

from collections import namedtuple
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import cycle
from types import SimpleNamespace
from typing import Any

from autograder.code.calling.layouts import Cells

STEP = ("s", "a", "r", "s2", "done")
SUCCESS = "success"  # In place of r: a reward of 0 or 1.


def holder(base: Any = None, /, **attributes: Any) -> Any:
    """An object with these attributes, and those of `base`. If that is a dict, they are its keys."""
    made = SimpleNamespace() if base is None else base
    (made if isinstance(made, dict) else vars(made)).update(attributes)
    return made


def records(rows: Any, names: str, as_dicts: bool = False) -> Any:
    """Each tuple of a list, or of a table's cells, with these names for its fields."""
    if isinstance(rows, Cells):
        return rows._replace(values={key: records(x, names, as_dicts) for key, x in rows.values.items()})
    if as_dicts:
        return [dict(zip(names.split(), row)) for row in rows]
    record = namedtuple("record", names)  # type: ignore[misc]
    return [record(*row) for row in rows]


def steps(episode: Sequence[Any], fields: str) -> list[Any]:
    """Each step as a tuple of these fields, or as the one field. "path" is every state, the last one too."""
    if fields == "path":
        return [episode[0][0], *(step[3] for step in episode)]
    places = [(*STEP, SUCCESS).index(field) for field in fields.split()]
    episode = [(*step, int(step[2] > 0)) for step in episode]
    return [tuple(step[i] for i in places) if places[1:] else step[places[0]] for step in episode]


def columns(steps: Sequence[Any]) -> Any:
    """A list for each field, held as one of the steps holds its fields."""
    if isinstance(first := steps[0], dict):
        return {name: [step[name] for step in steps] for name in first}
    lists = map(list, zip(*steps))
    return first._make(lists) if hasattr(first, "_make") else tuple(lists)


def seen(episodes: Sequence[Any], *fields: str) -> list[Any]:
    """The states or actions of some episodes. Numbered ones are all there, up to the highest."""
    found = sorted({step[STEP.index(field)] for episode in episodes for step in episode for field in fields})
    return list(range(found[-1] + 1)) if isinstance(found[-1], int) else found


def space(n: int) -> Any:
    """As Gym's Discrete."""
    return SimpleNamespace(n=n, sample=lambda: import_module("random").randrange(n))


def paying_in_turn(payouts: Sequence[Sequence[float]]) -> Callable[[int], float]:
    """A bandit with no chance in it. An arm's n-th pull pays the same, whatever was pulled between."""
    arms = [cycle(listed) for listed in payouts]
    return lambda arm: next(arms[arm])


def as_array(items: Any) -> Any:
    return import_module("numpy").array(items)


def generator(kind: str) -> Any:
    """A random generator. Like all others in a student's process, it starts the same way every time."""
    if kind == "random":
        return import_module("random").Random()
    numpy = import_module("numpy")
    return numpy.random.default_rng() if kind == "numpy" else numpy.random.RandomState()
