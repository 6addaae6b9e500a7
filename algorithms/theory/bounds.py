"""Bounds on the true error. Each holds with probability at least 1 − δ over the N samples."""

import math

import numpy as np

from algorithms.arrays import Array


def chance_of_a_bad_survivor(H: float, epsilon: float, N: Array | float) -> Array:
    """That one of H hypotheses has true error ε or more, yet no training error: at most H e^(−εN)."""
    return np.asarray(H * np.exp(-epsilon * N))


def consistent_error(H: float, delta: float, N: Array | float) -> Array:
    """The true error of any hypothesis with no training error."""
    return np.asarray((math.log(H) + math.log(1 / delta)) / N)


def consistent_samples(H: float, epsilon: float, delta: float) -> int:
    return math.ceil((math.log(H) + math.log(1 / delta)) / epsilon)


def agnostic_gap(H: float, delta: float, N: Array | float) -> Array:
    """True error less training error, for all H hypotheses at once. A test set has H = 1."""
    return np.asarray(np.sqrt((math.log(H) + math.log(1 / delta)) / (2 * N)))


def agnostic_samples(H: float, epsilon: float, delta: float) -> int:
    return math.ceil((math.log(H) + math.log(1 / delta)) / (2 * epsilon**2))


def vc_gap(VC: int, delta: float, N: int) -> float:
    """True error less training error, for N ≥ VC."""
    return math.sqrt((VC * math.log(2 * math.e * N / VC) + math.log(4 / delta)) / N)


def vc_samples(VC: int, epsilon: float, delta: float) -> int:
    """Enough for any hypothesis with no training error to have a true error of at most ε."""
    return math.ceil((4 * math.log2(2 / delta) + 8 * VC * math.log2(13 / epsilon)) / epsilon)
