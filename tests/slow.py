import pytest


def slow_for(names, *slow):
    """The names as a test's parameters, of which only `make test-all` runs the slow ones."""
    return [pytest.param(name, marks=[pytest.mark.slow] if name in slow else []) for name in names]
