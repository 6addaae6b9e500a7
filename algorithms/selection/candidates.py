"""Families of models to choose among. Each scales or selects using only the rows that it is trained on."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.scaling import Scaling, with_intercept
from algorithms.regression.basis import polynomial
from algorithms.regression.least_squares import compress, least_squares
from algorithms.selection.subsets import by_correlation
from algorithms.selection.validation import Predictor, Trainer, ridge_inverses


def nested_weights(Phi: Matrix, t: Vector, sizes: Sequence[int]) -> Matrix:
    """A column of weights for each size d: least squares on the intercept and the next d columns."""
    Phi, t = compress(Phi, t)
    W = np.zeros((Phi.shape[1], len(sizes)))
    for column, d in enumerate(sizes):
        W[: d + 1, column] = least_squares(Phi[:, : d + 1], t)
    return W


def polynomials(degrees: Sequence[int]) -> Trainer:
    def train(X: Matrix, t: Vector) -> Predictor:
        scaling = Scaling.standard(X)

        def design(X: Matrix) -> Matrix:
            return polynomial(scaling.apply(X)[:, 0], max(degrees))

        W = nested_weights(design(X), t, degrees)
        return lambda new: design(new) @ W

    return train


def ridges(lambdas: Vector) -> Trainer:
    """Ridge on standardised features, with a free intercept."""

    def train(X: Matrix, t: Vector) -> Predictor:
        scaling = Scaling.standard(X)
        Z, mean = scaling.apply(X), t.mean()
        V, inverse = ridge_inverses(Z, lambdas)
        W = V @ (inverse * ((t - mean) @ Z @ V)[:, None])
        return lambda new: mean + scaling.apply(new) @ W

    return train


def best_features(sizes: Sequence[int], ranked_on: tuple[Matrix, Vector] | None = None) -> Trainer:
    """Least squares on the features most correlated with the target. To rank on other rows is to leak."""

    def train(X: Matrix, t: Vector) -> Predictor:
        kept = by_correlation(*(ranked_on or (X, t)))[: max(sizes)]
        W = nested_weights(with_intercept(X[:, kept]), t, sizes)
        return lambda new: with_intercept(new[:, kept]) @ W

    return train
