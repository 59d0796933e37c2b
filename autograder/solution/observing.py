"""Everything that one call of the solution gave: its result, and what it changed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from autograder.authoring.code import Arguments, Function
from autograder.sandbox.protocol import CallOutcome
from autograder.solution.entry import IGNORED, Declared
from autograder.solution.oracle import TURNS
from autograder.solution.probing import attempt
from autograder.solution.running import SolutionRunner


class Settled(NamedTuple):
    declared: Declared
    warning: str = ""
    doubt: str = ""  # Why the instructor must fill something in.


class Observed(NamedTuple):
    """What a function that is compiled for trying gives."""

    result: Any
    arguments: dict[str, Any]
    attributes: dict[str, Any]
    record: str | None  # Of a loop's actions.
    sets: Sequence[int | None] = ()  # The keys of the parts that hold a set, which is sent as a list.
    is_an_object: bool = False  # The result is sent as a dict of its attributes.


class ResultPart(NamedTuple):
    key: int | str | None  # Its place or name in the result, or None for the whole.
    changed: bool  # It is an argument or attribute, with the name `key`.
    value: Any


def observe(runner: SolutionRunner, function: Function, arguments: Arguments, seed: int = 0) -> CallOutcome:
    return runner.run(function.name, [attempt(function, arguments, TURNS, seed=seed)])[0]


def parts_of(
    runner: SolutionRunner, function: Function, arguments: Arguments, after: Observed
) -> list[ResultPart]:
    """What it returned, and then what differs from the same call without its last step."""
    call = function.calls[0]
    setup = [line for line in call.code.split("\n") if line.startswith(("agent = ", "hold(", "for _step"))]
    unrun = call._replace(code="\n".join([*setup, "[]"]))
    outcome = observe(runner, function._replace(calls=[unrun]), arguments)
    before = Observed(*outcome.value) if outcome.status == "returned" else Observed(None, {}, {}, None)
    returned = [] if after.result is None else [ResultPart(None, False, after.result)]
    if isinstance(after.result, tuple):
        returned = [ResultPart(i, False, value) for i, value in enumerate(after.result)]
    elif isinstance(after.result, dict) and all(str(key).isidentifier() for key in after.result):
        returned += [ResultPart(key, False, value) for key, value in after.result.items()]
    now, then = after.attributes | after.arguments, before.attributes | before.arguments
    return returned + [
        ResultPart(name, True, x) for name, x in now.items() if repr(x) != repr(then.get(name))
    ]


def with_results(
    declared: Declared, result: Any, parts: Sequence[ResultPart], words: Sequence[str]
) -> Declared:
    changes = {str(part.key): word for part, word in zip(parts, words) if part.changed}
    given = {part.key: word for part, word in zip(parts, words) if not part.changed}
    returns: Any = given.get(None, IGNORED)
    if given and None not in given:
        returns = [given.get(i, IGNORED) for i in range(len(result))] if isinstance(result, tuple) else given
    return declared._replace(returns=returns, changes=changes)
