"""Softmax regression's picture: blended regions, and one point's way from scores to probabilities."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.probabilities import softmax
from lessons.data.table import Table
from lessons.kit import Chart, Field, Mark, Panels, Plot, Regions, Rings, Shade, Tally
from lessons.kit.marks import GLYPHS
from lessons.linear_classification.logistic_regression.pulls import MOST_LABELLED, SMALLEST_SIZE
from lessons.views.boundary import BoundaryView, advantage, borders
from lessons.views.linear import Linear

MOST_BLENDED = 3  # classes; with more, there is room for the probabilities alone
LARGEST_SCORE = 12  # Beyond it, an exponential is too long to read.


class ShareView(BoundaryView):
    def __init__(self, table: Table, model: Linear, row: int) -> None:
        """`row` is the ringed point, whose numbers are shown."""
        super().__init__(table)
        self.model, self.row, self.K = model, row, len(table.classes)
        self.Phi, self.t = model.design(table.X), table.t.astype(int)
        self.names = [f"{GLYPHS[k % len(GLYPHS)]} {name[:10]}" for k, name in enumerate(table.classes)]

    def scores(self, W: Matrix) -> Vector:
        return np.asarray(self.Phi[self.row] @ W)

    def shares(self, W: Matrix) -> Vector:
        return softmax(self.scores(W))

    def by_hand(self, W: Matrix) -> bool:
        return self.K <= MOST_BLENDED and bool(np.abs(self.scores(W)).max() < LARGEST_SCORE)

    def score_field(self, W: Matrix) -> Field:
        return self.field(lambda X: self.model.design(X) @ W)

    def shading(self, W: Matrix) -> list[Mark]:
        """Each region in its class's colour, fading to nothing where another class is as probable."""
        scores = self.score_field(W)
        if self.K > MOST_BLENDED:
            return [Regions(lambda plane: np.argmax(scores(plane), axis=1))]

        def Y(plane: Matrix) -> Matrix:
            return softmax(np.asarray(scores(plane)))

        classes = enumerate(self.table.classes)
        return [Shade(advantage(Y, k), k, 8, label=f"the lead of {name}") for k, name in classes]

    def regions(self, title: str, label: str, W: Matrix, old: Matrix | None) -> Plot:
        marks: list[Mark] = []
        if W.any():
            marks += self.shading(W)
        if W.any() and self.K <= MOST_BLENDED:
            if old is not None and old.any():
                marks += borders(self.score_field(old), self.K, "old border", "ghost")
            marks += borders(self.score_field(W), self.K, "", "text")
        errors = 1 - softmax(self.Phi @ W)[np.arange(len(self.t)), self.t]
        sizes = np.maximum(errors, SMALLEST_SIZE)
        for series, rows in zip(self.points, self.drawn):
            marks.append(replace(series, label="", size=sizes[rows] if len(sizes) <= MOST_LABELLED else None))
        marks.append(Rings(self.plane[self.row, 0], self.plane[self.row, 1], label))
        return replace(self.frame(title, *marks), equal=False)

    def bars(self, title: str, values: Vector, reach: float, signed: bool = False) -> Tally:
        return Tally(title, self.names, values, reach, colours=range(self.K), signed=signed)

    def draw(self, title: str, W: Matrix, old: Matrix | None = None, hidden: bool = False) -> Chart:
        """With `hidden`, the probabilities are left for the learner to work out."""
        a, y, own = self.scores(W), self.shares(W), self.t[self.row]
        panels: list[Chart] = []
        if self.by_hand(W):
            panels.append(self.bars("1. Ringed point's scores a", a.round(2), max(3, np.abs(a).max()), True))
            panels.append(self.bars("2. Take exp(a)", np.exp(a), max(5, np.exp(a).max())))
        if not hidden:
            heading = "3. Divide by the sum: y" if panels else "At the ringed point"
            panels.append(self.bars(heading, np.array([float(f"{share:.2g}") for share in y]), 1))
        change = f"{self.shares(old)[own]:.2f} → " if old is not None else ""
        belief = "?" if hidden else f"{change}{y[own]:.2f}"
        plane = self.regions(title, f"y({self.names[own][0]}) = {belief}", W, old)
        return Panels([plane, Panels(panels, down=True)], (3, 2))
