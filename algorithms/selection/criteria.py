"""Training error with a charge for each feature: Cp, AIC, BIC and adjusted R²."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.regression.least_squares import compress, fit


class Scores(NamedTuple):
    cp: float
    aic: float
    bic: float
    adjusted_r2: float


class Scored(NamedTuple):
    w: Vector
    rss: float
    noise: float  # the estimate of σ²
    scores: Scores


def cp(rss: float, N: int, d: int, noise: float) -> float:
    """Cp of a model with d features. `noise` is the estimate of σ²."""
    return (rss + 2 * d * noise) / N


def bic(rss: float, N: int, d: int, noise: float) -> float:
    """Like Cp, with a charge of ln N for each feature in place of 2."""
    return float((rss + d * noise * np.log(N)) / N)


def aic(rss: float, N: int, d: int) -> float:
    """−2 ln L + 2d, where L is the likelihood under Gaussian noise."""
    ln_L = -N / 2 * (np.log(2 * np.pi * rss / N) + 1)
    return float(-2 * ln_L + 2 * d)


def adjusted_r2(rss: float, tss: float, N: int, d: int) -> float:
    """The only one of the four for which higher is better."""
    return 1 - (rss / (N - d - 1)) / (tss / (N - 1))


def nested_models(Phi: Matrix, t: Vector) -> Iterator[Scored]:
    """Score the intercept with the first d = 0, 1, 2, … features."""
    N, M = Phi.shape
    if np.ptp(t) == 0:
        raise Unsolvable("The target never varies, so there is nothing to explain.")
    tss = np.sum((t - t.mean()) ** 2)
    exact = 1e-18 * tss  # the RSS of every exact fit, so rounding ranks none
    Phi, t = compress(Phi, t)
    noise = max(fit(Phi, t).rss, exact) / (N - M)  # from the largest model
    for d in range(M):
        w, rss = fit(Phi[:, : d + 1], t)
        rss = max(rss, exact)
        yield Scored(w, rss, noise, criteria(rss, tss, N, d, noise))


def criteria(rss: float, tss: float, N: int, d: int, noise: float) -> Scores:
    return Scores(cp(rss, N, d, noise), aic(rss, N, d), bic(rss, N, d, noise), adjusted_r2(rss, tss, N, d))
