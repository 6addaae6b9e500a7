"""Basis functions. Each turns N inputs into a design matrix whose first column is ones."""

import numpy as np

from algorithms import probabilities
from algorithms.arrays import Matrix, Vector
from algorithms.problems.scaling import with_intercept


def polynomial(x: Vector, degree: int) -> Matrix:
    """The columns 1, x, x², …"""
    return np.vander(np.asarray(x, dtype=float), degree + 1, increasing=True)


def gaussian(x: Vector, mu: Vector, s: float) -> Matrix:
    """A bump of width s at each centre μ."""
    return with_intercept(np.exp(-((x[:, None] - mu) ** 2) / (2 * s**2)))


def sigmoid(x: Vector, mu: Vector, s: float) -> Matrix:
    """A step 1/(1 + exp((μ − x)/s)) that rises through each centre μ."""
    return with_intercept(probabilities.sigmoid((x[:, None] - mu) / s))
