"""Least squares: by the normal equations, and by the SVD, which loses half as many digits."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector

NEGLIGIBLE = 1e-13  # a singular value this small, next to the largest, is rounding error
BLOCK_ROWS = 2_000


def normal_equations(Phi: Matrix, t: Vector) -> Vector:
    """w = (ΦᵀΦ)⁻¹Φᵀt, when the columns of Φ are independent."""
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ t)


def well_conditioned(Phi: Matrix) -> bool:
    """Whether ΦᵀΦ can be inverted with about twelve digits left."""
    return 0 < Phi.shape[1] <= len(Phi) and bool(np.linalg.cond(Phi) < 100)


def factorise(Phi: Matrix) -> tuple[Matrix, Matrix]:
    """U and B, with Φ† = BUᵀ. The columns of U, rank Φ of them, are orthonormal and span those of Φ."""
    # Columns of equal length make the rank independent of their units.
    length = np.linalg.norm(Phi, axis=0)
    length[length == 0] = 1
    U, s, Vt = np.linalg.svd(Phi / length, full_matrices=False)
    kept = s > NEGLIGIBLE * s.max(initial=0)
    U, s, V = U[:, kept], s[kept], Vt[kept].T
    if len(s) == len(length):
        return U, V / s / length[:, None]
    # Many weights fit equally well, and the shortest lies in the row space of Φ.
    # QR stays accurate on rows of very different sizes when the largest come first.
    order = np.argsort(-length)
    Q, R = np.linalg.qr((V * length[:, None])[order])
    return U, np.linalg.solve(R, Q[np.argsort(order)].T).T / s


def least_squares(Phi: Matrix, t: Vector) -> Vector:
    """w = Φ†t, the shortest w that minimises ‖t − Φw‖². A matrix t gives a column of weights a target."""
    U, B = factorise(Phi)
    return B @ (U.T @ t)


def compress(Phi: Matrix, t: Vector) -> tuple[Matrix, Vector]:
    """A long problem rotated into M + 1 rows. Every w, on any of the columns, keeps its RSS."""
    if len(t) <= max(Phi.shape[1], 200):
        return Phi, t
    # Blocks that fit in the processor's cache are rotated twice as fast as all the rows at once.
    R = np.empty((0, Phi.shape[1] + 1))
    for start in range(0, len(t), BLOCK_ROWS):
        block = np.column_stack([Phi[start : start + BLOCK_ROWS], t[start : start + BLOCK_ROWS]])
        R = np.asarray(np.linalg.qr(np.vstack([R, block]), mode="r"))
    return R[:, :-1], R[:, -1]


class Fit(NamedTuple):
    w: Vector
    rss: float


def fit(Phi: Matrix, t: Vector, solve: Callable[[Matrix, Vector], Vector] = least_squares) -> Fit:
    w = solve(Phi, t)
    residual = t - Phi @ w
    rss = float(residual @ residual)
    return Fit(w, rss if rss > NEGLIGIBLE**2 * (t @ t) else 0.0)


def growing_fits(Phi: Matrix, t: Vector, first: int = 1) -> Iterator[Fit]:
    """Refit every weight as each column after the `first` joins the model."""
    for M in range(first + 1, Phi.shape[1] + 1):
        columns = Phi[:, :M]
        solve = normal_equations if well_conditioned(columns) else least_squares
        yield fit(columns, t, solve)
