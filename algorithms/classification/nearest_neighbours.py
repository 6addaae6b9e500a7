"""K nearest neighbours. Of equally distant rows the earlier is nearer; a tied vote goes to the nearest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector

POWERS = {"euclidean": 2, "manhattan": 1}


class Neighbour(NamedTuple):
    rows: Indices  # the k nearest so far, the newest last
    distance: float  # of the newest
    prediction: float


def neighbours(
    X: Matrix,
    t: Vector,
    x: Vector,
    metric: str,
    *,
    classes: bool,
) -> Iterator[Neighbour]:
    """The prediction at x for k = 1, 2, 3, …"""
    distance = distances(X, x[None], metric)[0]
    order = np.argsort(distance, kind="stable")
    for k in range(1, len(t) + 1):
        rows = order[:k]
        prediction = vote(t[rows][None])[0] if classes else t[rows].mean()
        yield Neighbour(rows, distance[rows[-1]], prediction)


def distances(X: Matrix, queries: Matrix, metric: str = "euclidean") -> Matrix:
    """From each query (a row of the result) to each row of X."""
    power, total = POWERS[metric], np.zeros((len(queries), len(X)))
    for j in range(X.shape[1]):
        total += np.abs(queries[:, j, None] - X[:, j]) ** power
    # Dropping the last few bits lets distances that differ only by rounding tie.
    digits, exponent = np.frexp(total)
    return np.asarray(np.ldexp(np.rint(digits * 2**40), exponent - 40) ** (1 / power))


def vote(labels: Matrix) -> Vector:
    """The commonest label of each row, whose neighbours come nearest first."""
    support = np.zeros(labels.shape)
    for label in np.unique(labels):
        agrees = labels == label
        support += agrees * agrees.sum(axis=1, keepdims=True)
    return np.asarray(labels[np.arange(len(labels)), support.argmax(axis=1)])


def nearest(X: Matrix, queries: Matrix, k: int, metric: str = "euclidean") -> Indices:
    """For each query, its k nearest rows of X, the nearest first."""
    k, found = min(k, len(X)), []
    for block in np.array_split(queries, len(queries) * len(X) // 100_000 + 1):
        distance = distances(X, block, metric)
        # Only the rows within the k-th distance need sorting.
        query, row = np.nonzero(distance <= np.partition(distance, k - 1)[:, k - 1, None])
        ranked = row[np.lexsort((distance[query, row], query))]
        found.append(ranked[np.searchsorted(query, np.arange(len(block)))[:, None] + np.arange(k)])
    return np.vstack(found)


def knn_classify(X: Matrix, t: Vector, queries: Matrix, k: int, metric: str = "euclidean") -> Vector:
    return vote(t[nearest(X, queries, k, metric)])


def knn_regress(X: Matrix, t: Vector, queries: Matrix, k: int, metric: str = "euclidean") -> Vector:
    return np.asarray(t[nearest(X, queries, k, metric)].mean(axis=1))
