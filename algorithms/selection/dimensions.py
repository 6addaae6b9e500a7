"""The curse of dimensionality: what happens to neighbourhoods as features are added."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


class Dimension(NamedTuple):
    M: int
    distances: Vector  # from the first query to every point
    ratio: float  # nearest distance over farthest, averaged over the queries
    side: float  # of a cube that holds the share r of the volume


def add_dimensions(X: Matrix, queries: Matrix, r: float) -> Iterator[Dimension]:
    """Measure distances on the first M = 1, 2, 3, … features."""
    squared = np.zeros((len(queries), len(X)))
    for j in range(X.shape[1]):
        squared = squared + (queries[:, j, None] - X[:, j]) ** 2
        distances = np.sqrt(squared)
        ratios = distances.min(axis=1) / distances.max(axis=1)
        yield Dimension(j + 1, distances[0].copy(), ratios.mean(), edge(r, j + 1))


def edge(r: float, M: int) -> float:
    """The side of a cube that holds the share r of the unit cube."""
    return float(r ** (1 / M))
