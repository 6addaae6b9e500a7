"""Logistic regression's picture: the probability as shading, and each point as large as its pull |y − t|."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.probabilities import sigmoid
from lessons.data.table import Table
from lessons.kit import (
    Axis,
    Contour,
    Curve,
    Field,
    Label,
    Mark,
    Notes,
    Plot,
    Points,
    Rings,
    Rule,
    Shade,
    Stems,
)
from lessons.views.boundary import BoundaryView
from lessons.views.linear import Linear

MOST_LABELLED = 16  # points
MOST_NUMBERS = 3  # Only the strongest pulls are written out.
SMALLEST_SIZE = 0.3  # A smaller point would vanish into the shading.
KEY = Notes(
    "y = σ(wᵀφ)",
    [
        [("blue", 0), (": y near 0", "text")],
        [("orange", 1), (": y near 1", "text")],
        [("● t = 0", 0), ("  ▲ t = 1", 1)],
        "",
        "pull = |y − t|",
        "big mark: big pull",
    ],
)


class PullView(BoundaryView):
    def __init__(self, table: Table, model: Linear) -> None:
        super().__init__(table)
        self.model, self.Phi, self.t = model, model.design(table.X), table.t
        self.small = len(self.t) <= MOST_LABELLED and len(table.features) <= 2
        self.has_ropes = self.small and len(table.features) == 2

    def pulls(self, w: Vector) -> Vector:
        return np.abs(sigmoid(self.Phi @ w) - self.t)

    def strongest(self, w: Vector) -> int:
        """The row that pulls most."""
        return int(self.pulls(w).argmax())

    def score(self, w: Vector) -> Field:
        return self.field(lambda X: self.model.design(X) @ w)

    def shaded(self, title: str, w: Vector, *marks: Mark, sized: bool = True) -> Plot:
        """The probability that w gives to t = 1, under the points and these marks."""
        score = self.score(w)

        def y(plane: Matrix) -> Vector:
            return sigmoid(np.asarray(score(plane)))

        drawn: list[Mark] = [Shade(y, 1, opposite=0, label="y")]
        if len(self.table.features) == 1:  # The upright axis is then t, so y can be a curve.
            across = self.x.across(60)
            drawn.append(Curve(across, y(across[:, None]), "y", "text"))
        sizes = np.maximum(self.pulls(w), SMALLEST_SIZE)
        points = [
            replace(series, label="", size=sizes[rows] if sized else None)
            for series, rows in zip(self.points, self.drawn)
        ]
        plot = self.frame(title, *drawn, *points, *marks)
        # Ropes meet the line at right angles. Without them, the points may fill the width.
        return replace(plot, equal=plot.equal and self.has_ropes)

    def state(self, title: str, w: Vector, *marks: Mark) -> Plot:
        """These weights, and how hard each point pulls on them."""
        return self.shaded(title, w, *self._ropes(w), self.line(w), *marks, *self._amounts(w))

    def step(self, title: str, old: Vector, new: Vector, *marks: Mark) -> Plot:
        """The old weights with their shading and their pulls, and the new line that those pulls lead to."""
        row = self.strongest(old)
        return self.shaded(
            title,
            old,
            *self._ropes(old),
            self.line(old, "old line", "ghost"),
            self.line(new, "new line", "target"),
            self.ring(row, f"pulls most: {self.pulls(old)[row]:.2f}"),
            *marks,
            *self._amounts(old, without=row),
        )

    def unsolved(self, w: Vector, *marks: Mark) -> Plot:
        """For a question: these weights, with nothing that shows the pulls."""
        return self.shaded("Before the step", w, self.line(w), *marks, sized=False)

    def line(self, w: Vector, label: str = "y = ½", colour: str = "text") -> Contour:
        return Contour(self.score(w), 0, label, colour)

    def ring(self, row: int, label: str) -> Rings:
        return Rings(self.plane[row, 0], self.plane[row, 1], label)

    def guess(self, row: int, pull: float) -> Label:
        return Label(self.plane[row, 0], self.plane[row, 1], f"yours: {pull:g}", "guess", True)

    def _amounts(self, w: Vector, without: int | None = None) -> list[Mark]:
        """The strongest pulls, each written beside its point."""
        if not self.small:
            return []
        rows = np.argsort(-self.pulls(w))[:MOST_NUMBERS]
        return [
            Label(across, up, f"{pull:.2f}", int(t), beside=True)
            for row, (across, up), t, pull in zip(rows, self.plane[rows], self.t[rows], self.pulls(w)[rows])
            if row != without
        ]

    def _ropes(self, w: Vector) -> list[Mark]:
        """A rope to the line from each point on its wrong side."""
        normal = self.model.raw(w)[-2:]
        if not (self.has_ropes and normal.any()):
            return []
        wrong = self.pulls(w) > 0.5
        points = self.plane[wrong]
        feet = points - np.outer(self.Phi[wrong] @ w, normal / (normal @ normal))
        return [Stems(points[:, 0], points[:, 1], feet[:, 0], feet[:, 1], colour="now", dotted=True)]

    def sigmoid_plot(self, w: Vector) -> Plot:
        """The same points against their scores, where a pull is the gap between a point and the sigmoid."""
        rows = np.concatenate(self.drawn)
        scores, t = self.Phi[rows] @ w, self.t[rows]
        reach = 6 * 2 ** np.ceil(np.log2(max(np.abs(scores).max() / 6, 1)))
        axis = Axis("wᵀφ", -reach, reach)
        marks: list[Mark] = [
            Rule(x=0),
            Stems(scores, t, scores, sigmoid(scores), "pull", "now"),
            Curve(axis.across(61), sigmoid(axis.across(61)), "y = σ(wᵀφ)", "text"),
            *(Points(scores[t == k], k, "", k) for k in (0, 1)),
        ]
        return Plot("Targets against scores", axis, Axis("t", -0.05, 1.05), marks)
