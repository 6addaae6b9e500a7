"""The picture of a built function: a slice of it, its Gram matrix and the eigenvalues."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.closure import RULES, spectrum
from lessons.kit import Axis, Curve, Grid, Mark, Plot, Points, Rings, Tally, ghost, num, subscript


class Slices:
    """k(x, x′) as a function of x after each rule, with x′ held at the last input."""

    def __init__(self, inputs: Vector, chain: Sequence[str]) -> None:
        self.inputs, self.axis = inputs, Axis.around("x", inputs)
        self.grid = np.linspace(inputs.min(), inputs.max(), 40)
        x = np.append(self.grid, inputs[-1])
        K: Matrix = np.outer(x, x)
        self.curves = [K[:-1, -1]]
        with np.errstate(all="ignore"):  # the run itself reports a chain that overflows
            for name in chain:
                K = RULES[name].apply(K, x)
                self.curves.append(K[:-1, -1])

    def plot(self, n: int, K: Matrix, row: int) -> Plot:
        """The curve after n rules. The points on it are the last column of K."""
        shown = self.curves[max(n - 1, 0) : n + 1]
        marks: list[Mark] = [Curve(self.grid, shown[-1], "k", 1), Points(self.inputs, K[:, -1])]
        marks.append(Rings(self.inputs[row], K[row, -1]))
        if n:
            marks.insert(0, ghost(Curve(self.grid, shown[0])))
        return Plot(f"The curve k(x, {num(self.inputs[-1])})", self.axis, Axis.around("k", 0, *shown), marks)


def gram_grid(K: Matrix, names: Sequence[str], row: int | None) -> Grid:
    reach, marked = float(np.abs(K).max()) or 1, np.zeros(K.shape, dtype=bool)
    if row is not None:
        marked[row, -1] = True
    return Grid("Gram matrix K", K, -reach, reach, 2, marked=marked, rows=names, columns=names)


def eigenvalue_bars(K: Matrix, title: str = "Eigenvalues of K") -> Tally:
    values = spectrum(K)
    return Tally(
        title,
        [f"λ{subscript(m + 1)}" for m in range(len(K))],
        values,
        float(np.abs(values).max()) or 1,
        np.flatnonzero(values < 0).tolist(),
        ["bad" if value < 0 else "good" for value in values],
        signed=True,
    )
