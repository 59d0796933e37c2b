"""Stands in for the little of scipy that learners use inside their functions: a coin, a softmax, a solver."""

from types import SimpleNamespace


def _numpy():
    import numpy  # Slow to import, and a file that never uses this module may not need it.

    return numpy


def softmax(x, axis=None):
    np = _numpy()
    weights = np.exp(np.asarray(x) - np.max(x, axis=axis, keepdims=True))
    return weights / weights.sum(axis=axis, keepdims=True)


def solve(a, b):
    return _numpy().linalg.solve(a, b)


def inv(a):
    return _numpy().linalg.inv(a)


bernoulli = SimpleNamespace(rvs=lambda p, size=None: _numpy().random.binomial(1, p, size))
linalg = SimpleNamespace(solve=solve, inv=inv)
special = SimpleNamespace(softmax=softmax)
stats = SimpleNamespace(bernoulli=bernoulli)
