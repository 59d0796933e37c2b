"""An instructor's solution and what assignment.yaml says of it, as a course."""

import ast
import hashlib
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from autograder.authoring.code import Answer, Arguments, Course, Function, Mistake, Style, Unsuitable
from autograder.code.calling.interface import Interface, split_name
from autograder.sandbox.protocol import CallOutcome
from autograder.solution.declared import compiled
from autograder.solution.entry import CLASS, OWN_ALGORITHM, THEIRS, BadEntry, Declared
from autograder.solution.examples import example_arguments
from autograder.solution.source import SolutionFile, outside_modules, parameters_of
from autograder.solution.starter import Starter

if TYPE_CHECKING:
    from autograder.solution.running import SolutionRunner

INTERFACE = "solution"
_SUPPORT = """\
_GIVEN, _made = {source!r}, {{"__name__": "builtins"}}


def given_class(name):
    if name not in _made:
        exec(_GIVEN, _made)
    return _made[name]
"""


class WrongSolution(NamedTuple):
    name: str
    source: SolutionFile
    what: str
    advice: str
    slip: bool


class Entry(NamedTuple):
    declared: Declared
    examples: Sequence[str] = ()


class OwnCourse:
    """Calling it gives the course. It runs nothing until cases are drawn, and can be pickled."""

    def __init__(
        self,
        source: SolutionFile,
        entries: Sequence[Entry],
        given: Sequence[str] = (),
        packages: Sequence[str] = (),
        right: Sequence[SolutionFile] = (),
        wrong: Sequence[WrongSolution] = (),
        ungraded: Sequence[str] = (),
    ) -> None:
        self.source, self.entries, self.given = source, entries, given
        self.packages, self.right, self.wrong, self.ungraded = packages, right, wrong, ungraded
        self._course: Course | None = None
        self._answers: dict[tuple[str, str], Answer | None] = {}
        self._runners: dict[Path, SolutionRunner] = {}

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return OwnCourse, (
            self.source,
            self.entries,
            self.given,
            self.packages,
            self.right,
            self.wrong,
            self.ungraded,
        )

    def __call__(self) -> Course:
        if self._course is None:
            name, beside = self.source.path.name, self.source.path.with_name
            helpers = {helper: beside(helper) for helper in self.source.neighbours}
            self._course = Course(
                INTERFACE,
                "",
                (name,),
                [self.function(entry) for entry in self.entries],
                [
                    Style(
                        each.path.name, {**helpers, f"{self.source.path.stem}{each.path.suffix}": each.path}
                    )
                    for each in (self.source, *self.right)
                ],
                stand_ins=dict.fromkeys(self._idle()),
                support=self._support(),
                packages=self.packages,
                handouts=self._handouts,
            )
        return self._course

    def _idle(self) -> list[str]:
        """Students import what the solution's demos do, and Gym, but get their environments from us."""
        return sorted({"gym", "gymnasium", *outside_modules(self.source)} - set(self.packages))

    def _starter(self) -> Starter:
        given_files = [name.removesuffix(".py") for name in self.given if name.endswith(".py")]
        allowed = {*sys.stdlib_module_names, "numpy", *self.packages, *given_files}
        asked = [*(entry.declared.name for entry in self.entries), *self.ungraded]
        return Starter(self.source, asked, self.given, allowed)

    def _support(self) -> str:
        uses_classes = any(
            CLASS in given
            for entry in self.entries
            for given in (*entry.declared.arguments.values(), *entry.declared.made_with.values())
            if not isinstance(given, str)
        )
        return support(self._starter().given_source()) if uses_classes else ""

    def _handouts(self) -> Mapping[str, bytes]:
        files = {name: content for name, content in self.source.neighbours.items() if name in self.given}
        return {**files, self.source.path.name: self._starter().content()}

    def runner(self, source: SolutionFile) -> "SolutionRunner":
        from autograder.solution.running import SolutionRunner

        if source.path not in self._runners:
            interface = Interface(INTERFACE, {}, support=self._support(), packages=self.packages)
            self._runners[source.path] = SolutionRunner(source, interface)
        return self._runners[source.path]

    def function(self, entry: Entry) -> Function:
        declared, node = entry.declared, self.source.function(entry.declared.name)
        described = node or self.source.definitions.get(declared.name)
        if described is None:
            raise BadEntry((), f"{self.source.path.name} does not define {declared.name}.")
        made_by = self.source.function(f"{split_name(declared.name)[1]}.__init__")
        keywords = [
            each.arg for function in filter(None, (node, made_by)) for each in function.args.kwonlyargs
        ]
        function = compiled(
            declared._replace(keyword_only=keywords), others=[e.declared for e in self.entries]
        )
        examples = [example_arguments(declared, function, text, i) for i, text in enumerate(entry.examples)]
        doc = " ".join((ast.get_docstring(described) or "").partition("\n\n")[0].split())
        algorithm = function.algorithm._replace(doc=doc, examples=[*examples, *function.algorithm.examples])
        if len(declared.returns) > 1 and not isinstance(declared.returns, str):
            algorithm = algorithm._replace(returns=f"({', '.join(declared.returns)})")
        function = function._replace(algorithm=algorithm)
        if declared.algorithm == OWN_ALGORITHM:
            function = function._replace(
                algorithm=algorithm._replace(solve=partial(self._answer, function, declared.ties))
            )
        return function._replace(
            signature=_signature(node),
            revision=self._revision(entry),
            rests_on=self._rests_on(declared),
            wrong_solutions=[
                (
                    Mistake(wrong.name, wrong.what, wrong.advice, slip=wrong.slip),
                    self._running(wrong.source, function),
                )
                for wrong in self.wrong
                if self._differs(wrong.source, declared.name)
            ],
            mutants=dict if declared.random else cache(partial(self._mutants, function)),
        )

    def _rests_on(self, declared: Declared) -> list[str]:
        """A class's methods may call one another, which `uses` does not see."""
        from autograder.solution.clues import reached

        name = declared.name
        called = reached(self.source, name) if "." in name else []
        others = [entry.declared.name for entry in self.entries if entry.declared.name != name]
        classes = [given.get(CLASS) for given in declared.arguments.values() if not isinstance(given, str)]
        return [
            other
            for other in others
            if other.partition(".")[2] in declared.after
            or self.source.function(other) in called
            or THEIRS + other.partition(".")[0] in classes
        ]

    def _text_of(self, source: SolutionFile, name: str) -> str:
        """As typed, which is the same in every version of Python."""
        statements = source.needed_by(split_name(each)[1] for each in (name, *self.given))
        return "\n".join(ast.get_source_segment(source.text, statement) or "" for statement in statements)

    def _differs(self, wrong: SolutionFile, name: str) -> bool:
        """A wrong solution may hold any of the functions. It is tried on those whose own text it changes."""
        from autograder.solution.clues import reached

        graded = {entry.declared.name.rpartition(".")[2] for entry in self.entries} - {
            name.rpartition(".")[2]
        }
        theirs, ours = (
            [ast.dump(node) for node in reached(source, name) if node.name not in graded]
            for source in (wrong, self.source)
        )
        return bool(theirs) and theirs != ours

    def _revision(self, entry: Entry) -> str:
        """An edit to one function leaves the others' cases and answers as they were."""
        name = entry.declared.name
        wrong = [
            (*w[:1], *w[2:], self._text_of(w.source, name))
            for w in self.wrong
            if self._differs(w.source, name)
        ]
        parts = (entry, self._text_of(self.source, name), self.source.neighbours, wrong)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def _answer(self, function: Function, ties: str, *arguments: Any) -> Any:
        from autograder.solution.oracle import answering

        if (key := (function.name, repr(arguments))) not in self._answers:
            self._answers[key] = None  # So it stays, if the case is unsuitable.
            self._answers[key] = answering(function, self.runner(self.source), ties)(*arguments)
        if self._answers[key] is None:
            raise Unsuitable
        return self._answers[key]

    def _running(self, source: SolutionFile, function: Function) -> Callable[[Arguments], CallOutcome]:
        def run(arguments: Arguments) -> CallOutcome:
            from autograder.solution.oracle import TURNS
            from autograder.solution.probing import attempt

            return self.runner(source).run(function.name, [attempt(function, arguments, TURNS)])[0]

        return run

    def _mutants(self, function: Function) -> Mapping[str, Callable[[Arguments], CallOutcome]]:
        from autograder.solution.mutants import mutants_of

        graded = [entry.declared.name for entry in self.entries]
        return mutants_of(self.source, self.runner(self.source), function, [*graded, *self.given])


def support(given_source: str) -> str:
    """Helpers for calls that make an object of one of the given classes."""
    return _SUPPORT.format(source=given_source)


def _signature(node: ast.FunctionDef | None) -> list[str]:
    """Without annotations or defaults, which may name what students are not given."""
    return [parameter.arg for parameter, _ in parameters_of(node)] if node else []
