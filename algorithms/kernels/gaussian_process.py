"""Gaussian-process regression, with a prior mean of zero."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.dual_ridge import require_resolvable
from algorithms.kernels.functions import Kernel, diagonal, gaussian


class Belief(NamedTuple):
    n: int  # observations so far
    mean: Vector  # at each query
    variance: Vector  # of the function there; a new target adds σ²


def gaussian_process(
    kernel: Kernel, X: Matrix, t: Vector, noise: float, Z: Matrix, sizes: Iterable[int]
) -> Iterator[Belief]:
    """The belief at the queries Z after the first n samples, for each n."""
    for n in sizes:
        K, k = kernel(X[:n], X[:n]), kernel(X[:n], Z)
        yield Belief(n, *condition(K, k, diagonal(kernel, Z), t[:n], noise**2))


def condition(K: Matrix, k: Matrix, prior: Vector, t: Vector, sigma2: float) -> tuple[Vector, Vector]:
    """kᵀC⁻¹t and k(z, z) − kᵀC⁻¹k. Each query z has a column of k."""
    require_resolvable(K.trace(), sigma2)
    C = K + sigma2 * np.eye(len(K))
    weights = np.linalg.solve(C, k)
    return t @ weights, np.maximum(prior - (k * weights).sum(axis=0), 0)


def smooth_prior(length: float, amplitude: float) -> Kernel:
    """Functions that stray about `amplitude` from zero, and change over about `length`."""
    return lambda X, Z: amplitude**2 * gaussian(length)(X, Z)


def log_evidence(K: Matrix, t: Vector, noise: float) -> float:
    """ln p(t), the marginal likelihood by which kernels are compared."""
    C = K + noise**2 * np.eye(len(K))
    return float(-(t @ np.linalg.solve(C, t) + np.linalg.slogdet(2 * np.pi * C)[1]) / 2)
