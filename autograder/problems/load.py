"""From a file, an id or a spec to a problem."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from autograder.base.yaml_model import Source, read_yaml
from autograder.documents.content import exact
from autograder.problems.grid import grid_world
from autograder.problems.gym import as_listed
from autograder.problems.listed import ListedModel, ListedOutcome, listed_world
from autograder.problems.numbers import NumberReader
from autograder.problems.problem import STEP, Dynamics, Problem
from autograder.problems.program import ProblemProgram, read_program
from autograder.problems.spec import COLUMNS, ProblemSpec
from autograder.problems.spreadsheet import read_spreadsheet

_GYMNASIUM_ID = re.compile(r"[A-Za-z][\w:]*-v\d+|FrozenLake\w*|CliffWalking\w*|Taxi")


class LoadedProblem(NamedTuple):
    """A problem with its files read and its ranges not yet drawn."""

    spec: ProblemSpec
    source: Source
    content: ListedModel | ProblemProgram | str  # Text is a drawn grid.

    @property
    def title(self) -> str:
        return self.spec.title or self.source.path.stem

    def numbers(self, drawn: Mapping[str, Fraction] = {}) -> NumberReader:
        numbers = NumberReader(drawn)
        numbers.define(self.spec.numbers, self.source.at("numbers"))
        return numbers

    def discount(self, numbers: NumberReader) -> Fraction | None:
        text = self.spec.gamma
        return None if text is None else numbers.share(text, "gamma", self.source.at("gamma"))

    def world(self, numbers: NumberReader) -> Dynamics:
        if isinstance(self.content, ListedModel):
            return listed_world(self.content, self.spec, numbers, self.source)
        if isinstance(self.content, ProblemProgram):
            return self.content.world(self.spec, numbers, self.source)
        return grid_world(self.content, self.spec, numbers, self.source)

    def problem(self, gamma: Fraction | None = None) -> Problem:
        """With its original numbers."""
        numbers = self.numbers()
        numbers.discount = self.discount(numbers) if gamma is None else gamma
        if numbers.discount is None:
            raise self.source.error(
                "there is no discount. Give one as 'gamma: 0.9', or to solve as --gamma 0.9."
            )
        numbers.check()
        return Problem(self.title, self.world(numbers), numbers.discount, self.source)

    def companions(self) -> list[Path]:
        """The other files that it reads."""
        if isinstance(self.content, ProblemProgram):
            return [self.content.path] if self.content.path else []
        return [self.source.path.parent / self.spec.csv] if self.spec.csv else []

    def files(self) -> set[Path]:
        return {path.resolve() for path in (self.source.path, *self.companions())}

    def self_contained(self) -> ProblemSpec:
        """The same problem in a form that needs no other file, nor Gymnasium."""
        if isinstance(self.content, str):
            return self.spec
        if isinstance(self.content, ListedModel):
            rows, terminal = [list(line[:-1]) for line in self.content.lines], list(self.content.terminal)
        elif self.content.parameters:
            return self.spec.model_copy(update={"python": self.content.standing_alone()})
        else:
            T = self.world(self.numbers()).transitions
            rows = [[s, a, s2, exact(p), exact(r)] for s in T for a in T[s] for p, s2, r in T[s][a]]
            terminal = [s for s in T if not T[s]]
        others = dict.fromkeys(("csv", "process", "python"))
        return self.spec.model_copy(update={**others, "transitions": rows, "terminal": terminal})


def define(spec: ProblemSpec, source: Source) -> LoadedProblem:
    if spec.grid is not None:
        return LoadedProblem(spec, source, spec.grid)
    if spec.python is not None:
        return LoadedProblem(spec, source, read_program(spec.python, source.at("python")))
    if spec.csv is not None:
        path = source.path.parent / spec.csv
        if not path.is_file():
            raise source.at("csv").error(f"there is no file {path}. A path starts from this file's folder.")
        return LoadedProblem(spec, source, read_spreadsheet(path, spec.terminal, spec.rewards is None))
    if spec.gymnasium is not None:
        spec = as_listed(spec.gymnasium, spec, source)
    if spec.process is None:
        lines = _lines(spec.transitions or (), COLUMNS, spec, source.at("transitions"))
    else:
        lines = _lines(
            spec.process, [each for each in COLUMNS if each != "action"], spec, source.at("process")
        )
    return LoadedProblem(
        spec, source, ListedModel(lines, dict.fromkeys(spec.terminal, source.at("terminal")))
    )


def _lines(
    rows: Sequence[Sequence[str]], columns: Sequence[str], spec: ProblemSpec, place: Source
) -> list[ListedOutcome]:
    lines = []
    for i, row in enumerate(rows):
        if len(row) < len(columns) and spec.rewards is None:
            raise place.at(i).error(
                f"write {len(columns)} things here, with commas between: {', '.join(columns)}. "
                "The reward may be left out only if 'rewards' gives one for each state."
            )
        cells = {"action": STEP, "reward": "0"} | dict(zip(columns, row))
        lines.append(ListedOutcome(**cells, place=place.at(i)))
    return lines


def open_problem(name: str, named_at: Source | None = None) -> LoadedProblem:
    """A YAML or CSV file, or a Gymnasium id. A path in another file starts from that file's folder."""
    path = named_at.path.parent / name if named_at else Path(name)
    if not path.is_file() and _GYMNASIUM_ID.fullmatch(name):
        return define(ProblemSpec(gymnasium=name), named_at or Source(path))
    if not path.is_file() and named_at:
        raise named_at.error(f"there is no file {path}. A path starts from this file's folder.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise Source(path).error('this is a workbook. Save its sheet as "CSV UTF-8", and give that file.')
    if path.suffix.lower() == ".py":
        return define(ProblemSpec(python=path.name), Source(path))
    if path.suffix.lower() in (".csv", ".tsv"):
        listing = read_spreadsheet(path)
        return LoadedProblem(ProblemSpec(csv=path.name), Source(path), listing)
    source = read_yaml(path)
    return define(source.validate(ProblemSpec), source)
