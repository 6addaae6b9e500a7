"""K-means: Lloyd's two alternating steps, and ways to start them."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix


class Clustering(NamedTuple):
    moved: bool  # whether this step moved the centres, or assigned the points
    centres: Matrix
    cluster: Indices
    inertia: float


def k_means(X: Matrix, centres: Matrix) -> Iterator[Clustering]:
    """Assign, then move, until no point changes its cluster."""
    before = np.full(len(X), -1)
    while True:
        cluster = squared_distances(X, centres).argmin(axis=1)
        yield Clustering(False, centres, cluster, inertia(X, centres, cluster))
        if (cluster == before).all():
            return
        centres, before = centres.copy(), cluster
        for j in np.unique(cluster):  # a centre with no points stays put
            centres[j] = X[cluster == j].mean(axis=0)
        yield Clustering(True, centres, cluster, inertia(X, centres, cluster))


def squared_distances(X: Matrix, centres: Matrix) -> Matrix:
    """A row for each point, and a column for each centre."""
    return np.column_stack([((X - mu) ** 2).sum(axis=1) for mu in centres])


def inertia(X: Matrix, centres: Matrix, cluster: Indices) -> float:
    """The sum of squared distances from each point to its centre."""
    return float(((X - centres[cluster]) ** 2).sum())


def random_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    return X[rng.choice(len(X), k, replace=False)]


def spread_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    """k-means++: draw each centre by its squared distance to the nearest so far."""
    centres = random_start(X, 1, rng)
    gap = squared_distances(X, centres)[:, 0]
    while len(centres) < k:
        drawn = X[[rng.choice(len(X), p=gap / gap.sum() if gap.any() else None)]]
        centres = np.vstack([centres, drawn])
        gap = np.minimum(gap, squared_distances(X, drawn)[:, 0])
    return centres


def best_start(X: Matrix, k: int, tries: int, rng: Generator) -> Matrix:
    """Of several spread starts, the one that ends with the least inertia."""
    starts = [spread_start(X, k, rng) for _ in range(tries)]
    return min(starts, key=lambda start: deque(k_means(X, start), 1)[0].inertia)
