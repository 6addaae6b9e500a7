"""Generative regression: one Gaussian over the pair (x, t), which is then conditioned on x."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector


class Joint(NamedTuple):
    mean: Vector  # of x, then t
    Sigma: Matrix


class Conditional(NamedTuple):
    """p(t | x) = N(w₀ + w₁x, variance)."""

    w: Vector
    variance: float


class Model(NamedTuple):
    joint: Joint
    given_x: Conditional


def generative_regression(x: Vector, t: Vector) -> Iterator[Model]:
    """After each sample, fit p(x, t) and derive p(t | x) from it."""
    for joint in fit_joint(x, t):
        yield Model(joint, condition(joint))


def fit_joint(x: Vector, t: Vector) -> Iterator[Joint]:
    """Maximum likelihood for p(x, t), one sample at a time."""
    mean, scatter = np.zeros(2), np.zeros((2, 2))
    for n, pair in enumerate(np.column_stack([x, t]), 1):
        surprise = pair - mean
        mean = mean + surprise / n
        scatter = scatter + np.outer(surprise, pair - mean)
        yield Joint(mean, scatter / n)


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


def generate(joint: Joint, count: int, rng: Generator) -> Matrix:
    """New pairs: draw x from p(x), then t from p(t | x)."""
    w, variance = condition(joint)
    x = rng.normal(joint.mean[0], np.sqrt(joint.Sigma[0, 0]), count)
    t = rng.normal(w[0] + w[1] * x, np.sqrt(variance))
    return np.column_stack([x, t])
