"""A problem that the instructor's own Python function builds. It runs unconfined, as their scripts do."""

import inspect
import math
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from fractions import Fraction
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from autograder.base.text import clip
from autograder.base.yaml_model import Source, read_text, suggestion
from autograder.problems.distributions import distribution
from autograder.problems.listed import laid_out
from autograder.problems.numbers import NumberReader, checked_share
from autograder.problems.problem import END, Dynamics, unused
from autograder.problems.spec import ProblemSpec
from autograder.questions.algebra import formula_text
from autograder.written.answers import label
from reference.engine.model import MAX_OUTCOMES
from reference.mdp import Transitions
from reference.types import Number

USUAL_NAME = "transitions"
_MODULE = "mdpgrade_problem"
_SHAPES = (
    "Return {state: {action: [(probability, next_state, reward), ...]}}, "
    "or yield (state, action, next_state, probability, reward) for each transition."
)
ListedStep = tuple[Any, Any, Any, Any, Any, bool]  # (s, a, s2, p, r, done)


class ProblemProgram(NamedTuple):
    code: str
    name: str  # Of the function.
    function: Callable[..., Any]
    path: Path | None  # None if the code stands in the YAML file.
    place: Source

    @property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    def standing_alone(self) -> str:
        """As the value of `python`, with no file."""
        return self.code if self.path is None else f"{self.code}\n{USUAL_NAME} = {self.name}\n"

    def world(self, spec: ProblemSpec, numbers: NumberReader, source: Source) -> Dynamics:
        arguments = {}
        for name, parameter in self.parameters.items():
            if name in numbers.names:
                x = numbers.value(name)
                arguments[name] = int(x) if isinstance(x, Fraction) and x.denominator == 1 else x
            elif parameter.default is parameter.empty:
                raise self.place.error(f"{self.name} needs {name!r}. Give it under 'numbers'.")
        with _running(self.path, self.place):
            steps = list(_steps(self.function(**arguments)))
        return laid_out(_table(steps, self.place), lambda _: self.place, spec, source)


def read_program(typed: str, place: Source) -> ProblemProgram:
    if "\n" in typed:
        code, name, path = typed, "", None
    else:
        file, _, name = typed.rpartition(":") if ".py:" in typed else (typed, "", "")
        path = place.path.parent / file
        if not path.is_file():
            raise place.error(f"there is no file {path}. A path starts from this file's folder.")
        code = read_text(path)
    module = sys.modules[_MODULE] = ModuleType(_MODULE)  # A dataclass looks its module up.
    with _running(path, place):
        exec(compile(code, _MODULE, "exec"), vars(module))
    own = {key: f for key, f in vars(module).items() if inspect.isfunction(f) and f.__module__ == _MODULE}
    name = name.strip() or (next(iter(own)) if len(own) == 1 else USUAL_NAME)
    if not callable(function := getattr(module, name, None)):
        raise place.error(
            f"there is no function {name!r}. Name it, as in FILE.py:FUNCTION. {suggestion(name, own)}"
        )
    return ProblemProgram(code, name, function, path, place)


@contextmanager
def _running(path: Path | None, place: Source) -> Iterator[None]:
    """Reports a fault at the instructor's own line. What they print must not mix with our output."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == _MODULE
        ]
        line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
        if path:
            place = Source(path, line=line)
        elif line and place.line:
            place = place._replace(line=place.line + line)
        raise place.error(f"{type(error).__name__}: {clip(str(error), 300)}") from None


def _steps(result: Any) -> Iterator[ListedStep]:
    if isinstance(result, Mapping):
        rows: Iterable[Any] = (
            (s, a, s2, p, *rest) for s in result for a in result[s] for p, s2, *rest in result[s][a]
        )
    elif isinstance(result, Iterable):
        rows = result
    else:
        raise TypeError(f"it returned {result!r}. {_SHAPES}")
    for count, row in enumerate(rows):
        if count >= MAX_OUTCOMES:
            raise ValueError(f"it gives more transitions than the limit of {MAX_OUTCOMES:,}.")
        if not isinstance(row, Sequence) or isinstance(row, str) or len(row) not in (5, 6):
            raise TypeError(f"{row!r} is not a transition. {_SHAPES}")
        s, a, s2, p, r, *done = row
        yield label(_plain(s)), label(_plain(a)), label(_plain(s2)), _exact(p), _exact(r), any(done)


def _plain(name: Any) -> Any:
    """3.0 is the state 3, and 0.1 + 0.2 the state 0.3. Under another label each would be a new ending."""
    if isinstance(name, tuple | list):
        return tuple(map(_plain, name))
    if not isinstance(name, Real) or isinstance(name, bool) or not math.isfinite(name):
        return name
    x = Fraction(_exact(name))
    return int(x) if x.denominator == 1 else x if isinstance(name, Fraction) else float(x)


def _exact(x: Any) -> Number:
    """A float that is all but a short number stands for it, as 1 - 0.7 does for 0.3."""
    if hasattr(x, "names"):  # A variable of a question.
        return x
    if not isinstance(x, Real) or isinstance(x, bool):
        raise TypeError(f"{x!r} is not a number. {_SHAPES}")
    printed = Fraction(str(x))
    short = printed.limit_denominator(10**6)
    return short if isinstance(x, float) and abs(short - printed) * 10**14 <= abs(printed) else printed


def _table(steps: Sequence[ListedStep], place: Source) -> Transitions:
    """A state that no step starts from is terminal."""
    if not steps:
        raise place.error(f"the function gives no transitions. {_SHAPES}")
    active = {s for s, _, s2, _, r, done in steps if not done or s2 != s or r != 0}
    end = unused(END, active)
    table: dict[str, dict[str, list[tuple[Number, str, Number]]]] = {}
    for s, a, s2, p, r, done in steps:
        if s in active:
            p = checked_share(p, f"the probability of {s}, {a}, {s2}", place)
            table.setdefault(s, {}).setdefault(a, []).append((p, end if done and s2 in active else s2, r))
    for s, actions in table.items():
        for a, outcomes in actions.items():
            shares = [p for p, _, _ in outcomes]
            if (probabilities := distribution(shares)) is None:
                total = formula_text(sum(shares))
                raise place.error(f"the probabilities of {a!r} in state {s!r} sum to {total}, not 1.")
            actions[a] = [(p, s2, r) for p, (_, s2, r) in zip(probabilities, outcomes)]
    reached = [s2 for s in table for a in table[s] for _, s2, _ in table[s][a]]
    return table | {s: {} for s in reached if s not in table}
