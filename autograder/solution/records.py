"""The records of a file: named tuples, dataclasses and dicts that may be its steps or outcomes."""

import ast
import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from autograder.solution.hints import field_of
from autograder.solution.source import SolutionFile
from autograder.solution.uses import spelling


class RecordShape(NamedTuple):
    names: Sequence[str]
    is_dict: bool = False

    def notation(self, allowed: Set[str]) -> str:
        """Such as `(state=s2, prob=p)`, if each name stands for another of the allowed fields."""
        fields = [field_of(name) for name in self.names]
        if "p" in allowed:  # In an outcome, any state is the next one.
            fields = ["s2" if field == "s" else field for field in fields]
        is_whole = {"p", "s2"} <= set(fields) if "p" in allowed else len(fields) > 1
        if not is_whole or not set(fields) <= allowed or len(set(fields)) < len(fields):
            return ""
        return self.written(fields)

    def written(self, fields: Sequence[str]) -> str:
        listed = ", ".join(f"{name}={field}" for name, field in zip(self.names, fields))
        return f"{{{listed}}}" if self.is_dict else f"({listed})"


def _declared(source: SolutionFile) -> Iterator[RecordShape]:
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Call) and spelling(node.func).endswith("namedtuple") and node.args[1:]:
            yield RecordShape(re.findall(r"\w+", ast.unparse(node.args[1])))
        elif isinstance(node, ast.ClassDef):
            yield RecordShape(
                [spelling(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
            )
        elif isinstance(node, ast.Dict):
            keys = [getattr(key, "value", None) for key in node.keys]
            yield RecordShape([key if isinstance(key, str) else "" for key in keys], is_dict=True)


def _read(source: SolutionFile) -> Iterator[RecordShape]:
    """All that is read of each variable, as in `step.reward` or `step["reward"]`."""
    found: dict[tuple[str, bool], dict[str, None]] = {}
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Attribute):
            found.setdefault((ast.unparse(node.value), False), {})[node.attr] = None
        elif isinstance(node, ast.Subscript) and isinstance(key := getattr(node.slice, "value", None), str):
            found.setdefault((ast.unparse(node.value), True), {})[key] = None
    yield from (RecordShape(list(names), is_dict) for (_, is_dict), names in found.items())


def records_of(source: SolutionFile) -> list[RecordShape]:
    """A declared one comes first: students may read a field that the solution does not."""
    declared = list(_declared(source))
    rest = [
        read
        for read in _read(source)
        if not any(set(read.names) <= set(each.names) and read.is_dict == each.is_dict for each in declared)
    ]
    return [record for record in (*declared, *rest) if len(record.names) > 1 and all(record.names)]
