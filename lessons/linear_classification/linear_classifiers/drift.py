"""The picture of least squares on labels: the fit from the side, or its boundary from above."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.classification.discriminants import Refit, predict
from lessons.data.table import Table
from lessons.kit import (
    Arrow,
    Axis,
    Chart,
    Colour,
    Contour,
    Curve,
    Label,
    Mark,
    Panels,
    Plot,
    Points,
    Regions,
    Rings,
    Rule,
    Stems,
    num,
)
from lessons.views.boundary import BoundaryView
from lessons.views.linear import Linear

TARGETS = ((-1, "−1"), (1, "+1"))
MOST_MARKED = 3  # mistakes


def lead(W: Matrix) -> Vector:
    """The last class's weights less the first's. With two classes, that is the fit to targets of ±1."""
    return W[:, -1] - W[:, 0]


class DriftView:
    def __init__(self, data: Table, model: Linear, outliers: Indices, journey: Vector) -> None:
        self.data, self.model, self.outliers, self.K = data, model, outliers, len(data.classes)
        self.side_on = self.K == 2 and len(data.features) == 1
        self.home = BoundaryView(data)
        X, t = np.vstack([data.X, data.X[outliers] + journey]), np.append(data.t, data.t[outliers])
        self.widest = BoundaryView(replace(data, X=X, t=t))

    def mistakes(self, fit: Refit) -> Indices:
        return np.flatnonzero(predict(self.model.design(fit.X), fit.W) != self.data.t)

    def y(self, fit: Refit, X: Matrix) -> Vector:
        """The score whose target, for the last class, is 1."""
        return self.model.design(X) @ (lead(fit.W) if self.K == 2 else fit.W[:, -1])

    def score(self, fit: Refit, moved: Refit) -> float:
        """What a fit gives to the farthest outlier, after it has moved."""
        return float(self.y(fit, moved.X[self.outliers])[0])

    def crossing(self, fit: Refit) -> float:
        """The x at which the score is 0, with one feature."""
        at_0, at_1 = self.y(fit, np.array([[0.0], [1.0]]))
        return float(at_0 / (at_0 - at_1)) if at_0 != at_1 else np.nan

    def start(self, fit: Refit) -> Chart:
        if not self.side_on:
            return self.above("The least-squares fit", fit)
        marks = [*self.line(fit, "fit y(x)", "target"), *self.boundary(fit), *self.wrong(fit)]
        return self.side("Fit a line to the targets ±1; the boundary is where y = 0", fit, fit, *marks)

    def change(self, title: str, old: Refit, new: Refit, age: str = "old") -> Chart:
        if not self.side_on:
            return self.above(title, new, old, age)
        marks: list[Mark] = [
            *self.line(old, f"{age} fit", "ghost"),
            *self.line(new, "new fit", "target"),
            Points([self.crossing(old)], [0], "", "ghost", "○"),
            *self.boundary(new, old),
            *self.error(old, new, "error {error:.2f}"),
            *self.wrong(new),
            Arrow((old.X[self.outliers[0], 0], 0.5), (new.X[self.outliers[0], 0], 0.5), "moved", "muted"),
        ]
        return self.side(title, new, new, *marks)

    def unsolved(self, old: Refit, new: Refit) -> Plot:
        """For a question: the outlier has moved, and the line has not yet followed."""
        marks = [
            *self.line(old, "old fit", "ghost"),
            *self.boundary(old),
            *self.error(old, new, "y = {y:.2f}"),
        ]
        return self.side("The outlier has moved; the line is not yet refitted", old, new, *marks)

    def line(self, fit: Refit, label: str, colour: Colour) -> list[Mark]:
        x = self.widest.x.across(40)
        return [Curve(x, self.y(fit, x[:, None]), label, colour, dotted=colour == "ghost")]

    def boundary(self, fit: Refit, old: Refit | None = None) -> list[Mark]:
        x = self.crossing(fit)
        was = f"{num(round(self.crossing(old), 9), 2)} → " if old else ""
        return [Rule(x=x, label=f"boundary {was}{num(round(x, 9), 2)}", colour="text")]

    def error(self, old: Refit, new: Refit, text: str) -> list[Mark]:
        """The gap between the moved outlier and the old line."""
        x, y = new.X[self.outliers[0], 0], self.score(old, new)
        return [
            Stems([x], [1], [x], [y], colour="now"),
            Label(x, min((y + 1) / 2, 2), text.format(y=y, error=abs(y - 1)), "now", beside=True),
        ]

    def wrong(self, fit: Refit) -> list[Mark]:
        rows = self.mistakes(fit)
        if len(rows) > MOST_MARKED:
            return []
        return [Label(fit.X[n, 0], 2.7 * self.data.t[n] - 1.35, "✗ wrong", "bad") for n in rows]

    def side(self, title: str, tinted: Refit, placed: Refit, *marks: Mark) -> Plot:
        """Targets against the one feature, on the regions of one fit and in the places of another."""
        x, t = placed.X[:, 0], 2 * self.data.t - 1
        points = [Points(x[rows], t[rows], "", k) for k, rows in enumerate(self.home.drawn)]
        drawn: list[Mark] = [
            Regions(lambda plane: predict(self.model.design(plane[:, :1]), tinted.W)),
            Rule(y=0, colour="faint"),
            *(Label(self.widest.x.low, target, f"t = {name}", "muted", True) for target, name in TARGETS),
            *marks,
            *points,
        ]
        for end in (self.widest.x.low, self.widest.x.high):
            k = int(predict(self.model.design(np.array([[end]])), tinted.W)[0])
            drawn.append(Label(end, -0.4, f"predicts {TARGETS[k][1]}", k, beside=True))
        if len(self.outliers):
            drawn.append(Rings(x[self.outliers], t[self.outliers], "outlier"))
        return Plot(title, self.widest.x, Axis("t and y", -1.5, 2.3, whole=True), drawn)

    def above(self, title: str, fit: Refit, old: Refit | None = None, age: str = "old") -> Chart:
        view = BoundaryView(replace(self.data, X=fit.X))
        view.x, view.y = self.widest.x, self.widest.y
        marks: list[Mark] = []
        if len(self.outliers):
            marks.append(Rings(view.plane[self.outliers, 0], view.plane[self.outliers, 1], "outliers"))
        if self.K > 2:
            regions = view.plot(
                *marks, classify=lambda X: predict(self.model.design(X), fit.W), title="The regions"
            )
            rows = np.concatenate(view.drawn)
            scores = self.model.design(fit.X[rows]) @ fit.W
            dots = [Points(fit.X[rows, 0], scores[:, k], "", k, "•") for k in range(self.K)]
            return Panels([regions, Plot("Each class's score", view.x, Axis("y", -0.5, 1.3), dots)])
        if old:
            marks.append(Contour(self.home.field(lambda X: self.y(old, X)), 0, f"{age} fit", "ghost", True))
        return view.plot(*marks, score=lambda X: self.y(fit, X), title=title)
