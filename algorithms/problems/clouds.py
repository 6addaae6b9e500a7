"""Made-up points in the plane, in classes numbered from 0. Classes alternate from row to row."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.arrays import Matrix, Vector


def blobs(N: int, centres: ArrayLike, spread: float, rng: Generator) -> tuple[Matrix, Vector]:
    """One round Gaussian cloud for each centre."""
    means = np.asarray(centres, dtype=float)
    classes = np.arange(N) % len(means)
    return means[classes] + rng.normal(0, spread, (N, 2)), classes.astype(float)


def separable(N: int, rng: Generator) -> tuple[Matrix, Vector]:
    """Two clouds with an empty strip between them."""
    t = np.arange(N) % 2.0
    across = (2 * t - 1) * (0.35 + np.abs(rng.normal(0.5, 0.7, N)))
    along = rng.normal(0, 1.1, N)
    return np.outer(across, [0.8, 0.6]) + np.outer(along, [-0.6, 0.8]) + [0.6, 0.4], t


def xor(N: int, rng: Generator) -> tuple[Matrix, Vector]:
    X, corner = blobs(N, [[1.2, 1.2], [-1.2, 1.2], [-1.2, -1.2], [1.2, -1.2]], 0.4, rng)
    return X, corner % 2


def rings(N: int, rng: Generator) -> tuple[Matrix, Vector]:
    t = np.arange(N) % 2.0
    radius, angle = 2.2 - 1.4 * t + rng.normal(0, 0.2, N), rng.uniform(0, 2 * np.pi, N)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), t


def moons(N: int, rng: Generator, noise: float = 0.25) -> tuple[Matrix, Vector]:
    t = np.arange(N) % 2.0
    angle = rng.uniform(0, np.pi, N)
    arc = np.column_stack([1.8 * np.cos(angle) - 0.9, 1.8 * np.sin(angle) - 0.45])
    return (1 - 2 * t)[:, None] * arc + rng.normal(0, noise, (N, 2)), t
