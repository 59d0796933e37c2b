"""The keys of assignment.yaml that describe an instructor's own solution."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from autograder.assignment.model import Assignment
from autograder.assignment.reading import read_points
from autograder.base.errors import UsageError
from autograder.base.yaml_model import Source, Strict, suggestion
from autograder.problems.spec import TypedAmount

if TYPE_CHECKING:
    from autograder.assignment.functions import CodeSpec
    from autograder.solution.course import Entry, OwnCourse, WrongSolution
    from autograder.solution.source import SolutionFile

USUAL_POINTS = 5
_Given = dict[str, str | dict[str, str]]


class FunctionSpec(Strict):
    """One function or method of your solution."""

    points: TypedAmount | None = None
    algorithm: str = "own"
    """One of ours, such as value_iteration, `own` to judge it against your solution, or `none`."""
    states: Literal["numbered", "named"] = "numbered"
    """Numbered from 0, with terminals that absorb; or named by words, with no actions at a terminal."""
    terminal_rewards: bool = False
    """With named states and rewards by state: a terminal has a reward, which is its value."""
    stale_terminals: bool = False
    """Terminal states have values or rewards that are not 0, so code that ignores `done` is wrong."""
    impossible_outcomes: bool = False
    """The model also lists outcomes of probability 0."""
    large_numbers: bool = False
    """Some cases have values so large that their exp() overflows."""
    none_at_terminals: bool = False
    """The policy that it returns must map each terminal to None, and may not leave it out."""
    ties: Literal["any", "first", "last", "shared", "random"] = "any"
    """Which of exactly tied choices must be taken."""
    random: bool = False
    """With `algorithm: own`: it is called many times, and judged by how often it gives each result."""
    made_with: _Given = Field(default_factory=dict)
    """For a method: the role and shape of each argument of the constructor."""
    made_by: str = Field("", pattern=r"^\w*$")
    """The method that takes `made_with`, such as agent_init, if the constructor takes nothing."""
    holding: _Given = Field(default_factory=dict)
    """For a method: the attributes that are set before the call."""
    after: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For a method: another that is called first, several times, with a list for each of its arguments."""
    arguments: _Given = Field(default_factory=dict)
    """The role and shape of each argument, in order."""
    then: _Given = Field(default_factory=dict)
    """For a function that returns a function: the arguments with which that one is called."""
    assumes: list[str] = Field(default_factory=list)
    """What every case keeps to, in the arguments' names, such as `n_states % n_groups == 0`."""
    also_as: dict[str, str] = Field(default_factory=dict)
    """Other containers to try if a student's code raises, such as `V: array or dict`."""
    unchanged: list[str] = Field(default_factory=list)
    """The arguments that must be left as they were."""
    fixed: dict[str, str] = Field(default_factory=dict)
    """Roles that the function has built in, such as `discount: 0.9`."""
    returns: str | list[str] | dict[str, str] = "ignored"
    """What it returns, or each part of that in order."""
    changes: dict[str, str] = Field(default_factory=dict)
    """The arguments or attributes that it changes in place, and what they then are."""
    accepts: list[str] = Field(default_factory=list)
    """For a loop: what students may do either way, such as terminal-rows or decaying-epsilon."""
    steps: dict[Literal["start", "step", "end"], str] = Field(default_factory=dict)
    """For an agent that is judged whole: its calls, such as `step: agent_step(r, s2)`."""
    examples: list[str] = Field(default_factory=list, max_length=50)
    """Calls that students see first, such as `returns([1, 0, 2], 0.5)`."""


class WrongSpec(Strict):
    """A wrong solution. Students who return what it returns get your words."""

    file: str
    name: str = ""
    """By default the file's name."""
    mistake: str = ""
    """What went wrong, in a sentence."""
    advice: str
    slip: bool = False
    """Whether it leaves the idea intact, and so costs less."""


def _file(typed: str, place: Source) -> SolutionFile:
    from autograder.solution.source import SolutionFile

    path = place.path.parent / typed
    if not path.is_file():
        raise place.error(f"there is no file {path}. Paths start from this file's folder.")
    if path.suffix not in (".py", ".ipynb"):
        raise place.error(f"{typed} must be a .py file or a notebook.")
    return SolutionFile.read(path)


def _entry(name: str, spec: Any, place: Source) -> Entry:
    from autograder.solution.course import Entry
    from autograder.solution.entry import Declared

    if not isinstance(spec, dict):
        raise place.error(
            f"{name} needs its `arguments` and `returns`. `mdpgrade new --from` works them out."
        )
    read = place.validate(FunctionSpec)
    fields = {key: value for key, value in read if key in Declared._fields}
    fields |= {"named": read.states == "named", "ties": "" if read.ties == "any" else read.ties}
    return Entry(Declared(name, **fields), read.examples)


