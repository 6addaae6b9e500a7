"""K nearest neighbours. Of equally distant rows the earlier is nearer; a tied vote goes to the nearest."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.distances import distances, nearest


class Neighbour(NamedTuple):
    rows: Indices  # the k nearest so far, the newest last
    distance: float  # of the newest
    prediction: float


def vote(t: Sequence[float]) -> float:
    """The commonest label. They come nearest first, which settles ties."""
    return max(t, key=t.count)


def average(t: Sequence[float]) -> float:
    """The mean of the k neighbours' values."""
    k = len(t)
    return sum(t) / k


def neighbours(
    X: Matrix,
    t: Vector,
    x: Vector,
    metric: str,
    *,
    classes: bool,
) -> Iterator[Neighbour]:
    """The prediction at x for k = 1, 2, 3, …"""
    distance = distances(x[None], X, metric)[0]
    order = np.argsort(distance, kind="stable")
    for k in range(1, len(t) + 1):
        rows = order[:k]
        targets = t[rows].tolist()
        prediction = vote(targets) if classes else average(targets)
        yield Neighbour(rows, distance[rows[-1]], prediction)


def vote_in_each_row(labels: Matrix) -> Vector:
    """What `vote` gives for each row, all at once."""
    support = np.zeros(labels.shape)
    for label in np.unique(labels):
        agrees = labels == label
        support += agrees * agrees.sum(axis=1, keepdims=True)
    return np.asarray(labels[np.arange(len(labels)), support.argmax(axis=1)])


def knn_classify(X: Matrix, t: Vector, queries: Matrix, k: int, metric: str = "euclidean") -> Vector:
    return np.array([vote(labels) for labels in t[nearest(X, queries, k, metric)].tolist()])


def knn_regress(X: Matrix, t: Vector, queries: Matrix, k: int, metric: str = "euclidean") -> Vector:
    return np.array([average(values) for values in t[nearest(X, queries, k, metric)].tolist()])
