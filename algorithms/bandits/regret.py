"""Pseudo-regret, and its bounds for stochastic bandits."""

import numpy as np

from algorithms.arrays import Array, Matrix, Vector


def pseudo_regret(counts: Matrix, means: Vector) -> Vector:
    """Σ Nᵢ Δᵢ for each run, where Δᵢ is how far arm i's mean falls short of the best."""
    return np.asarray(counts @ (means.max() - means))


def bernoulli_divergence(p: Array, q: float) -> Array:
    """KL(p, q) between Bernoulli distributions, with 0 ln 0 = 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = [np.where(a > 0, a * np.log(a / b), 0) for a, b in ((p, q), (1 - p, 1 - q))]
    return np.asarray(terms[0] + terms[1])


def ucb1_bound(means: Vector, T: Array | float) -> Array:
    """UCB1's expected regret after T rounds is at most 8 ln T Σ 1/Δᵢ + (1 + π²/3) Σ Δᵢ."""
    gaps = means.max() - means[means < means.max()]
    return np.asarray(8 * np.log(T) * (1 / gaps).sum() + (1 + np.pi**2 / 3) * gaps.sum())


def lai_robbins(means: Vector, T: Array | float) -> Array:
    """ln T Σ Δᵢ/KL(μᵢ, μ*) for Bernoulli arms: the least regret of a sound strategy, as T → ∞."""
    best, worse = means.max(), means[means < means.max()]
    return np.asarray(np.log(T) * ((best - worse) / bernoulli_divergence(worse, best)).sum())
