"""Running untrusted code. See docs/sandbox.md.

`worker/` runs in the student's process; everything else here runs in ours.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.sandbox.runner import Sandbox
    from autograder.sandbox.walls import Isolation, NoWalls, require_walls

__all__ = ["Isolation", "NoWalls", "Sandbox", "require_walls"]


def __getattr__(name: str) -> Any:
    # The worker imports this package too, and must not pay for the grader's half of it.
    if name not in __all__:
        raise AttributeError(name)
    from autograder.sandbox import runner, walls

    return getattr(runner if name == "Sandbox" else walls, name)
