"""Regression problems, and the picture of a fit."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Matrix
from lessons.data.bundled import bundled
from lessons.data.table import RowLimit, Table, chosen_table
from lessons.kit import MOST_POINTS, Axis, Curve, EditPoints, Mark, Plot, Points, Setup, read_points

MOST_DRAWN = 2000


def auto_mpg() -> Table:
    """Fuel economy against weight, in thousands of pounds."""
    cars = bundled("auto_mpg", "regression", "mpg", ["weight"])
    return replace(cars, name="Auto MPG", X=cars.X / 1000, features=("weight (1000 lb)",))


def own_table(setup: Setup, limit: RowLimit | None = None) -> Table | None:
    """The learner's points or file, if they gave either."""
    if setup.values.get("points"):
        points = read_points(setup.values["points"], 2)
        return Table("your points", points[:, :1], points[:, 1], ("x",), "t")
    return chosen_table(setup, "regression", limit) if setup.data else None


class FitView:
    """The data with a model over it: a curve for one feature, and otherwise targets against predictions."""

    def __init__(self, table: Table) -> None:
        stride = len(table.X) // MOST_DRAWN + 1
        self.table, self.X, self.t = table, table.X[::stride], table.t[::stride]
        self.simple = table.X.shape[1] == 1
        self.y = Axis.around(table.target, table.t, margin=0.12)
        self.x = (
            Axis.around(table.features[0], table.X) if self.simple else replace(self.y, label="predicted")
        )
        self.glyph = "·" if len(self.t) > 80 else "●"

    @property
    def editable(self) -> EditPoints | None:
        if not self.simple or len(self.table.t) > MOST_POINTS:
            return None
        return EditPoints(np.column_stack([self.X, self.t]), self.x, self.y)

    def plot(
        self, predict: Callable[[Matrix], ArrayLike], *extra: Mark, picked: ArrayLike = (), label: str = "fit"
    ) -> Plot:
        """`picked` are rows to draw the eye to. `extra` marks are drawn only over a single feature."""
        rows = np.asarray(picked, dtype=np.intp)[:200]
        X, t = self.table.X[rows], self.table.t[rows]
        across = self.x.across()
        if self.simple:
            x, chosen = self.X[:, 0], X[:, 0]
            marks = [*extra, Curve(across, predict(across[:, None]), label, 1)]
        else:
            x, chosen = np.asarray(predict(self.X)), np.asarray(predict(X))
            marks = [Curve(across, across, "perfect", "muted", dotted=True)]
        marks.insert(0, Points(x, self.t, "data", 0, self.glyph))
        if len(rows):
            marks.append(Points(chosen, t, "this step", "warning", "◆"))
        return Plot("The fit", self.x, self.y, marks)
