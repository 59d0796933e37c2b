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
}
