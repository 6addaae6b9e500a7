"""K-means: Lloyd's two alternating steps, and ways to start them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from algorithms.arrays import Indices, Matrix


class Clustering(NamedTuple):
    moved: bool  # whether this step moved the centres, or assigned the points
    centres: Matrix
    cluster: Indices
    inertia: float


def k_means(X: Matrix, centres: Matrix) -> Iterator[Clustering]:
    """Assign, then move, until no point changes its cluster."""
    d, before = squared_distances(X, centres), np.full(len(X), -1)
    while True:
        cluster = d.argmin(axis=1)
        yield Clustering(False, centres, cluster, inertia(d, cluster))
        if (cluster == before).all():
            return
        centres, before = means(X, cluster, centres), cluster
        d = squared_distances(X, centres)
        yield Clustering(True, centres, cluster, inertia(d, cluster))


def squared_distances(X: Matrix, centres: Matrix) -> Matrix:
    """A row for each point, and a column for each centre."""
    return cdist(X, centres, "sqeuclidean")


def means(X: Matrix, cluster: Indices, centres: Matrix) -> Matrix:
    """The mean of each cluster. A centre with no points stays put."""
    member = cluster == np.arange(len(centres))[:, None]
    size = member.sum(axis=1, keepdims=True)
    return np.where(size > 0, member @ X / np.maximum(size, 1), centres)


def inertia(d: Matrix, cluster: Indices) -> float:
    """The sum of squared distances d from each point to its centre."""
    return float(d[np.arange(len(d)), cluster].sum())


def random_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    return X[rng.choice(len(X), k, replace=False)]


def spread_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    """Greedy k-means++: for each centre, the best of four points drawn
    by their squared distance to the nearest centre so far."""
    centres = random_start(X, 1, rng)
    gap = squared_distances(X, centres)[:, 0]
    while len(centres) < k:
        drawn = X[rng.choice(len(X), 4, p=gap / gap.sum() if gap.any() else None)]
        gaps = np.minimum(gap[:, None], squared_distances(X, drawn))
        best = gaps.sum(axis=0).argmin()
        centres, gap = np.vstack([centres, drawn[best]]), gaps[:, best]
    return centres


def best_start(X: Matrix, k: int, tries: int, steps: int, rng: Generator) -> Matrix:
    """Of several spread starts, the one with the least inertia after some steps."""

    def reached(start: Matrix) -> float:
        return min(step.inertia for step in islice(k_means(X, start), steps))

    return min((spread_start(X, k, rng) for _ in range(tries)), key=reached)
