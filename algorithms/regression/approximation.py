"""Three ways to handle a posterior over one weight, known only up to its normaliser."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector

LogDensity = Callable[[float], float]


class Draw(NamedTuple):
    proposal: float
    chance: float
    u: float
    w: float  # after the draw


def acceptance(p_new: float, p_old: float) -> float:
    """The chance of moving to a proposal. The normaliser of p cancels."""
    return min(1, p_new / p_old)


def metropolis(
    p: Callable[[float], float],
    w: float,
    stride: float,
    rng: Generator,
) -> Iterator[Draw]:
    """A random walk that visits each w in proportion to p(w)."""
    while True:
        proposal = w + stride * rng.normal()
        chance = acceptance(p(proposal), p(w))
        u = rng.random()
        if u < chance:
            w = proposal
        yield Draw(proposal, chance, u, w)


def laplace(log_p: LogDensity, grid: Vector) -> tuple[float, float]:
    """The mode, and the variance of the Gaussian that bends like p there."""
    w, h = float(max(grid, key=log_p)), 1e-4
    for _ in range(5):  # Newton's method, from the best point of the grid
        slope = (log_p(w + h) - log_p(w - h)) / (2 * h)
        bend = (log_p(w + h) - 2 * log_p(w) + log_p(w - h)) / h**2
        w -= slope / bend
    return w, -1 / bend


def on_grid(log_p: LogDensity, grid: Vector) -> Vector:
    """The density, normalised by brute force on an even grid."""
    logs = np.array([log_p(w) for w in grid])
    p = np.exp(logs - logs.max())
    return np.asarray(p / (p.sum() * (grid[1] - grid[0])))
