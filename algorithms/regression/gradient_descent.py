"""Gradient descent on the squared error. Batch, mini-batch and stochastic differ only in `batches`."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector

Batch = slice | Indices
EVERY_ROW = slice(None)


class Update(NamedTuple):
    rows: Batch
    gradient: Vector
    rate: float
    w: Vector  # after the update


def gradient_descent(
    Phi: Matrix,
    t: Vector,
    w: Vector,
    *,
    rates: Iterable[float],
    batches: Iterable[Batch],
    penalty: Vector | float = 0,
    tolerance: float = 0,
) -> Iterator[Update]:
    """Minimise the mean of ½(wᵀφ − t)² plus ½ Σ λⱼwⱼ², one batch a step."""
    for rate, rows in zip(rates, batches):
        error = Phi[rows] @ w - t[rows]
        gradient = Phi[rows].T @ error / len(error) + penalty * w
        if np.linalg.norm(gradient) < tolerance:
            return
        w = w - rate * gradient
        yield Update(rows, gradient, rate, w)


def decaying(alpha: float, patience: float = 1) -> Iterator[float]:
    """Rates that fall like 1/k, and have halved after `patience` steps."""
    return (alpha * patience / (patience + k) for k in count())


def epochs(N: int, size: int, rng: Generator | None = None) -> Iterator[Indices]:
    """Endless passes over N rows in batches: shuffled anew for each pass, or in order without `rng`."""
    while True:
        order = rng.permutation(N) if rng else np.arange(N)
        for start in range(0, N, size):
            yield order[start : start + size].copy()
