"""A graded function is an algorithm as one course asks for it. A course is a set of those."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from autograder.code.calling.interface import Call, Interface, Target, split_name
from autograder.code.declaring.algorithm import RESULTS, Algorithm, Arguments
from autograder.code.declaring.drawing import Draw, Unsuitable
from autograder.code.declaring.names import Name, exactly, mapped
from autograder.code.declaring.setting import Setting
from autograder.code.declaring.themes import Theme
from autograder.code.judge.data import Answer, Shape
from autograder.sandbox.protocol import CallOutcome
from reference.mistakes import Mistake
from reference.mistakes.model import ARRAYS
from reference.mistakes.variation import Steps

_ARRAY_RESULTS = {
    "values": "an array with the value of each state",
    "weights": "an array with every weight",
    "probabilities": "an array with the probability of each action",
    "q_table": "an array with a row for each state",
    "policy": "an array with an entry for each state",
    "pair": "the pair (V, policy), each an array with one entry for each state",
}


class Function(NamedTuple):
    name: str  # `function`, `Class.method` or `Class`, after `file:` where two files share a name.
    algorithm: Algorithm
    calls: Sequence[Call] = ()  # One has no `when`, and feedback shows it. Without any, it is by position.
    points: float = 5
    setting: Setting = Setting()
    rests_on: Sequence[str] = ()  # Other graded functions that its calls go through.
    older_names: Mapping[str, str] = {}
    signature: Sequence[str] = ()  # The starter's parameters, where they are not the algorithm's.
    revision: str = ""  # Changes with whatever its answers rest on outside mdpgrade, such as a solution.
    # These are run only when a suite is built or audited. Each takes a case's arguments as students get them.
    wrong_solutions: Sequence[tuple[Mistake, Callable[[Arguments], CallOutcome]]] = ()
    mutants: Callable[[], Mapping[str, Callable[[Arguments], CallOutcome]]] = dict
    # Answers a caller's case and a question from this function's entry in the support's `STAND_INS`.
    lends: Callable[..., Any] | None = None

    @classmethod
    def of(cls, algorithm: Algorithm) -> "Function":
        """Under the algorithm's own name and signature."""
        shaped = {name: role.shape for name, role in algorithm.parameters.items() if role.shape}
        given = {name: f"{shape.__name__}({name})" for name, shape in shaped.items()}
        calls = [Call(f"{algorithm.name}({', '.join(algorithm.parameters)})", given)] if given else []
        return cls(algorithm.name, algorithm, calls, algorithm.points)

    @property
    def shape(self) -> Shape:
        return self.algorithm.shape

    @property
    def parameters(self) -> list[str]:
        return list(self.algorithm.parameters)

    @property
    def iterates(self) -> bool:
        return self.algorithm.iterates

    @property
    def returns(self) -> str:
        in_arrays = _ARRAY_RESULTS.get(self.shape) if self.setting.arrays else None
        return self.algorithm.returns or in_arrays or RESULTS[self.shape][1]

    @property
    def mistakes(self) -> Mapping[str, Mistake]:
        from reference.mistakes.catalogue import MISTAKES  # Only wrong work needs it.

        return MISTAKES | {mistake.name: mistake for mistake in self.algorithm.mistakes}

    @property
    def concerns(self) -> Sequence[Callable[..., Any] | str]:
        """What a mistake must apply to, if it is to be made here."""
        definitions = self.algorithm.like or [self.algorithm.definition]
        return (
            [*definitions, ARRAYS] if self.setting.arrays and "model" in self.algorithm.roles else definitions
        )

    @property
    def kind_of_case(self) -> str:
        """While this stays the same, stored cases can still be put to the function."""
        setting = self.setting
        return repr((self.algorithm.roles, setting.arrays, setting.rewards, setting.zero_terminals))

    @property
    def examples(self) -> list[Arguments]:
        """Exact, and only those that are fair here."""
        return list(filter(self.is_fair, map(self.in_setting, self.algorithm.examples)))

    def in_setting(self, example: Arguments) -> Arguments:
        if not self.setting.arrays:
            return tuple(exactly(example))
        return tuple(exactly(_with_placeholders(self.algorithm.roles, example)))

    def is_fair(self, arguments: Arguments) -> bool:
        try:
            self.answer(arguments)
        except Unsuitable:
            return False
        return True

    def adapted(self, theme: Theme) -> Theme | None:
        """The theme as it applies here, if it does."""
        varied = [role.name for role in self.algorithm.parameters.values() if role.themed]
        if (theme.needs and theme.needs not in varied) or (theme.shapes and self.shape not in theme.shapes):
            return None
        return self.setting.adapted(theme, plans="model" in varied)

    def draw(self, draw: Draw) -> Arguments:
        return self.algorithm.draw(draw)

    def answer(self, arguments: Arguments) -> Answer:
        self.setting.require(dict(zip(self.algorithm.roles, arguments)))
        return self.algorithm.answer(arguments, self.setting.lowest)

    def written_with(self, steps: Steps) -> Callable[..., Any]:
        """What a student's code would do, were it made of these steps."""
        definition, roles = steps(self.algorithm.definition), self.algorithm.roles
        shapes = [role.shape for role in self.algorithm.parameters.values()]
        is_shaped = any(shapes)

        def run(*arguments: Any) -> Any:
            seen = self.setting.as_seen(roles, arguments)
            if is_shaped:
                seen = [shape(x) if shape else x for shape, x in zip(shapes, seen)]
            return definition(*seen)

        return run


