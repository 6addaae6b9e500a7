"""Generative regression: one Gaussian over the pair (x, t), which is then conditioned on x."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.likelihood import gaussian_density


class Joint(NamedTuple):
    mean: Vector  # of x, then t
    Sigma: Matrix


class Conditional(NamedTuple):
    """p(t | x) = N(w₀ + w₁x, variance)."""

    w: Vector
    variance: float


Stage = Joint | Conditional | float | Matrix


def generative_regression(x: Vector, t: Vector, query: float, count: int, rng: Generator) -> Iterator[Stage]:
    """From the pairs to a prediction at x = query, and then to `count` new pairs."""
    joint = fit_joint(x, t)
    yield joint
    yield marginal(joint, query)
    given_x = condition(joint)
    yield given_x
    yield conditional_mean(given_x.w, query)
    yield generate(joint, count, rng)


def fit_joint(x: Vector, t: Vector) -> Joint:
    """Maximum likelihood for p(x, t): the means, variances and covariance of the sample."""
    pairs = np.column_stack([x, t])
    mean = pairs[0] + (pairs - pairs[0]).mean(axis=0)  # exact when a column never varies
    centred = pairs - mean
    return Joint(mean, centred.T @ centred / len(pairs))


def marginal(joint: Joint, x: float) -> float:
    """p(x) = ∫ p(x, t) dt, which is the Gaussian with the mean and the variance of x."""
    return float(gaussian_density(np.array(x), joint.mean[0], joint.Sigma[0, 0]))


def conditional(mu: Vector, Sigma: Matrix) -> Conditional:
    """p(t | x) = p(x, t) / p(x), for the Gaussian N(μ, Σ) over (x, t)."""
    mu_x, mu_t = mu
    (var_x, cov), (_, var_t) = Sigma
    w1 = cov / var_x
    w0 = mu_t - w1 * mu_x
    return Conditional(np.array([w0, w1]), var_t - cov**2 / var_x)


def condition(joint: Joint) -> Conditional:
    """p(t | x) for any fitted model. While x has not varied, the line is flat."""
    if not joint.Sigma[0, 0] > 0:
        return Conditional(np.array([joint.mean[1], 0]), joint.Sigma[1, 1])
    w, variance = conditional(*joint)
    return Conditional(w, max(variance, 0))  # rounding can take an exact fit below 0


def conditional_mean(w: Vector, x: float) -> float:
    """E[t | x], the best prediction under squared loss."""
    w0, w1 = w
    return float(w0 + w1 * x)


def generate(joint: Joint, count: int, rng: Generator) -> Matrix:
    """New pairs: draw x from p(x), then t from p(t | x)."""
    w, variance = condition(joint)
    x = rng.normal(joint.mean[0], np.sqrt(joint.Sigma[0, 0]), count)
    t = rng.normal(w[0] + w[1] * x, np.sqrt(variance))
    return np.column_stack([x, t])
