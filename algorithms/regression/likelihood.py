"""Maximum likelihood for t = wᵀφ + ε, with independent noise ε ~ N(0, σ²)."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.least_squares import factorise, fit


class Estimate(NamedTuple):
    N: int
    w: Vector
    rss: float
    peak: float  # the log-likelihood of w
    dfe: int  # N minus the number of independent weights


class Trial(NamedTuple):
    w: Vector
    rss: float
    log_likelihood: float


def gaussian_density(t: Vector, mean: float, variance: float) -> Vector:
    return np.exp(-((t - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)


def log_likelihood(rss: float, N: int, sigma: float) -> float:
    """ℓ(w), for weights that leave this RSS on N samples."""
    constant = -N / 2 * math.log(2 * math.pi * sigma**2)
    return constant - rss / (2 * sigma**2)


def try_weights(Phi: Matrix, t: Vector, sigma: float, candidates: Iterable[Vector]) -> Iterator[Trial]:
    """How likely each candidate makes the same targets."""
    for w in candidates:
        residuals = t - Phi @ w
        rss = float(residuals @ residuals)
        yield Trial(w, rss, log_likelihood(rss, len(t), sigma))


def maximum_likelihood(Phi: Matrix, t: Vector, sigma: float) -> Estimate:
    """The most likely weights."""
    w, rss = fit(Phi, t)  # only the RSS term of ℓ holds w
    N, rank = len(t), factorise(Phi)[0].shape[1]
    return Estimate(N, w, rss, log_likelihood(rss, N, sigma), N - rank)


def noise_variances(rss: float, N: int, dfe: int) -> tuple[float, float]:
    """The maximum-likelihood estimate of σ², and the unbiased one."""
    return rss / N, rss / dfe if dfe else math.nan
