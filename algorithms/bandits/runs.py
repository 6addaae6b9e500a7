"""What the strategies share, for many independent runs at once. A matrix is runs × arms."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector

SAFE_EXPONENT = 30


def rounds(counts: Matrix) -> Iterator[int]:
    """The numbers t of the rounds that follow these pulls."""
    return count(int(counts[0].sum()) + 1)


def estimates(counts: Matrix, totals: Matrix, Q0: float = 0) -> Matrix:
    """Each arm's mean reward, or Q0 until it is tried."""
    return np.where(counts > 0, totals / np.maximum(counts, 1), Q0)


def in_each_run(rule: Callable[[Vector, float], Vector], values: Matrix, setting: float) -> Matrix:
    """Applies a rule for one run's arms. With many runs, each arm's number is a vector of them."""
    if len(values) == 1:
        return rule(values[0], setting)[None]
    return rule(values.T, setting).T


def shifted(values: Matrix, tau: float = 1) -> Matrix:
    """Less the greatest in each run where exp(value / τ) might overflow. No share of the total changes."""
    greatest = values.max(axis=1, keepdims=True)
    return np.asarray(values - np.where(np.abs(greatest) > SAFE_EXPONENT * tau, greatest, 0))


def draw(pi: Matrix, rng: Generator) -> Indices:
    """One arm for each run, with these probabilities."""
    passed = pi[:, :-1].cumsum(axis=1) <= rng.random((len(pi), 1))
    return np.asarray(passed.sum(axis=1))
