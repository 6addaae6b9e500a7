"""Bayesian linear regression, with a Gaussian prior and known noise σ."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


class Belief(NamedTuple):
    """N(mean, S). It keeps R, with RᵀR = S⁻¹, since S⁻¹ itself would lose twice as many digits."""

    mean: Vector
    R: Matrix
    N: int = 0  # the samples that it has seen

    @property
    def spread(self) -> Matrix:
        """A square root of S: mean + spread·z is a draw of w, when z is standard normal."""
        return np.linalg.inv(self.R)

    @property
    def S(self) -> Matrix:
        return self.spread @ self.spread.T

    def doubt(self, Phi: Matrix) -> Vector:
        """φᵀSφ for each row: the part of the predictive variance that comes from not knowing w."""
        return np.asarray(((Phi @ self.spread) ** 2).sum(axis=1))


def sequential(
    belief: Belief,
    Phi: Matrix,
    t: Vector,
    sigma: float,
    counts: Iterable[int],
) -> Iterator[Belief]:
    """Read up to row N, for each N. Each posterior is the next prior."""
    for N in counts:
        new = slice(belief.N, N)
        belief = update(belief, Phi[new], t[new], sigma)
        yield belief


def update(prior: Belief, Phi: Matrix, t: Vector, sigma: float) -> Belief:
    """The prior counts as M more samples in a least-squares problem."""
    A = np.vstack([prior.R, Phi / sigma])  # AᵀA = S₀⁻¹ + ΦᵀΦ/σ²
    b = np.append(prior.R @ prior.mean, t / sigma)  # Aᵀb = S₀⁻¹w₀ + Φᵀt/σ²
    Q, R = np.linalg.qr(A)  # RᵀR = AᵀA
    mean = np.linalg.solve(R, Q.T @ b)  # (AᵀA)⁻¹Aᵀb
    return Belief(mean, R, prior.N + len(t))


def round_prior(M: int, tau: float) -> Belief:
    """N(0, τ²I)."""
    return Belief(np.zeros(M), np.eye(M) / tau)
