"""Principal component analysis, one component at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable


class Components(NamedTuple):
    mean: Vector
    W: Matrix  # M×k: a unit direction in each column
    variances: Vector  # the eigenvalue of each
    total: float  # the variance of all M features together


def pca(X: Matrix) -> Iterator[Components]:
    """Keep one more eigenvector of the covariance, the largest first."""
    if not np.ptp(X, axis=0).any():
        raise Unsolvable("Every row is the same, so no direction has any variance.")
    mean = X.mean(axis=0)
    S = (X - mean).T @ (X - mean) / (len(X) - 1)
    variances, W = eigenpairs(S)
    for k in range(1, len(S) + 1):
        yield Components(mean, W[:, :k], variances[:k], np.trace(S))


def project(X: Matrix, kept: Components) -> Matrix:
    """The scores: each row's coordinates along the components."""
    return (X - kept.mean) @ kept.W


def reconstruct(scores: Matrix, kept: Components) -> Matrix:
    return scores @ kept.W.T + kept.mean


def eigenpairs(S: Matrix) -> tuple[Vector, Matrix]:
    """By falling eigenvalue; each vector's largest entry is positive."""
    values, W = np.linalg.eigh(S)
    signs = np.sign(W[np.abs(W).argmax(axis=0), np.arange(len(S))])
    return np.maximum(values, 0)[::-1], (W * signs)[:, ::-1]


def explained(variances: Vector) -> Vector:
    """The share of the variance in the first 1, 2, … components."""
    return np.asarray(np.cumsum(variances) / variances.sum())
