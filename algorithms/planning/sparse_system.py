"""Solves (I − γP)x = b to within rounding, by whichever method suits the links between the states."""

import numpy as np
from scipy.sparse import csc_array, csr_array, diags_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, SuperLU, bicgstab, splu

from algorithms.arrays import Vector
from algorithms.errors import Unsolvable

WIDEST = 700  # elimination costs about the cube of the width
HUB = 200  # links; a state with more, such as a restart, is eliminated last
ROUNDS, ITERATIONS = 8, 125


class SparseSystem:
    """Elimination suits grids and chains. Scattered links make it fill the
    matrix in, but they also mix fast, so that iteration settles quickly."""

    def __init__(self, A: csr_array) -> None:
        self.A = A
        self.direct = A.shape[0] <= WIDEST or width(A) <= WIDEST
        try:
            self.factors: SuperLU = splu(csc_array(A if self.direct else likeliest(A)))
        except RuntimeError as error:
            raise Unsolvable("The chance of ending is too small to compute with; use a lower γ.") from error

    def solve(self, b: Vector, transposed: bool = False) -> Vector:
        def eliminate(v: Vector) -> Vector:
            return np.asarray(self.factors.solve(v, "T" if transposed else "N"))  # type: ignore[call-overload]

        if self.direct:
            return eliminate(b)
        A = csr_array(self.A.T) if transposed else self.A
        guide = LinearOperator(A.shape, eliminate, dtype=float)
        x, floor = np.zeros(len(b)), min(np.abs(b).max(), 1)
        rounding = np.finfo(float).eps * (2 + np.sqrt(np.diff(A.indptr)))
        for _ in range(ROUNDS):
            residual = b - A @ x
            terms = np.asarray(abs(A) @ np.abs(x))
            if (np.abs(residual) <= rounding * (terms + floor)).all():
                return x
            size = np.abs(residual).max()  # scaled to 1, or the solver takes it for a breakdown
            x = x + size * bicgstab(A, residual / size, rtol=1e-10, maxiter=ITERATIONS, M=guide)[0]
        raise Unsolvable(
            f"The values of these {len(b):,} widely linked states do not settle within "
            f"{ROUNDS * ITERATIONS:,} iterations; use a lower γ, or at most {WIDEST} states."
        )


def width(A: csr_array) -> int:
    """How far apart linked states lie when numbered well, plus the hubs."""
    links = csr_array(abs(A) + abs(A.T))
    ordinary = np.flatnonzero(np.diff(links.indptr) <= HUB)
    if not len(ordinary):
        return int(A.shape[0])
    links = links[ordinary][:, ordinary]
    place = np.argsort(reverse_cuthill_mckee(links, symmetric_mode=True))
    i, j = links.nonzero()
    return int(np.abs(place[i] - place[j]).max(initial=0) + A.shape[0] - len(ordinary))


def likeliest(A: csr_array) -> csr_array:
    """Keeps a state's move only if it outweighs all the rest, which leaves little to fill in."""
    diagonal = diags_array(A.diagonal())
    moves = csr_array(diagonal - A)
    moves.data[moves.data <= np.repeat(A.diagonal(), np.diff(moves.indptr)) / 2] = 0
    return csr_array(diagonal - moves)
