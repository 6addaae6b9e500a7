"""The indices of a least-squares fit, and the tests of its weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr

from algorithms.arrays import Matrix, Vector
from algorithms.regression.least_squares import factorise, fit
from algorithms.regression.projection import independent_columns


class Scores(NamedTuple):
    """An index that would divide by zero is NaN."""

    rss: float
    dfe: int
    variance: float  # the unbiased estimate of σ²
    r2: float
    adjusted_r2: float
    F: float
    p: float


class Summary(NamedTuple):
    kept: list[int]  # the other columns depend on these; their weight is 0, with no standard error
    w: Vector
    std_err: Vector
    t: Vector
    p: Vector
    scores: Scores


def summaries(
    Phi: Matrix,
    t: Vector,
    N: int,
    to_raw: Matrix,
    intercept: bool = True,
) -> Iterator[Summary]:
    """Fit and test the intercept alone, then one more feature at a time."""
    first = int(intercept)
    tss = fit(Phi[:, :first], t).rss  # about the mean, or else about 0
    independent = independent_columns(Phi)
    for m in range(first, Phi.shape[1] + 1):
        kept = [j for j in independent if j < m]
        w, rss = fit(Phi[:, kept], t)
        scores = score(rss, tss, N, len(kept) - first, first)
        units = to_raw[:m, kept]  # back to the data's own units
        B = units @ factorise(Phi[:, kept])[1]  # BBᵀ = (ΦᵀΦ)⁻¹
        w, v = units @ w, (B**2).sum(axis=1)
        std_err = np.full(m, np.nan)
        std_err[kept] = np.sqrt(scores.variance * v[kept])
        statistic = w / np.where(std_err > 0, std_err, np.nan)
        p = two_sided(statistic, scores.dfe)
        yield Summary(kept, w, std_err, statistic, p, scores)


def r_squared(rss: float, tss: float) -> float:
    """The share of the total sum of squares that the fit explains."""
    return 1 - rss / tss


def adjusted_r_squared(r2: float, N: int, dfe: float) -> float:
    """R², with a charge for each degree of freedom that the fit uses."""
    return 1 - (1 - r2) * (N - 1) / dfe


def f_statistic(rss: float, tss: float, M: float, dfe: float) -> float:
    """What each of M features explains, against the noise variance."""
    return ((tss - rss) / M) / (rss / dfe)


def score(rss: float, tss: float, N: int, M: int, intercepts: int = 1) -> Scores:
    """For N samples and M features besides the intercept."""
    dfe = N - M - intercepts
    r2 = r_squared(rss, divisor(tss))
    # Without an intercept the TSS has N degrees of freedom, as it would with one more sample.
    adjusted = adjusted_r_squared(r2, N + 1 - intercepts, divisor(dfe))
    F = f_statistic(divisor(rss), max(tss, rss), divisor(M), divisor(dfe))
    return Scores(rss, dfe, rss / divisor(dfe), r2, adjusted, F, float(fdtrc(M, dfe, F)))


def divisor(value: float) -> float:
    """NaN in place of 0, so that dividing by it gives NaN."""
    return value or np.nan


def two_sided(statistic: Vector, dfe: int) -> Vector:
    """The chance of a t statistic at least this far from 0, if w = 0."""
    return np.asarray(2 * stdtr(dfe, -np.abs(statistic)))