def _wrong(spec: WrongSpec, place: Source) -> WrongSolution:
    from autograder.solution.course import WrongSolution
    from reference.mistakes.catalogue import MISTAKES

    name = spec.name or re.sub(r"[\W_]+", "-", Path(spec.file).stem)
    if name in MISTAKES:
        raise place.error(f"{name} is the name of one of our mistakes. Give yours another `name`.")
    what = spec.mistake or "Your results are those of a mistake that the course staff know."
    return WrongSolution(name, _file(spec.file, place.at("file")), what, spec.advice, spec.slip)


def with_solution(assignment: Assignment, spec: CodeSpec, source: Source) -> Assignment:
    from autograder.solution.course import INTERFACE, OwnCourse
    from autograder.solution.entry import UNGRADED, BadEntry
    from autograder.solution.source import names_bound

    assert spec.solution
    solution, place = _file(spec.solution, source.at("solution")), source.at("functions")
    entries = [_entry(name, typed, place.at(name)) for name, typed in spec.functions.items()]
    ungraded = [entry.declared.name for entry in entries if entry.declared.algorithm == UNGRADED]
    entries = [entry for entry in entries if entry.declared.name not in ungraded]
    if ungraded and not entries:
        raise place.error(f"nothing is graded, since every function has `algorithm: {UNGRADED}`.")
    defined = {*names_bound(solution.tree.body), *solution.definitions, *solution.neighbours}
    for i, name in enumerate(spec.given):
        if name not in defined:
            raise source.at("given", i).error(f"{spec.solution} has no {name}. {suggestion(name, defined)}")
        if name in spec.functions:
            raise source.at("given", i).error(f"{name} is both graded and given. Remove it from one.")
    right = [_file(name, source.at("right", i)) for i, name in enumerate(spec.right)]
    wrong = [_wrong(each, source.at("wrong", i)) for i, each in enumerate(spec.wrong)]
    course, points = OwnCourse(solution, entries, spec.given, spec.packages, right, wrong, ungraded), {}
    for entry in entries:
        name = entry.declared.name
        try:
            course.function(entry)
        except BadEntry as error:
            raise place.at(name, *error.place).error(str(error)) from None
        typed = spec.functions[name].get("points")
        points[name] = read_points(name, typed, place) if typed else Fraction(USUAL_POINTS)
        if not points[name]:
            raise place.at(name).error(f"{name} is worth 0 points. Give it some, or remove it.")
    return assignment._replace(interface=INTERFACE, functions=points, own_course=course)


def own_course(assignment: Assignment) -> OwnCourse | None:
    return assignment.own_course if assignment.interface == "solution" else None  # type: ignore[return-value]


def packed(assignment: Assignment, settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The settings and files of autograder.zip, in which each solution has a folder of its own."""
    files: dict[str, bytes] = {}
    if assignment.packages:
        files["requirements/packages.txt"] = "".join(map(_pinned, assignment.packages)).encode()
    if (course := own_course(assignment)) is None:
        return dict(settings), files

    def placed(folder: str, solution: SolutionFile) -> str:
        for name, content in {**solution.neighbours, solution.path.name: solution.content}.items():
            files[f"solutions/{folder}/{name}"] = content
        return f"solutions/{folder}/{solution.path.name}"

    wrong = [
        {"file": placed(f"wrong{i}", each.source), "name": each.name, "mistake": each.what}
        | {"advice": each.advice, "slip": each.slip}
        for i, each in enumerate(course.wrong)
    ]
    right = [placed(f"right{i}", each) for i, each in enumerate(course.right)]
    return {**settings, "solution": placed("own", course.source), "right": right, "wrong": wrong}, files


def _pinned(package: str) -> str:
    """At most the version that was tried here: Gradescope's Python may be too old for that very one."""
    from importlib import metadata

    try:
        return f"{package}<={metadata.version(package)}\n"
    except metadata.PackageNotFoundError:
        raise UsageError(f"{package} is not installed here. Run: python -m pip install {package}") from None


def solution_files(assignment: Assignment) -> list[Path]:
    if (course := own_course(assignment)) is None:
        return []
    solutions = [course.source, *course.right, *(each.source for each in course.wrong)]
    return [each.path.with_name(name) for each in solutions for name in (each.path.name, *each.neighbours)]
