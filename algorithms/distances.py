"""Distances between rows, and the search for the nearest.

A table of distances has a row for each x in X, and a column for each z in Z.
"""

import numpy as np

from algorithms.arrays import Indices, Matrix

POWERS = {"euclidean": 2, "manhattan": 1}


def summed_gaps(X: Matrix, Z: Matrix, power: int) -> Matrix:
    """Σⱼ |xⱼ − zⱼ|^power."""
    total = np.zeros((len(X), len(Z)))
    for j in range(X.shape[1]):
        total += np.abs(X[:, j, None] - Z[:, j]) ** power
    return total


def squared_distances(X: Matrix, Z: Matrix) -> Matrix:
    """‖x − z‖²."""
    return summed_gaps(X, Z, 2)


def squared_distances_by_products(X: Matrix, Z: Matrix) -> Matrix:
    """‖x‖² + ‖z‖² − 2xᵀz: much faster with many features, but rounding can break a tie."""
    X, Z = X - Z[:1], Z - Z[:1]  # far from the origin, the three terms would cancel
    squares = np.einsum("nd,nd->n", X, X)[:, None] + np.einsum("nd,nd->n", Z, Z)
    return np.asarray(np.maximum(squares - 2 * (X @ Z.T), 0))


def distances(X: Matrix, Z: Matrix, metric: str = "euclidean") -> Matrix:
    """Euclidean or Manhattan distances. Two that differ only by rounding come out equal."""
    power = POWERS[metric]
    digits, exponent = np.frexp(summed_gaps(X, Z, power))
    return np.asarray(np.ldexp(np.rint(digits * 2**40), exponent - 40) ** (1 / power))


def nearest(X: Matrix, queries: Matrix, k: int, metric: str = "euclidean") -> Indices:
    """For each query, its k nearest rows of X, the nearest first. A tie goes to the earlier row."""
    k, found = min(k, len(X)), []
    for block in np.array_split(queries, len(queries) * len(X) // 100_000 + 1):
        distance = distances(block, X, metric)
        # Only the rows within the k-th distance need sorting.
        query, row = np.nonzero(distance <= np.partition(distance, k - 1)[:, k - 1, None])
        ranked = row[np.lexsort((distance[query, row], query))]
        found.append(ranked[np.searchsorted(query, np.arange(len(block)))[:, None] + np.arange(k)])
    return np.vstack(found)
