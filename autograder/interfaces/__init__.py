"""How a check's call reaches the student's code, for each shape of submission.

A driver is a module that the worker imports before the walls go up. It holds no solution, and has:

    prepare() -> None                       runs before the student's files load
    bind(name, modules) -> callable | None  the callable for one graded name; `modules` maps each of the
                                            interface's files that was uploaded, by stem, to its module
"""

from typing import NamedTuple


class Interface(NamedTuple):
    name: str
    files: tuple[str, ...]
    driver: str


INTERFACES = {
    "coding": Interface("coding", ("solution.py",), "autograder.interfaces.coding"),
    "cs234": Interface("cs234", ("vi_and_pi.py",), "autograder.interfaces.cs234"),
    "cs188": Interface(
        "cs188", ("valueIterationAgents.py", "qlearningAgents.py"), "autograder.interfaces.cs188"
    ),
}
