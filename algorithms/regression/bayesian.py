"""Bayesian linear regression, with a Gaussian prior and known noise σ."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.linalg import inv

from algorithms.arrays import Matrix, Vector


class Belief(NamedTuple):
    """N(mean, S), held as the triangular R with RᵀR = S⁻¹, from which draws and densities are made."""

    mean: Vector
    R: Matrix
    N: int = 0  # the samples that it has seen

    @classmethod
    def of(cls, mean: Vector, S: Matrix, N: int = 0) -> "Belief":
        return cls(mean, np.linalg.cholesky(inv(S)).T, N)

    @property
    def spread(self) -> Matrix:
        """A square root of S: mean + spread·z is a draw of w, when z is standard normal."""
        return inv(self.R)

    @property
    def S(self) -> Matrix:
        return self.spread @ self.spread.T

    def doubt(self, Phi: Matrix) -> Vector:
        """φᵀSφ for each row: the part of the predictive variance that comes from not knowing w."""
        return np.asarray(((Phi @ self.spread) ** 2).sum(axis=1))


def update(
    w0: Vector,
    S0: Matrix,
    Phi: Matrix,
    t: Vector,
    sigma: float,
) -> tuple[Vector, Matrix]:
    """The posterior's mean and covariance, from the prior N(w₀, S₀)."""
    S = inv(inv(S0) + Phi.T @ Phi / sigma**2)
    w = S @ (inv(S0) @ w0 + Phi.T @ t / sigma**2)
    return w, S


def sequential(
    prior: Belief,
    Phi: Matrix,
    t: Vector,
    sigma: float,
    counts: Iterable[int],
) -> Iterator[Belief]:
    """Read up to row N, for each N. Each posterior is the next prior."""
    w, S = prior.mean, prior.S
    for seen, N in pairwise([prior.N, *counts]):
        w, S = update(w, S, Phi[seen:N], t[seen:N], sigma)
        yield Belief.of(w, S, N)


def round_prior(M: int, tau: float) -> Belief:
    """N(0, τ²I)."""
    return Belief(np.zeros(M), np.eye(M) / tau)
