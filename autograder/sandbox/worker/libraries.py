"""What student code may import beyond the standard library, and the seeding of its random numbers."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_SEED = 20240229
_GENERATORS = ("random", "numpy.random")


def install(numpy: str | None) -> None:
    sys.meta_path.insert(0, _Finder(numpy))
    if "random" in sys.modules:
        _seed_new_generators(sys.modules["random"])
        reseed()
    bars = ModuleType("tqdm")
    vars(bars).update(tqdm=_Bar, trange=lambda *bounds, **_: _Bar(range(*bounds)), auto=bars, notebook=bars)
    sys.modules.update(dict.fromkeys(("tqdm", "tqdm.auto", "tqdm.notebook"), bars))


def reseed() -> None:
    for name in _GENERATORS:
        if seed := getattr(sys.modules.get(name), "seed", None):
            seed(_SEED)


def _seed_new_generators(random: Any) -> None:
    """Random() and seed() with no argument would ask the system, and give another score on every run."""
    seed = random.Random.seed

    def fixed(self: Any, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(64) if a is None else a, version)

    random.Random.seed, random.seed = fixed, fixed.__get__(random.seed.__self__)


class _Finder:
    """Finds numpy without opening the folder that it shares with other packages."""

    def __init__(self, numpy: str | None) -> None:
        self._numpy = numpy

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name == "numpy" and self._numpy:
            file = os.path.join(self._numpy, "__init__.py")
            spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
            spec.submodule_search_locations, spec.has_location = [self._numpy], True
            return spec
        if name in _GENERATORS and (found := PathFinder.find_spec(name, path)) and found.origin:
            found.loader = _SeedingLoader(name, found.origin)
            return found
        return None


class _SeedingLoader(SourceFileLoader):
    """Seeds a generator that is first imported in the middle of a call."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if self.name == "numpy.random":  # default_rng() with no seed asks this for one.
            module.bit_generator.randbits = sys.modules["random"].getrandbits
        if self.name == "random":
            _seed_new_generators(module)
        if hasattr(module, "seed"):
            module.seed(_SEED)


class _Bar:
    """Stands in for tqdm: a progress bar inside a right function must not fail it."""

    def __init__(self, iterable: Iterable[Any] = (), *_: object, **options: object) -> None:
        self._iterable, self.n, self.total = iterable, 0, options.get("total")

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)

    def __enter__(self) -> "_Bar":
        return self

    @staticmethod
    def _ignore(*_: object, **__: object) -> None:
        pass

    __exit__ = update = close = refresh = reset = write = _ignore
    set_description = set_description_str = set_postfix = set_postfix_str = _ignore
