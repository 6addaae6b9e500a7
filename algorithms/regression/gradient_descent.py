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


def update(w: Vector, Phi: Matrix, t: Vector, alpha: float) -> Vector:
    """One step downhill on the mean of ½(wᵀφ − t)²."""
    return w - alpha * gradient(w, Phi, t)


def gradient(w: Vector, Phi: Matrix, t: Vector) -> Vector:
    """The mean of (wᵀφ − t)φ over the rows φ of Φ."""
    error = Phi @ w - t
    return Phi.T @ error / len(t)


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
    for alpha, rows in zip(rates, batches):
        batch = Phi[rows], t[rows]
        decay = penalty * w  # the gradient of the penalty
        slope = gradient(w, *batch) + decay
        if np.linalg.norm(slope) < tolerance:
            return
        w = update(w, *batch, alpha) - alpha * decay
        yield Update(rows, slope, alpha, w)


def decaying(alpha: float, patience: float = 1) -> Iterator[float]:
    """Rates that fall like 1/k, and have halved after `patience` steps."""
    return (alpha * patience / (patience + k) for k in count())


def epochs(N: int, size: int, rng: Generator | None = None) -> Iterator[Indices]:
    """Endless passes over N rows in batches: shuffled anew for each pass, or in order without `rng`."""
    while True:
        order = rng.permutation(N) if rng else np.arange(N)
        for start in range(0, N, size):
            yield order[start : start + size].copy()
