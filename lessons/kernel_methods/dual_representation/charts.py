"""The dual's unknowns and its Gram matrix, as charts."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Chart, Grid, Tally, subscript

SHOWN = 20  # samples


def first_samples(K: Matrix, a: Vector, N: int) -> list[Chart]:
    """K and a, with room for the samples still to come."""
    n, size = len(a), min(N, SHOWN)
    K, a, room = K[:size, :size], a[:size], (0, max(size - n, 0))
    reach = float(np.abs(K).max(initial=1e-9))
    part = f" (first {SHOWN})" if N > SHOWN else ""
    names = [f"a{subscript(m + 1)}" for m in range(size)]
    K, a = np.pad(K, room, constant_values=np.nan), np.pad(a, room)
    decimals, newest = 1 if reach < 10 else 0, [n - 1] if 0 < n <= size else []
    return [
        Grid(f"Gram matrix K{part}", K, -reach, reach, decimals, caption="blue alike, orange opposed"),
        Tally(f"Coefficients a{part}", names, a, np.abs(a).max() or 1, newest, signed=True),
    ]
