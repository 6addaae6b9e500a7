"""Ridge regression in its dual form, and the kernel smoother of Nadaraya and Watson."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.distances import squared_distances
from algorithms.errors import Unsolvable
from algorithms.kernels.functions import Kernel


class DualFit(NamedTuple):
    K: Matrix
    a: Vector  # one coefficient for each sample so far


def dual_coefficients(K: Matrix, t: Vector, lam: float) -> Vector:
    """a = (K + λI)⁻¹t"""
    return np.linalg.solve(K + lam * np.eye(len(K)), t)


def dual_prediction(k: Matrix, a: Vector) -> Vector:
    """y(x) = Σ aₙ k(x, xₙ). k has a row for each x."""
    return k @ a


def weighted_mean(k: Matrix, t: Vector) -> Vector:
    """Nadaraya–Watson: y(x) = Σ k(x, xₙ) tₙ / Σ k(x, xₙ)."""
    return np.asarray(k @ t / k.sum(axis=1))


def kernel_ridge(kernel: Kernel, X: Matrix, t: Vector, lam: float, sizes: Iterable[int]) -> Iterator[DualFit]:
    """Fit the first n samples, for each n."""
    for n in sizes:
        K = kernel(X[:n], X[:n])
        require_resolvable(K.trace(), lam)
        yield DualFit(K, dual_coefficients(K, t[:n], lam))


def require_resolvable(trace: float, added: float) -> None:
    if not added > 1e-13 * trace:
        raise Unsolvable(
            "The kernel's values are so large that the penalty or noise is lost in rounding; "
            "raise it, or rescale the data."
        )


def nadaraya_watson(X: Matrix, t: Vector, sigma: float, Z: Matrix) -> Vector:
    """At each z, the mean of the targets weighted by a Gaussian kernel."""
    d = squared_distances(Z, X)
    # A factor common to a row cancels, and this one prevents 0/0.
    k = np.exp((d.min(axis=1, keepdims=True) - d) / (2 * sigma**2))
    return weighted_mean(k, t)
