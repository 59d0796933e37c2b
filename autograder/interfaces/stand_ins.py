"""Modules that a course's files import only for their demos."""

import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any, NoReturn


class _DemoOnly(ModuleType):
    """Any name can be imported from it. Calling one stops the demo, which then is skipped."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)

        def absent(*arguments: Any, **options: Any) -> NoReturn:
            raise ImportError(f"{self.__name__}.{name} is for the demo, and is not there during grading")

        return absent


def for_demos_only(names: Iterable[str]) -> None:
    sys.modules.update({name: _DemoOnly(name) for name in names})
