"""A generative classifier: a prior and a Gaussian for each class, inverted by Bayes' rule."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix, Vector


class Moments(NamedTuple):
    """All that the model needs to know about the samples so far, for each class."""

    counts: Vector
    means: Matrix
    scatters: Array  # Σ (x − μ)(x − μ)ᵀ

    @classmethod
    def empty(cls, K: int, M: int) -> "Moments":
        return cls(np.zeros(K), np.zeros((K, M)), np.zeros((K, M, M)))


def update_mean(mu: Vector, x: Vector, N: float) -> Vector:
    """The mean of a class after x joins it as its N-th sample."""
    return mu + (x - mu) / N


def class_moments(X: Matrix, t: Vector, K: int) -> Iterator[Moments]:
    """Maximum likelihood, one sample at a time."""
    moments = Moments.empty(K, X.shape[1])
    for x, k in zip(X, t.astype(int)):
        N, mu, S = (each.copy() for each in moments)
        surprise = x - mu[k]
        N[k] += 1
        mu[k] = update_mean(mu[k], x, N[k])
        S[k] += np.outer(surprise, x - mu[k])
        moments = Moments(N, mu, S)
        yield moments


def covariances(moments: Moments, kind: str) -> Array:
    """Shared is LDA, separate is QDA and diagonal is naive Bayes."""
    N, _, S = moments
    if kind == "shared":
        return np.broadcast_to(S.sum(axis=0) / max(N.sum(), 1), S.shape)
    own = S / np.maximum(N, 1)[:, None, None]
    return own if kind == "separate" else own * np.eye(S.shape[1])


def log_density(X: Matrix, mu: Vector, Sigma: Matrix) -> Vector:
    """ln N(x | μ, Σ) for each row x."""
    L = np.linalg.cholesky(Sigma)
    z = (X - mu) @ np.linalg.inv(L).T
    return np.asarray(-(z**2).sum(axis=1) / 2 - np.log(np.diag(L)).sum() - len(mu) * np.log(2 * np.pi) / 2)


def bayes_rule(priors: Vector, likelihoods: Array) -> Array:
    """p(Cₖ | x), from p(Cₖ) and p(x | Cₖ). The last axis is the class."""
    joint = likelihoods * priors
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def linear_weights(moments: Moments, Sigma: Matrix) -> Vector:
    """With two classes and a shared Σ, p(C₁ | x) = σ(w₀ + wᵀx)."""
    N, mu, _ = moments
    w = np.linalg.solve(Sigma, mu[1] - mu[0])
    return np.append(np.log(N[1] / N[0]) - w @ (mu[0] + mu[1]) / 2, w)


def posteriors(X: Matrix, moments: Moments, Sigmas: Array) -> Matrix:
    """p(Cₖ | x), with a row for each x."""
    logs = np.column_stack([log_density(X, mu, Sigma) for mu, Sigma in zip(moments.means, Sigmas)])
    logs[:, moments.counts == 0] = -np.inf
    # A common factor cancels in Bayes' rule, and this one keeps the densities from rounding to 0.
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
    return bayes_rule(moments.counts / moments.counts.sum(), likelihoods)
