"""What a file's own demos pass to its functions, and which of our guesses that bears out."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from autograder.code.judge.plain import flattened
from autograder.solution.notation import LEFT_OUT, fields_of

_LIMITS = {
    "discount": (0, 1),
    "step_size": (0, 1),
    "epsilon": (0.001, 1),
    "trace_decay": (0, 1),
    "tolerance": (0, 0.01),
    "confidence": (0, 5),
    "temperature": (0.05, math.inf),
}
_WHOLE = r"state|next_state|action|next_action|start|sweeps|horizon|window|\w+_count"
_LISTS = r"states|live_states|actions|next_actions|terminals|terminal_list"
_CHANCES = r"probability|(sparse )?distribution|policy|target|behaviour|one_hot"


def numbers_in(examples: Sequence[Any]) -> list[float]:
    return [x for x in flattened(list(examples)).values() if isinstance(x, float)]


def depth(example: Any) -> int:
    return max((len(path) - 1 for path in flattened(example)), default=1)


def _rows(example: Any) -> Iterator[Sequence[float]]:
    if isinstance(example, list) and all(isinstance(x, int | float) for x in example):
        yield example
    elif isinstance(example, list):
        yield from (row for inner in example for row in _rows(inner))


def are_distributions(examples: Sequence[Any]) -> bool:
    rows = list(_rows(list(examples))) if all(isinstance(each, list) for each in examples) else []
    is_fractional = any(0 < x < 1 for row in rows for x in row)
    return is_fractional and all(math.isclose(sum(row), 1) and min(row) >= 0 for row in rows)


def are_rising(examples: Sequence[Any]) -> bool:
    """Four numbers or more, which are seldom in order by chance."""
    is_flat = all(
        isinstance(each, list) and len(each) > 3 and list(_rows(each)) == [each] for each in examples
    )
    return bool(examples) and is_flat and all(x < y for each in examples for x, y in pairwise(each))


def are_whole(examples: Sequence[Any]) -> bool:
    leaves = [x for row in _rows(list(examples)) for x in row]
    return bool(leaves) and all(isinstance(x, int) for x in leaves)


def _axes(text: str) -> int | None:
    """How deeply a guess nests its numbers. None if that cannot be told."""
    shape, _, fields = text.partition(" of ")
    is_one_field = len(fields_of(fields.partition(" as ")[0])) == 1
    if shape in ("episode", "episodes"):
        return (shape == "episodes") + (1 if is_one_field else 2)
    if shape == "rows":
        return 2
    if "[" in shape and "(" not in shape:
        return len(re.findall(r"[\[,]", shape)) + 2 * bool(fields)
    is_an_object = re.search(r"\(|_env|gym_|_generator|^pull|^dict|^one$", shape)
    return None if is_an_object else 1 if re.fullmatch(_LISTS, shape) else 0


def _suits(text: str, example: Any) -> bool:
    axes = _axes(text)
    if axes is None or text == LEFT_OUT or example is None:
        return True
    if isinstance(example, int | float):
        low, high = _LIMITS.get(text, (-math.inf, math.inf))
        is_whole = isinstance(example, int) or not re.fullmatch(_WHOLE, text)
        return axes == 0 and low <= example <= high and is_whole
    if isinstance(example, str | tuple):  # A state may be anything, so long as it is only looked up.
        return bool(re.fullmatch(_WHOLE, text)) or (isinstance(example, tuple) and " of " in text)
    if isinstance(example, dict):
        return axes > 0 and not text.endswith((" as array", " as list"))
    if isinstance(example, list) and numbers_in([example]) and " of " not in text and axes != 1:
        return axes == depth(example) and " as dict" not in text
    return not isinstance(example, list) or (
        axes > 0 and " as dict" not in text and axes <= depth(example) + 1
    )


def has_its_axes(text: str, examples: Sequence[Any]) -> bool:
    """Of an array, whose axes a demo shows beyond doubt."""
    arrays = [each for each in examples if isinstance(each, list) and numbers_in([each])]
    return not text.endswith(" as array") or all(depth(each) == _axes(text) for each in arrays)


def is_borne_out(text: str, examples: Sequence[Any]) -> bool:
    if text.startswith("one of ") or re.search(r"cell of | for each |^tuple of", text) or not examples:
        return True
    if are_distributions(examples) and not re.match(_CHANCES, text):
        return False
    if are_rising(examples) and re.match(r"weights|features|q\[|numbers", text):
        return False
    if _axes(text) == 1 and " of " not in text and not re.fullmatch(_LISTS, text):
        examples = [each for each in examples if each != []]
        if any(isinstance(each, list) and depth(each) != 1 for each in examples):
            return False
    return all(_suits(text, example) for example in examples)
