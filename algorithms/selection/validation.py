"""Cross-validation of several candidate models at once, and the leave-one-out shortcuts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.regression.least_squares import factorise

Predictor = Callable[[Matrix], Matrix]  # a column of predictions for each candidate
Trainer = Callable[[Matrix, Vector], Predictor]


class Fold(NamedTuple):
    held: Indices
    predict: Predictor
    errors: Vector  # of each candidate, on the held-out rows
    estimate: Vector  # their means over the folds so far
    training: Vector  # the same, on the training rows


def cross_validate(train: Trainer, X: Matrix, t: Vector, folds: Sequence[Indices]) -> Iterator[Fold]:
    """Hold out each fold in turn. `train` never sees its rows."""
    total, fitted = np.zeros(1), np.zeros(1)
    for done, held in enumerate(folds, 1):
        rest = np.delete(np.arange(len(t)), held)
        predict = train(X[rest], t[rest])
        squared = (predict(X) - t[:, None]) ** 2
        errors = squared[held].mean(axis=0)
        total = total + errors
        fitted = fitted + squared[rest].mean(axis=0)
        yield Fold(held, predict, errors, total / done, fitted / done)


def deal(N: int, k: int) -> list[Indices]:
    """Deal N rows to k folds like cards, so that sorted rows are spread."""
    return [np.arange(first, N, k) for first in range(k)]


def leave_one_out(Phi: Matrix, t: Vector) -> float:
    """The leave-one-out error of least squares, from a single fit."""
    U, _ = factorise(Phi)
    h = (U**2).sum(axis=1)  # the diagonal of the hat matrix
    if h.max() > 1 - 1e-10:
        # Some row alone settles a weight, so the others cannot predict it.
        return np.inf
    return float(np.mean(((t - U @ (U.T @ t)) / (1 - h)) ** 2))


def ridge_leave_one_out(X: Matrix, t: Vector, lambdas: Vector) -> Vector:
    """The same for ridge with a free intercept, at every λ > 0 at once."""
    X, t = X - X.mean(axis=0), t - t.mean()
    V, inverse = ridge_inverses(X, lambdas)
    Z = X @ V
    residuals = t[:, None] - Z @ (inverse * (t @ Z)[:, None])
    h = 1 / len(t) + Z**2 @ inverse
    return np.asarray(np.mean((residuals / (1 - h)) ** 2, axis=0))


def ridge_inverses(X: Matrix, lambdas: Vector) -> tuple[Matrix, Matrix]:
    """V and D, such that (XᵀX + λᵢI)⁻¹ = V diag(D[:, i]) Vᵀ. One V serves every λ."""
    eigenvalues, V = np.linalg.eigh(X.T @ X)
    return V, 1 / (np.maximum(eigenvalues, 0)[:, None] + lambdas)
