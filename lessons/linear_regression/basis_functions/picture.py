"""The picture of a basis expansion: each function times its weight, and their sum over the data."""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Colour, Curve, Label, Mark, Plot, Points, Shade, Stems, ghost, num, subscript
from lessons.views.fit import FitView

Predictor = Callable[[Matrix], Vector]
MOST_NAMED, MOST_ERRORS = 5, 60


def sum_plot(
    view: FitView, title: str, predict: Predictor, old: Predictor | None = None, errors: bool = False
) -> Plot:
    x, across = view.X[:, 0], view.x.across()
    marks: list[Mark] = [Points(x, view.t, "", 0, view.glyph)]
    if old:
        marks.append(ghost(Curve(across, old(across[:, None]))))
    if errors and len(x) <= MOST_ERRORS:
        marks.append(Stems(x, view.t, x, predict(view.X), "errors", "bad"))
    return Plot(title, view.x, view.y, [*marks, Curve(across, predict(across[:, None]), "sum", 1)])


class Pieces:
    """The basis functions, as the columns of `shapes`. Column 0 is the constant."""

    def __init__(self, view: FitView, across: Vector, shapes: Matrix, intercept: bool) -> None:
        self.x, self.across, self.shapes, self.intercept = view.x, across, shapes, intercept
        self.least_reach = (view.y.high - view.y.low) / 2  # the scale of the sum

    def _piece(self, y: Vector, name: str, colour: Colour, reach: float) -> list[Mark]:
        """A curve, named just beyond its peak. The newest is filled."""
        seen = np.where(np.abs(y) >= np.abs(y).max() / 50, y, np.nan)  # the tails would pile up on zero
        marks: list[Mark] = [Curve(self.across, seen, "", colour)]

        def under(spots: Matrix) -> Vector:
            height = np.interp(spots[:, 0], self.across, y, left=0, right=0)
            return np.asarray(0.5 * (spots[:, 1] * (height - spots[:, 1]) > 0))

        if colour == "now":
            marks.insert(0, Shade(under, colour, label=name))
        if not name:
            return marks
        peak = np.abs(y) >= 0.9 * np.abs(y).max()
        height = float(y[np.abs(y).argmax()])
        place = float(self.across[peak].mean()), height + float(np.copysign(reach / 6, height))
        return [*marks, Label(*place, name, colour)]

    def unweighted(self, lit: int = 0, *extra: Mark) -> Plot:
        """Every function or, with `lit`, that one alone."""
        chosen = [lit] if lit else range(1, self.shapes.shape[1])
        reach = 1.35 * float(np.abs(self.shapes[:, chosen]).max()) or 1
        marks: list[Mark] = []
        for j in chosen:
            name = f"φ{subscript(j)}" if len(chosen) <= MOST_NAMED else ""
            marks += self._piece(self.shapes[:, j], name, "now" if lit else 5, reach)
        title = f"The next function, φ{subscript(lit)}" if lit else "The basis functions"
        return Plot(title, self.x, Axis("φ", -reach, reach), [*marks, *extra])

    def weighted(self, w: Vector) -> Plot:
        """The functions that have joined, each times its weight."""
        slopes = w[int(self.intercept) :]
        newest = len(slopes)
        pieces = self.shapes[:, 1 : newest + 1] * slopes
        reach = max(1.25 * float(np.abs(pieces).max()), self.least_reach)
        marks: list[Mark] = []
        for j, (weight, y) in enumerate(zip(slopes, pieces.T), 1):
            name = f"{num(weight)} φ{subscript(j)}" if newest <= MOST_NAMED or j == newest else ""
            marks += self._piece(y, name, "now" if j == newest else 5, reach)
        title = f"φ{subscript(newest)} joins with weight {num(w[-1])}"
        return Plot(title, self.x, Axis("wφ", -reach, reach), marks)
