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


def fold_error(t: Vector, Y: Matrix) -> Vector:
    """Eᵢ, the mean squared error. Y has a column for each candidate."""
    return np.asarray(np.mean((t[:, None] - Y) ** 2, axis=0))


def cv_error(E: Matrix) -> Vector:
    """CV = (1/k) Σ Eᵢ. E has a row for each fold."""
    k = len(E)
    return np.asarray(E.sum(axis=0) / k)


def loo_error(t: Vector, y: Vector, h: Vector) -> float:
    """From one fit y on all the rows, and their leverages h."""
    return float(np.mean(((t - y) / (1 - h)) ** 2))


def cross_validate(train: Trainer, X: Matrix, t: Vector, folds: Sequence[Indices]) -> Iterator[Fold]:
    """Hold out each fold in turn. `train` never sees its rows."""
    E = fitted = None
    for held in folds:
        rest = np.delete(np.arange(len(t)), held)
        predict = train(X[rest], t[rest])
        Y = predict(X)
        fitted = with_row(fitted, fold_error(t[rest], Y[rest]))
        training = cv_error(fitted)
        E = with_row(E, fold_error(t[held], Y[held]))
        yield Fold(held, predict, E[-1].copy(), cv_error(E), training)


def with_row(rows: Matrix | None, row: Vector) -> Matrix:
    return row[None] if rows is None else np.vstack([rows, row])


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
    return loo_error(t, U @ (U.T @ t), h)


def ridge_leave_one_out(X: Matrix, t: Vector, lambdas: Vector) -> Vector:
    """The same for ridge with a free intercept, at every λ > 0 at once."""
    X, t = X - X.mean(axis=0), t - t.mean()
    V, inverse = ridge_inverses(X, lambdas)
    Z = X @ V
    fits = (inverse.T * (t @ Z)) @ Z.T  # a row for each λ
    leverages = 1 / len(t) + inverse.T @ (Z**2).T
    return np.array([loo_error(t, y, h) for y, h in zip(fits, leverages)])


def ridge_inverses(X: Matrix, lambdas: Vector) -> tuple[Matrix, Matrix]:
    """V and D, such that (XᵀX + λᵢI)⁻¹ = V diag(D[:, i]) Vᵀ. One V serves every λ."""
    eigenvalues, V = np.linalg.eigh(X.T @ X)
    return V, 1 / (np.maximum(eigenvalues, 0)[:, None] + lambdas)
