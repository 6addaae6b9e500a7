"""Least squares as geometry: the shadow of t on the span of the columns of Φ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


class Projection(NamedTuple):
    gain: float  # qᵀt, the length of t along the new direction
    rss: float
    rank: int


def project(residual: Vector, q: Vector) -> Vector:
    """What is left of the residual when the unit vector q joins the span."""
    return np.asarray(residual - (q @ residual) * q)


def projections(Phi: Matrix, t: Vector) -> Iterator[Projection]:
    """Project t on one more column at a time (Gram–Schmidt)."""
    Q = np.empty((len(t), 0))  # orthonormal columns with the same span
    residual = t
    for column in Phi.T:
        q, gain = new_direction(column, Q), 0.0
        if q is not None:
            gain = float(q @ residual)
            residual = project(residual, q)
            Q = np.column_stack([Q, q])
        yield Projection(gain, float(residual @ residual), Q.shape[1])


def new_direction(column: Vector, Q: Matrix) -> Vector | None:
    """The unit vector that the column adds to the span of Q, if any."""
    new = column - Q @ (Q.T @ column)
    new = new - Q @ (Q.T @ new)  # again, to clear rounding error
    length = np.linalg.norm(new)
    return new / length if length > 1e-10 * np.linalg.norm(column) else None


def independent_columns(Phi: Matrix) -> list[int]:
    """The columns that are no combination of earlier ones."""
    ranks = [step.rank for step in projections(Phi, np.zeros(len(Phi)))]
    return np.flatnonzero(np.diff([0, *ranks])).tolist()
