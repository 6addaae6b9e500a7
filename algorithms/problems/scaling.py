"""Standardised features, and linear weights carried between the two sets of units."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


def with_intercept(X: Matrix) -> Matrix:
    """The design matrix: a column of ones, then the features."""
    return np.column_stack([np.ones(len(X)), X])


class Scaling(NamedTuple):
    centre: Vector
    spread: Vector

    @classmethod
    def standard(cls, X: Matrix, centred: bool = True) -> "Scaling":
        """To mean 0 and standard deviation 1. A constant column becomes zeros.

        A model with no intercept cannot undo a shift, so its features are only divided by their size.
        """
        if not centred:
            size = np.sqrt(np.mean(X**2, axis=0))
            return cls(np.zeros(X.shape[1]), np.where(size > 0, size, 1))
        varies = np.ptp(X, axis=0) > 0
        return cls(np.where(varies, X.mean(axis=0), X[0]), np.where(varies, X.std(axis=0), 1))

    @classmethod
    def none(cls, X: Matrix) -> "Scaling":
        return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))

    def apply(self, X: Matrix) -> Matrix:
        Z = X - self.centre
        Z /= self.spread
        return Z

    def raw_weights(self, w: Vector) -> Vector:
        """Weights on the scaled features, intercept first, as weights on the original ones."""
        slopes = w[1:] / self.spread
        return np.append(w[0] - slopes @ self.centre, slopes)

    def scaled_weights(self, w: Vector) -> Vector:
        return np.append(w[0] + w[1:] @ self.centre, w[1:] * self.spread)
