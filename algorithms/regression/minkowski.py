"""The best constant prediction under the Minkowski loss |t − y|^q."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Vector


class Best(NamedTuple):
    q: float
    y: float
    loss: float


def minkowski_loss(t: Array | float, y: Array | float, q: float) -> Array:
    """The cost of predicting y when the target is t."""
    return np.asarray(np.abs(t - y) ** q)


def best_constants(t: Vector, counts: Vector, powers: Iterable[float]) -> Iterator[Best]:
    """t holds each distinct target in rising order, seen `counts` times."""
    for q in powers:
        y = best_constant(t, counts, q)
        yield Best(q, y, float(expected_loss(t, counts, y, q)))


def expected_loss(t: Vector, counts: Vector, y: Array | float, q: float) -> Array:
    """The mean of |t − y|^q, for each prediction y."""
    losses = minkowski_loss(t, np.expand_dims(y, -1), q)
    return np.asarray(losses @ counts / counts.sum())


def best_constant(t: Vector, counts: Vector, q: float) -> float:
    if q < 1:  # concave between targets, so the least is at one of them
        return float(t[expected_loss(t, counts, t, q).argmin()])
    if q == 1:  # flat between the two middle targets: take its centre
        below, half = counts.cumsum(), counts.sum() / 2
        return float(t[below >= half][0] + t[below > half][0]) / 2
    low, high = float(t[0]), float(t[-1])
    for _ in range(60):  # convex, so bisect on the sign of the slope
        y = (low + high) / 2
        slope = counts @ (np.sign(y - t) * np.abs(y - t) ** (q - 1))
        low, high = (low, y) if slope > 0 else (y, high)
    return low
