"""K-means: Lloyd's two alternating steps, and ways to start them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.distances import squared_distances, squared_distances_by_products

LARGE = 100_000  # numbers in a table; past this, distances come from matrix products


class Clustering(NamedTuple):
    moved: bool  # whether this step moved the centres, or assigned the points
    centres: Matrix
    cluster: Indices
    inertia: float


def assign(X: Matrix, mu: Matrix) -> Indices:
    """Each point joins the cluster of its nearest centre."""
    c: Indices = squared_distances(mu, X).argmin(axis=0)
    return c


def move(points: Matrix) -> Vector:
    """A centre moves to the mean of the points of its cluster."""
    return np.asarray(points.sum(axis=0) / len(points))


def cost(X: Matrix, mu: Matrix, c: Indices) -> float:
    """J, the sum of squared distances from the points to their centres."""
    return float(np.sum((X - mu[c]) ** 2))


def k_means(X: Matrix, centres: Matrix) -> Iterator[Clustering]:
    """Assign, then move, until no point changes its cluster."""
    nearest = assign_by_products if X.size > LARGE else assign
    before = np.full(len(X), -1)
    while True:
        c = nearest(X, centres)
        yield Clustering(False, centres, c, cost(X, centres, c))
        if (c == before).all():
            return
        centres, before = move_all(X, c, centres), c
        yield Clustering(True, centres, c, cost(X, centres, c))


def move_all(X: Matrix, c: Indices, centres: Matrix) -> Matrix:
    """A centre with no points stays put."""
    return np.array([move(X[c == j]) if j in c else centre for j, centre in enumerate(centres)])


def assign_by_products(X: Matrix, mu: Matrix) -> Indices:
    """`assign` for a large table."""
    return np.asarray(squared_distances_by_products(X, mu).argmin(axis=1))


def random_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    return X[rng.choice(len(X), k, replace=False)]


def spread_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    """Greedy k-means++: for each centre, the best of four points drawn
    by their squared distance to the nearest centre so far."""
    centres = random_start(X, 1, rng)
    distances = squared_distances_by_products if X.size > LARGE else squared_distances
    gap = distances(X, centres)[:, 0]
    while len(centres) < k:
        drawn = X[rng.choice(len(X), 4, p=gap / gap.sum() if gap.any() else None)]
        gaps = np.minimum(gap[:, None], distances(X, drawn))
        best = gaps.sum(axis=0).argmin()
        centres, gap = np.vstack([centres, drawn[best]]), gaps[:, best]
    return centres


def best_start(X: Matrix, k: int, tries: int, steps: int, rng: Generator) -> Matrix:
    """Of several spread starts, the one with the least inertia after some steps."""

    def reached(start: Matrix) -> float:
        return min(step.inertia for step in islice(k_means(X, start), steps))

    return min((spread_start(X, k, rng) for _ in range(tries)), key=reached)
