"""Kernels. Each takes two sets of rows, and gives k(x, z) for every x of the first and z of the second."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations_with_replacement
from math import factorial, prod, sqrt

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.distances import squared_distances_by_products

Kernel = Callable[[Matrix, Matrix], Matrix]


def linear(X: Matrix, Z: Matrix) -> Matrix:
    return X @ Z.T


def polynomial(degree: int, c: float = 1) -> Kernel:
    """(c + xᵀz)^degree"""
    return lambda X, Z: (c + X @ Z.T) ** degree


def gaussian(sigma: float) -> Kernel:
    """exp(−‖x − z‖² / 2σ²)"""
    return lambda X, Z: np.exp(squared_distances_by_products(X, Z) / (-2 * sigma**2))


def diagonal(kernel: Kernel, X: Matrix) -> Vector:
    """k(x, x) for each row, without the whole Gram matrix."""
    blocks = np.array_split(X, len(X) // 100 + 1)
    return np.concatenate([np.diag(kernel(block, block)) for block in blocks])


def polynomial_features(X: Matrix, degree: int, c: float = 1) -> Matrix:
    """The φ of the polynomial kernel: each monomial, times the root of its coefficient in the expansion."""
    padded = np.column_stack([np.full(len(X), sqrt(c)), X]) if c else X
    columns = []
    for factors in combinations_with_replacement(range(padded.shape[1]), degree):
        orderings = factorial(degree) / prod(map(factorial, Counter(factors).values()))
        columns.append(sqrt(orderings) * padded[:, factors].prod(axis=1))
    return np.column_stack(columns)
