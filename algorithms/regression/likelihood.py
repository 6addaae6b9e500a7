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


def gaussian_density(t: Vector, mean: float, variance: float) -> Vector:
    return np.exp(-((t - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)


def log_likelihood(rss: float, N: int, sigma: float) -> float:
    """ℓ(w), for weights that leave this RSS on N samples."""
    constant = -N / 2 * math.log(2 * math.pi * sigma**2)
    return constant - rss / (2 * sigma**2)


def maximum_likelihood(
    Phi: Matrix,
    t: Vector,
    sigma: float,
    counts: Iterable[int],
) -> Iterator[Estimate]:
    """The most likely weights, given the first N samples, for each N."""
    for N in counts:
        w, rss = fit(Phi[:N], t[:N])  # only the RSS term of ℓ holds w
        peak = log_likelihood(rss, N, sigma)
        rank = factorise(Phi[:N])[0].shape[1]
        yield Estimate(N, w, rss, peak, N - rank)


def noise_variances(rss: float, N: int, dfe: int) -> tuple[float, float]:
    """The maximum-likelihood estimate of σ², and the unbiased one."""
    return rss / N, rss / dfe if dfe else math.nan
