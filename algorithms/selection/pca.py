"""Principal component analysis, one component at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from algorithms.errors import Unsolvable


class Components(NamedTuple):
    mean: Vector
    W: Matrix  # M×k: a unit direction in each column
    variances: Vector  # the eigenvalue of each
    total: float  # the variance of all M features together


def covariance(X: Matrix) -> Matrix:
    """S = Σ (x − x̄)(x − x̄)ᵀ / (N − 1), over the N rows x."""
    N, mean = len(X), X.mean(axis=0)
    return np.asarray((X - mean).T @ (X - mean) / (N - 1))


def variance_along(S: Matrix, w: Vector) -> float:
    """wᵀSw, the variance of the scores on the unit vector w."""
    return float(w @ S @ w)


def project(x: Array, mean: Vector, W: Matrix) -> Array:
    """z = Wᵀ(x − x̄), the scores of one row or of each of several."""
    return (x - mean) @ W


def reconstruct(z: Array, mean: Vector, W: Matrix) -> Array:
    """x̂ = x̄ + Wz, the row that its scores stand for."""
    return mean + z @ W.T


def pca(X: Matrix) -> Iterator[Components]:
    """Keep one more eigenvector of the covariance, the largest first."""
    if not np.ptp(X, axis=0).any():
        raise Unsolvable("Every row is the same, so no direction has any variance.")
    mean, S = X.mean(axis=0), covariance(X)
    variances, W = eigenpairs(S)
    for k in range(1, len(S) + 1):
        yield Components(mean, W[:, :k], variances[:k], np.trace(S))


def eigenpairs(S: Matrix) -> tuple[Vector, Matrix]:
    """By falling eigenvalue; each vector's largest entry is positive."""
    values, W = np.linalg.eigh(S)
    signs = np.sign(W[np.abs(W).argmax(axis=0), np.arange(len(S))])
    return np.maximum(values, 0)[::-1], (W * signs)[:, ::-1]


def explained(variances: Vector) -> Vector:
    """The share of the variance in the first 1, 2, … components."""
    return np.asarray(np.cumsum(variances) / variances.sum())
