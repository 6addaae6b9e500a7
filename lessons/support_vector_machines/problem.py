"""The problem that an SVM lab works on, and the picture of a machine."""

from dataclasses import replace
from math import isfinite, isinf

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.kernels.functions import diagonal
from algorithms.kernels.smo import Dual
from algorithms.kernels.svm import scores
from algorithms.problems.scaling import Scaling
from lessons.data.table import Table
from lessons.kit.charts import Colour, Contour, Field, Mark, Plot, Points, Regions
from lessons.kit.errors import InputError
from lessons.kit.lab import Setup
from lessons.kit.params import Choice, Number
from lessons.kit.working import num
from lessons.views.boundary import BoundaryView, labelled_table
from lessons.views.fit import require_at_most
from lessons.views.kernels import DEGREE, KERNEL, SIGMA, named_kernel, natural_width

COST = Number("C", 1, "The price C of each unit of slack; a small C regularises more", 1e-6, 1e6)
SCALING = Choice("scaling", "none", "Standardise the features first, or not", ("none", "standard"))
LARGEST_TERM = 2e12  # of a sum Σαtk, beyond which rounding shows in the second decimal of a score


def street(field: Field, bare: bool = True) -> list[Mark]:
    """The boundary f = 0 and the margin lines f = ±1. The tint of each side leaves the street bare, if asked."""
    return [
        Regions(lambda plane: np.where(np.abs(f := field(plane)) <= int(bare), -1, np.greater(f, 0))),
        Contour(field, -1, colour=0, dotted=True),
        Contour(field, 1, colour=1, dotted=True),
        Contour(field),
    ]


def signed_table(setup: Setup) -> Table:
    """The lab's table, in which classes that have only numbers are named by their targets."""
    table = labelled_table(setup)
    return replace(table, classes=("t=−1", "t=+1")) if table.classes == ("class 0", "class 1") else table


class Problem:
    def __init__(self, setup: Setup, C: float, most_rows: int, why: str) -> None:
        self.table = table = signed_table(setup)
        require_at_most(table, most_rows, why)
        self.view, self.C, self.t = BoundaryView(table), C, 2 * table.t - 1
        self.linear = setup[KERNEL] == "linear"
        self.local = setup[KERNEL] == "gaussian"  # so its street fills all the plane away from the points
        self.scaling = Scaling.standard(table.X) if setup[SCALING] == "standard" else Scaling.none(table.X)
        if self.linear:  # Σαt = 0, so centring changes no α, and it keeps the kernel's values small
            self.scaling = self.scaling._replace(centre=table.X.mean(axis=0))
        self.X = self.scaling.apply(table.X)
        suit = setup.data and "sigma" not in setup.given and self.local
        self.sigma = natural_width(self.X) if suit else setup[SIGMA]
        self.kernel = named_kernel(setup[KERNEL], setup[DEGREE], self.sigma)
        largest = diagonal(self.kernel, self.X).max()
        limit = LARGEST_TERM / C if isfinite(C) else 1e100
        if not largest < limit:
            lower = ["C"] * isfinite(C) + ["the degree"] * (setup[KERNEL] == "polynomial")
            raise InputError(
                f"The kernel reaches {num(largest)} here, and the sums are accurate only below {num(limit)}; "
                + ", or lower ".join(["set scaling=standard", *lower])
                + "."
            )

    def weights(self, dual: Dual) -> Vector:
        """b and then w = Σαtx of a linear machine, in the table's units."""
        return self.scaling.raw_weights(np.append(dual.b, dual.beta @ self.X))

    def intercept(self, dual: Dual) -> float:
        return float(self.weights(dual)[0]) if self.linear else dual.b

    def field(self, dual: Dual) -> Field:
        w = self.weights(dual)

        def score(rows: Matrix) -> Vector:
            if self.linear:
                return np.asarray(w[0] + rows @ w[1:])
            blocks = np.array_split(self.scaling.apply(rows), len(rows) // 500 + 1)
            return np.concatenate([scores(self.kernel, self.X, dual, block) for block in blocks])

        return self.view.field(score)

    def marked(self, rows: Mask, label: str, colour: Colour, glyph: str) -> list[Mark]:
        x, y = self.view.plane[rows].T
        return [Points(x, y, label, colour, glyph)] if len(x) else []

    def plot(self, dual: Dual, *extra: Mark, title: str = "Boundary and margins") -> Plot:
        capped = dual.alpha >= self.C
        return self.view.plot(
            *(street(self.field(dual), bare=not self.local) if dual.beta.any() else []),
            *self.marked(capped & (self.t < 0), "α=C", 0, "○"),
            *self.marked(capped & (self.t > 0), "α=C", 1, "△"),
            *self.marked((dual.alpha > 0) & ~capped, "support" if isinf(self.C) else "0<α<C", "good", "◉"),
            *extra,
            title=title,
        )
