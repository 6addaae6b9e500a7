"""A generative classifier: a prior and a Gaussian for each class, inverted by Bayes' rule."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix, Vector


class Gaussians(NamedTuple):
    """One entry a class."""

    priors: Vector
    means: Matrix
    Sigmas: Array


class Stage(NamedTuple):
    name: Literal["means", "covariances", "priors", "query", "rows"]
    found: Array  # the estimates of that name, or the posteriors of x
    x: Array | None = None


def class_priors(t: Vector, K: int) -> Vector:
    """p(Cₖ) = Nₖ/N."""
    return np.array([np.sum(t == k) / len(t) for k in range(K)])


def class_means(X: Matrix, t: Vector, K: int) -> Matrix:
    """Row k is μₖ, the mean of the samples of class k."""
    return np.array([X[t == k].mean(axis=0) for k in range(K)])


def covariances(X: Matrix, t: Vector, mu: Matrix, kind: str) -> Array:
    """Shared is LDA, separate is QDA and diagonal is naive Bayes."""
    deviations = [X[t == k] - mu[k] for k in range(len(mu))]
    if kind == "shared":
        Sigma = sum(D.T @ D for D in deviations) / len(X)
        return np.array([Sigma] * len(mu))
    own = np.array([D.T @ D / len(D) for D in deviations])
    return own if kind == "separate" else own * np.eye(X.shape[1])


def bayes_rule(priors: Vector, likelihoods: Array) -> Array:
    """p(Cₖ | x), from p(Cₖ) and p(x | Cₖ). The last axis is the class."""
    joint = likelihoods * priors
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def fit_and_classify(
    X: Matrix,
    t: Vector,
    K: int,
    kind: str,
    queries: Matrix,
    priors: Vector | None = None,
) -> Iterator[Stage]:
    """Maximum likelihood, unless the priors are given. Then Bayes' rule, for each query and for the rows."""
    mu = class_means(X, t, K)
    yield Stage("means", mu)
    Sigmas = covariances(X, t, mu, kind)
    yield Stage("covariances", Sigmas)
    if priors is None:
        priors = class_priors(t, K)
    yield Stage("priors", priors)
    model = Gaussians(priors, mu, invertible(Sigmas, X))
    for x in queries:
        yield Stage("query", posteriors(x[None], model)[0], x)
    yield Stage("rows", posteriors(X, model), X)


def invertible(Sigmas: Array, X: Matrix) -> Array:
    """A trace of variance gives a density to a class that has too few samples to span the space."""
    return np.asarray(Sigmas + np.diag(np.where(np.ptp(X, axis=0) > 0, 1e-10 * X.var(axis=0), 1)))


def log_density(X: Matrix, mu: Vector, Sigma: Matrix) -> Vector:
    """ln N(x | μ, Σ) for each row x."""
    L = np.linalg.cholesky(Sigma)
    z = (X - mu) @ np.linalg.inv(L).T
    return np.asarray(-(z**2).sum(axis=1) / 2 - np.log(np.diag(L)).sum() - len(mu) * np.log(2 * np.pi) / 2)


def log_likelihoods(X: Matrix, model: Gaussians) -> Matrix:
    """ln p(x | Cₖ), with a row for each x."""
    return np.column_stack([log_density(X, mu, Sigma) for mu, Sigma in zip(model.means, model.Sigmas)])


def posteriors(X: Matrix, model: Gaussians) -> Matrix:
    """p(Cₖ | x), with a row for each x."""
    logs = log_likelihoods(X, model)
    # A common factor cancels in Bayes' rule, so densities that might round to 0 or overflow are rescaled.
    largest = logs.max(axis=1, keepdims=True)
    likelihoods = np.exp(logs - np.where(np.abs(largest) > 100, largest, 0))
    return bayes_rule(model.priors, likelihoods)


def linear_weights(model: Gaussians) -> Vector:
    """With two classes and a shared Σ, p(C₁ | x) = σ(w₀ + wᵀx)."""
    priors, mu, Sigmas = model
    w = np.linalg.solve(Sigmas[0], mu[1] - mu[0])
    return np.append(np.log(priors[1] / priors[0]) - w @ (mu[0] + mu[1]) / 2, w)
