"""Naive Bayes for the rows of a table. Each feature has its own factor, a share or a Gaussian."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Indices, Matrix, Vector
from algorithms.classification.naive_bayes import folds, ln, smoothed


class Shares(NamedTuple):
    """For a feature of categories: a row for each class, and a column for each category."""

    counts: Matrix
    phi: Matrix


class Gaussians(NamedTuple):
    """For a continuous feature: an entry for each class."""

    mean: Vector
    variance: Vector


class RowModel(NamedTuple):
    prior: Vector
    factors: list[Shares | Gaussians]


class Factor(NamedTuple):
    feature: int
    log_factor: Vector  # ln p(x[feature] | class)
    score: Vector  # ln p(class) + ln p(features so far | class)


def log_gaussian(x: Array, mu: Vector, variance: Vector) -> Array:
    """ln N(x | μ, σ²), for each class."""
    return -((x - mu) ** 2) / (2 * variance) - ln(2 * np.pi * variance) / 2


def weigh_features(model: RowModel, x: Vector) -> Iterator[Factor]:
    """From the prior, add the log-likelihood of one known feature at a time."""
    score = ln(model.prior)
    for j in np.flatnonzero(~np.isnan(x)):
        log_factor = log_likelihood(model.factors[j], x[[j]])[0]
        score = score + log_factor
        yield Factor(int(j), log_factor, score)


def log_likelihood(factor: Shares | Gaussians, x: Vector) -> Matrix:
    """ln p(x | class), with a row for each value in x."""
    if isinstance(factor, Shares):
        return ln(factor.phi[:, x.astype(int)].T)
    return log_gaussian(x[:, None], factor.mean, factor.variance)


def fit_rows(
    X: Matrix, t: Indices, sizes: Sequence[int], smoothing: float
) -> RowModel:  # fmt: skip
    """Feature j has sizes[j] categories, or is continuous if that is 0."""
    N = np.bincount(t).astype(float)
    factors: list[Shares | Gaussians] = []
    for x, k in zip(X.T, sizes):
        if k:
            counts = np.zeros((len(N), k))
            np.add.at(counts, (t, x.astype(int)), 1)
            phi = smoothed(counts, N[:, None], k, smoothing)
            factors.append(Shares(counts, phi))
        else:
            mean = np.bincount(t, x) / N
            variance = np.bincount(t, (x - mean[t]) ** 2) / N
            # A class whose values are all equal still needs a density.
            floor = 1e-9 * (x.var() or 1)
            factors.append(Gaussians(mean, np.maximum(variance, floor)))
    return RowModel(N / len(t), factors)


def held_out_row_accuracy(X: Matrix, t: Indices, sizes: Sequence[int], smoothing: float) -> float:
    """Five-fold cross-validation. Each class needs two rows, and 0/0 counts as wrong."""
    right = 0
    for held in folds(t):
        model = fit_rows(X[~held], t[~held], sizes, smoothing)
        score = ln(model.prior) + sum(map(log_likelihood, model.factors, X[held].T))
        right += int(((score.argmax(axis=1) == t[held]) & np.isfinite(score).any(axis=1)).sum())
    return right / len(t)
