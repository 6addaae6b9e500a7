"""The perceptron's picture: the points, the boundary, and the weights as an arrow at right angles to it."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Arrow, Axis, Contour, Field, Label, Mark, Plot, Points, Rings, ghost, num
from lessons.views.boundary import BoundaryView
from lessons.views.linear import Linear

MOST_NUMBERED = 16


class Plane:
    def __init__(self, view: BoundaryView, model: Linear, t: Vector) -> None:
        self.view, self.model, self.t = view, model, t
        self.small = len(t) <= MOST_NUMBERED
        # Only then are w and φ arrows in the plane of the points.
        self.arrows = view.table.X.shape[1] == 2 and bool((model.scaling.spread == 1).all()) and self.small

    def score(self, w: Vector) -> Field:
        return lambda X: self.model.design(X) @ w

    def plot(self, w: Vector, *marks: Mark, wrong: bool = True) -> Plot:
        """With `wrong`, the points that these weights misclassify have a cross."""
        plot = self.view.plot(*marks, *self._numbers(w, wrong), score=self.score(w), title="")
        classes = [
            replace(points, label=f"t = {sign}") for points, sign in zip(self.view.points, ("−1", "+1"))
        ]
        drawn = [*(mark for mark in plot.marks if mark not in self.view.points), *classes]
        if not self.arrows:
            return replace(plot, marks=drawn)
        x, y = (
            Axis.around(axis.label, values, 0, margin=0.03)
            for axis, values in zip((plot.x, plot.y), self.view.plane.T)
        )
        return replace(plot, x=x, y=y, marks=drawn, equal=True)

    def _numbers(self, w: Vector, wrong: bool) -> list[Mark]:
        if not self.small:
            return []
        missed = (self.t * np.asarray(self.score(w)(self.view.table.X)) <= 0) & wrong
        return [
            Label(
                x, y, f"{row + 1}✗" if missed[row] else str(row + 1), "bad" if missed[row] else "muted", True
            )
            for row, (x, y) in enumerate(self.view.plane)
        ]

    def weights(self, w: Vector, label: str, colour: str) -> list[Mark]:
        """The intercept is left out: it shifts the boundary and does not turn it."""
        return [Arrow([0, 0], w[-2:], label, colour)] if self.arrows else []

    def ring(self, row: int, label: str = "", colour: str = "now") -> Rings:
        return Rings(self.view.plane[row, 0], self.view.plane[row, 1], label, colour)

    def update(self, old: Vector, new: Vector, row: int) -> list[Mark]:
        """The old weights and boundary, what was added, and the sum."""
        marks: list[Mark] = [
            ghost(Contour(self.view.field(self.score(old))), "old line"),
            self.ring(row, "mistake"),
        ]
        if self.arrows:
            marks += [
                Arrow([0, 0], old[-2:], "old w", "ghost"),
                Arrow(old[-2:], new[-2:], "αtφ", "now"),
            ]
        return marks + self.weights(new, "w", "target")

    def guess(self, w: Vector) -> list[Mark]:
        if self.arrows:
            return [Points(w[-2], w[-1], f"yours {num(w)}", "guess", "◆")]
        return [Contour(self.view.field(self.score(w)), 0, "yours", "guess", dotted=True)]
