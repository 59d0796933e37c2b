"""Whether the student's code has drawn a random number. This runs in the student's process.

Where the rate of exploring is theirs to choose, no count of actions can show that a loop never explores.
But one that draws nothing cannot explore, whatever its rate.
"""

import os
import re
import sys
from importlib import import_module
from typing import Any

_OWN_GENERATOR = rb"default_rng|Generator|Random\b|RandomState|np_random|secrets|urandom"


def standard() -> Any:
    """The `random` module. Once it is imported every call must seed it, which most work has no need of."""
    return import_module("random")


def states() -> Any:
    numpy = sys.modules.get("numpy.random")
    legacy = numpy.get_state() if numpy else None
    return standard().getstate(), legacy and (legacy[1].tobytes(), *legacy[2:])


def may_have_drawn(before: Any, student: Any) -> bool:
    """A generator of their own may be kept anywhere, so the mere mention of one counts."""
    if states() != before:
        return True
    folder = os.path.dirname(student.__file__)
    for module in list(sys.modules.values()):
        path = getattr(module, "__file__", None)
        if isinstance(path, str) and path.startswith(folder):
            with open(path, "rb") as file:
                if re.search(_OWN_GENERATOR, file.read()):
                    return True
    return False
