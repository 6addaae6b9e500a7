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


def target_covariance(K: Matrix, sigma2: float) -> Matrix:
    """C = K + σ²I"""
    return K + sigma2 * np.eye(len(K))


def posterior_mean(C: Matrix, k: Matrix, t: Vector) -> Vector:
    """m(x) = kᵀC⁻¹t. Each query x has a column of k."""
    return k.T @ np.linalg.solve(C, t)


def posterior_variance(C: Matrix, k: Matrix, prior: Vector) -> Vector:
    """v(x) = k(x, x) − kᵀC⁻¹k, where `prior` holds each k(x, x)."""
    return np.asarray(prior - (k * np.linalg.solve(C, k)).sum(axis=0))


def gaussian_process(
    kernel: Kernel, X: Matrix, t: Vector, noise: float, Z: Matrix, sizes: Iterable[int]
) -> Iterator[Belief]:
    """The belief at the queries Z after the first n samples, for each n."""
    prior = diagonal(kernel, Z)
    for n in sizes:
        K, k = kernel(X[:n], X[:n]), kernel(X[:n], Z)
        require_resolvable(K.trace(), noise**2)
        C = target_covariance(K, noise**2)
        m = posterior_mean(C, k, t[:n])
        v = posterior_variance(C, k, prior)
        yield Belief(n, m, np.maximum(v, 0))  # rounding can take v below 0


def smooth_prior(length: float, amplitude: float) -> Kernel:
    """Functions that stray about `amplitude` from zero, and change over about `length`."""
    return lambda X, Z: amplitude**2 * gaussian(length)(X, Z)


def log_evidence(K: Matrix, t: Vector, noise: float) -> float:
    """ln p(t), the marginal likelihood by which kernels are compared."""
    C = target_covariance(K, noise**2)
    return float(-(t @ np.linalg.solve(C, t) + np.linalg.slogdet(2 * np.pi * C)[1]) / 2)


def posterior_draws(kernel: Kernel, X: Matrix, t: Vector, noise: float, Z: Matrix, normals: Matrix) -> Matrix:
    """Functions from the belief, at the queries Z: one for each column of standard normal numbers."""
    C, k = target_covariance(kernel(X, X), noise**2), kernel(X, Z)
    covariance = kernel(Z, Z) - k.T @ np.linalg.solve(C, k)
    values, vectors = np.linalg.eigh(covariance)
    root = vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T
    return np.asarray(posterior_mean(C, k, t)[:, None] + root @ normals)
