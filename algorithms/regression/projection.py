"""Least squares as geometry: the shadow of t on the span of the columns of Φ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


class Projection(NamedTuple):
    gain: float  # qᵀt, the length of t along the new direction
    rss: float
    rank: int


def projections(Phi: Matrix, t: Vector) -> Iterator[Projection]:
    """Project t on one more column at a time (Gram–Schmidt)."""
    Q = np.empty((len(t), 0))  # orthonormal columns with the same span
    residual = t
    for column in Phi.T:
        new = column - Q @ (Q.T @ column)
        new = new - Q @ (Q.T @ new)  # again, to clear rounding error
        gain = 0.0
        if np.linalg.norm(new) > 1e-10 * np.linalg.norm(column):
            q = new / np.linalg.norm(new)
            gain = q @ residual
            residual = residual - gain * q
            Q = np.column_stack([Q, q])
        yield Projection(gain, float(residual @ residual), Q.shape[1])


def independent_columns(Phi: Matrix) -> list[int]:
    """The columns that are no combination of earlier ones."""
    ranks = [step.rank for step in projections(Phi, np.zeros(len(Phi)))]
    return np.flatnonzero(np.diff([0, *ranks])).tolist()
