"""The safeguards that Newton's method needs on a cross-entropy."""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Array, Matrix, Vector

FLAT = 1e-11  # a gradient this small, for each sample, has vanished


def solve(H: Matrix, gradient: Vector) -> Vector:
    """H⁻¹∇L, by least squares, since dependent features make H singular."""
    size = np.sqrt(np.diag(H))
    size[size == 0] = 1
    return np.asarray(np.linalg.lstsq(H / size / size[:, None], gradient / size, rcond=1e-14)[0] / size)


def downhill_rate(loss: Callable[[Array], float], w: Array, direction: Array) -> float:
    """1 for a full step, halved for as long as the step would overshoot."""
    rate, ceiling = 1.0, (loss(w) + 1e-12) * (1 + 1e-12)  # allowing for rounding
    while loss(w - rate * direction) > ceiling:
        rate /= 2
    return rate


def arrived(gradient: Array, score_changes: Array, penalty: Array | float) -> bool:
    """Whether to stop, given what the next step would do to each sample's scores.

    A faint penalty leaves a long, almost level slope before its minimum, so a flat gradient is not enough.
    """
    flat = np.abs(gradient).max() < FLAT * len(score_changes)
    return bool(flat and (not np.any(penalty) or np.abs(score_changes).max() < 0.01))
