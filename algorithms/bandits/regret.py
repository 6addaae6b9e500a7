"""Regret, and its bounds."""

import numpy as np

from algorithms.arrays import Array, Mask, Vector


def gaps_of(means: Array) -> Array:
    """Δᵢ: how far each arm's mean falls short of the best."""
    return np.asarray(means.max(axis=-1, keepdims=True) - means)


def pseudo_regret(counts: Array, gaps: Array) -> Array:
    """Σ Nᵢ Δᵢ for each run."""
    return np.asarray(np.einsum("...i,...i", counts, gaps))


def best_in_hindsight(wins: Mask) -> Vector:
    """What the best single arm has paid after 0, 1, 2, … rounds. Weak regret is the shortfall from it."""
    return np.append(0.0, wins.cumsum(axis=0, dtype=np.int32).max(axis=1))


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


def exp3_bound(N: int, beta: float, T: Array | float) -> Array:
    """With η = β/N, EXP3's expected weak regret is at most (e − 1) β T + N ln N / β."""
    return np.asarray((np.e - 1) * beta * T + N * np.log(N) / beta)
