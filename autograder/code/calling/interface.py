"""What the student's process is told about an assignment. It is plain data, and students may read it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from autograder.sandbox.protocol import Program

DRIVER = "autograder.code.calling.driver"


class Call(NamedTuple):
    """A few lines of Python that put one case to the student's code. Feedback shows the same lines.

    Every text here may use the algorithm's parameters and the shapes of `autograder.code.calling.shapes`.
    """

    code: str  # The value of its last line is `result`.
    given: Mapping[str, str] = {}  # Variables for `code`, such as {"P": "gym_table(P)"}.
    read: str = "result"  # The result in the algorithm's own shape.
    when: str = ""  # Chooses among a function's calls, such as "'nS' in parameters('value_iteration')".
    offered: Mapping[str, str] = {}  # Further arguments, passed only if the student's signature names them.
    shared: Sequence[str] = ()  # Variables that also become globals of the student's module.
    helpers: Sequence[str] = ()  # Their functions to which it must pass on the case's `gamma`.
    rescue: str = ""  # Gives `result` if `code` raises `error`. It may run the code `again()`.
    unchanged: Sequence[str] = ()  # Variables that it must leave as they were.
    # For a second run: variables whose terminal states pay for ever. Code that heeds `done` never sees that.
    paying: Mapping[str, str] = {}
    # For further runs: changes to the case that make two actions the best. Its choice must then vary.
    # One of them gives None where there is only one action.
    tied: Mapping[str, str] = {}
    # Changes to `given` that hold its tables in other containers. Each is tried if the code raises.
    otherwise: Sequence[Mapping[str, str]] = ()
    draws: int = 0  # For random code: it is run so many times, and the result is how often each value came.
    rarest: float = 0.02  # Values that come less often than this are left out of it.


class Target(NamedTuple):
    """One graded name, and the ways to call it."""

    parameters: Sequence[str]
    calls: Sequence[Call]
    older_names: Mapping[
        str, str
    ] = {}  # The function, or methods, to use where those that are called are absent.


class Interface(NamedTuple):
    name: str
    files: Mapping[str, Sequence[str]]  # Each with the graded functions and classes that it defines.
    targets: Mapping[str, Target] = {}  # Any other name is a function that takes its case by position.
    stand_ins: Mapping[
        str, str
    ] = {}  # The source of each module that we supply; "" for one that does nothing.
    support: str = ""  # The source of further helpers for the calls.
    shapes: Sequence[str] = ()  # Further modules of ours whose `__all__` the calls may use.
    packages: Sequence[str] = ()  # What students may import beside numpy, as pip names it.
    first_counts: bool = False

    @property
    def program(self) -> Program:
        idle = tuple(name for name, source in self.stand_ins.items() if not source)
        return Program(tuple(self.files), DRIVER, (self,), tuple(self.packages), idle, self.first_counts)

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Interface":
        """JSON has lists in place of tuples."""
        interface = cls(*fields)
        targets = {
            name: Target(parameters, [Call(*call) for call in calls], older)
            for name, (parameters, calls, older) in interface.targets.items()
        }
        return interface._replace(targets=targets)


def split_name(name: str) -> tuple[str, str]:
    """The file's stem, if any, and the top-level name in `function`, `Class.method` or `file:function`."""
    file, _, rest = name.rpartition(":")
    return file.removesuffix(".py"), rest.partition(".")[0]