def _with_placeholders(roles: Sequence[str], example: Arguments) -> Any:
    """An example's own words for states, actions and features, as names that can be numbered."""
    case = dict(zip(roles, example))
    table = case.get("model") or case.get("q_table") or {}
    steps = [step for episode in case.get("episodes", ()) for step in episode]
    words = {
        "state": [*table, *case.get("values", ()), *(s for step in steps for s in (step[0], step[3]))],
        "action": [*(a for s in table for a in table[s]), *(step[1] for step in steps), *case.get("row", ())],
        "feature": list(case.get("weights", ())),
    }
    names = {word: Name(kind, i) for kind in words for i, word in enumerate(dict.fromkeys(words[kind]))}
    return mapped(example, lambda x: names.get(x, x) if isinstance(x, str) else x)


class Style(NamedTuple):
    """Right work. It is tried on the functions that it defines."""

    name: str
    files: Mapping[str, Path]  # By the name under which each is submitted.


class Course(NamedTuple):
    name: str
    title: str
    # With several files, a mapping says which functions and classes each defines.
    files: Sequence[str] | Mapping[str, Sequence[str]]
    functions: Sequence[Function]  # One worth 0 points is graded only where an assignment gives it some.
    styles: Sequence[Style] = ()
    stand_ins: Mapping[str, Path | None] = {}  # None for a module that only demos use.
    support: Path | str = ""  # A file, or the source, of further helpers for the calls.
    shapes: Sequence[str] = ()
    packages: Sequence[str] = ()  # What students may import beside numpy, as pip names it.
    mixes_with: str = ""  # Another course whose functions live in the same files.
    writes_starter: bool = False  # Otherwise the course hands out its own.
    handouts: Callable[[], Mapping[str, bytes]] = dict  # Its own files for the kit, by name.
    # Its bonus tasks rewrite graded names, so a notebook's first definition that was put to use is graded.
    first_counts: bool = False

    def function(self, name: str) -> Function:
        return next(function for function in self.functions if function.name == name)

    @property
    def defining(self) -> Mapping[str, Sequence[str]]:
        if isinstance(self.files, Mapping):
            return self.files
        names = dict.fromkeys(split_name(function.name) for function in self.functions)
        return {file: [name for stem, name in names if stem in ("", Path(file).stem)] for file in self.files}

    @property
    def interface(self) -> Interface:
        targets = {f.name: Target(f.parameters, f.calls, f.older_names) for f in self.functions if f.calls}
        stand_ins = {name: _source(path) for name, path in self.stand_ins.items()}
        further = _source(self.support), self.shapes, self.packages, self.first_counts
        return Interface(self.name, self.defining, targets, stand_ins, *further)

    def mixed_with(self, other: "Course") -> "Course":
        return self._replace(
            functions=[*self.functions, *other.functions],
            styles=[*self.styles, *other.styles],
            shapes=[*self.shapes, *other.shapes],
        )


def _source(given: Path | str | None) -> str:
    return given.read_text(encoding="utf-8") if isinstance(given, Path) else given or ""
