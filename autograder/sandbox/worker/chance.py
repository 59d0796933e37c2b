"""Making every source of random numbers repeatable, so that the same code gets the same score."""

import os
import sys
from _random import Random  # Far quicker to import than `random`.
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from autograder.sandbox.worker import older

_GENERATORS = ("random", "numpy.random")
_PRIME = 4_294_967_291  # The largest that numpy takes as a seed.


class _Entropy:
    """Stands in for the system's. Each unseeded generator gets new bits from it."""

    def __init__(self) -> None:
        self.call = b""
        self.stream: Random | None = None

    @property
    def seed(self) -> int:
        return int.from_bytes(self.call, "little") % _PRIME

    def restart(self, call: bytes) -> None:
        self.call, self.stream = call, None

    def urandom(self, size: int) -> bytes:
        if self.stream is None:
            self.stream = Random(self.seed + _PRIME)  # Not the stream that `random` itself gives.
        return self.stream.getrandbits(8 * size).to_bytes(size, "little")


_entropy = _Entropy()


def install() -> None:
    """numpy's unseeded generators, `secrets` and SystemRandom all end at os.urandom."""
    os.urandom = _entropy.urandom
    sys.meta_path.insert(0, _SeedingFinder())
    if "random" in sys.modules:
        _take_over(sys.modules["random"])


def reseed(call: bytes = b"") -> None:
    """Each case has its own draws, and the same ones every time."""
    _entropy.restart(call)
    for name in _GENERATORS:
        if seed := getattr(sys.modules.get(name), "seed", None):
            seed(_entropy.seed)


def _take_over(random: Any) -> None:
    """Random() and seed() with no argument ask the system from C."""
    seed = random.Random.seed

    def fixed(self: Any, a: Any = None, version: int = 2) -> None:
        seed(self, int.from_bytes(_entropy.urandom(8), "little") if a is None else a, version)

    random.Random.seed, random.seed = fixed, fixed.__get__(random.seed.__self__)
    random._urandom = _entropy.urandom
    older.restore_in_random(random)


class _SeedingFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in _GENERATORS:
            return None
        standard = [folder for folder in sys.path if os.path.exists(f"{folder}/os.py")]
        found = PathFinder.find_spec(name, path or standard)
        if found and found.origin:
            found.loader = _SeedingLoader(name, found.origin)
        return found


class _SeedingLoader(SourceFileLoader):
    """Seeds a generator that is first imported in the middle of a call."""

    def exec_module(self, module: ModuleType) -> None:
        # What the import itself draws must not shift the draws of this one call.
        stream, _entropy.stream = _entropy.stream, None
        super().exec_module(module)
        _entropy.stream = stream
        if self.name == "random":
            _take_over(module)
        module.seed(_entropy.seed)
