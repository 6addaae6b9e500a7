"""From scores to probabilities, and the loss on them, in forms that cannot overflow."""

import numpy as np

from algorithms.arrays import Array, Indices, Matrix, Vector


def sigmoid(a: Array) -> Array:
    """σ(a) = 1/(1 + exp(−a))."""
    small = np.exp(-np.abs(a))
    return np.asarray(np.where(a >= 0, 1, small) / (1 + small))


def softmax(a: Array) -> Array:
    """exp aₖ / Σⱼ exp aⱼ, along the last axis."""
    weights = np.exp(a - a.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def log_softmax(a: Array) -> Array:
    """ln softmax(a), which stays finite where softmax rounds to 0."""
    a = a - a.max(axis=-1, keepdims=True)
    return np.asarray(a - np.log(np.exp(a).sum(axis=-1, keepdims=True)))


def one_hot(t: Vector | Indices, K: int) -> Matrix:
    """A row for each label, with a 1 in the column of its class."""
    return np.asarray(t[:, None] == np.arange(K), dtype=float)


def cross_entropy(a: Vector, t: Vector | Indices) -> float:
    """−Σ [t ln y + (1 − t) ln(1 − y)] for y = σ(a), with targets of 0 or 1."""
    against = (1 - 2 * t) * a  # the log-odds of the wrong class
    return float(np.sum(np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))))
