"""The picture of gradient descent: a line over the data, beside the same line as a point in the bowl."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from algorithms.regression.gradient_descent import EVERY_ROW, Batch, Update
from lessons.kit import (
    Arrow,
    Axis,
    Colour,
    Contour,
    Curve,
    Mark,
    Plot,
    Points,
    Rings,
    Shade,
    Stems,
    ghost,
    num,
)
from lessons.linear_regression.gradient_descent.problem import Problem
from lessons.views.fit import FitView

MOST_STEMS = 30
MOST_DOTS = 60  # of the path, the latest


class Fit:
    """The model over the data, with a stem for each error."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.view = problem, FitView(problem.scaled_data())
        self.small = len(problem.Phi) <= MOST_STEMS
        # The first predictions are far from the targets, and must be in view too.
        values = problem.data.t, problem.Phi @ problem.start
        if not self.view.simple:
            self.view.x = Axis.around("predicted", *values)
        elif self.small:
            self.view.y = Axis.around(problem.data.target, *values)

    def plot(self, w: Vector, old: Vector | None = None, rows: Batch = EVERY_ROW) -> Plot:
        """`old` are the weights before the step, and `rows` are those that it used."""
        view, predict = self.view, self.problem.predict
        batch = np.arange(0) if isinstance(rows, slice) else rows[:MOST_STEMS]
        if not view.simple:
            plot = view.plot(lambda X: predict(w, X), picked=batch)
            return replace(plot, title="Targets against predictions")
        x, t = view.table.X[:, 0], view.table.t
        marks: list[Mark] = [Points(view.X[:, 0], view.t, "", 0, view.glyph)]
        if self.small:
            marks.append(Stems(x, t, x, predict(w, view.table.X), "errors", "bad"))
        if old is not None:
            marks.append(ghost(self._line(old)))
        if len(batch):
            marks.append(Rings(x[batch], t[batch], "used"))
        return Plot(self._equation(w), view.x, view.y, [*marks, self._line(w)])

    def _line(self, w: Vector) -> Curve:
        across = self.view.x.across()
        return Curve(across, self.problem.predict(w, across[:, None]), "", 1)

    def _equation(self, w: Vector) -> str:
        *intercept, slope = self.problem.axes @ w
        if not intercept:
            return f"The line y = {num(slope)}x"
        return f"The line y = {num(intercept[0])} {'−' if slope < 0 else '+'} {num(abs(slope))}x"


class Landscape:
    """The loss over the first two weights, seen from above. Over a single weight it is a parabola."""

    def __init__(self, problem: Problem) -> None:
        self.bowl, self.start, self.best = problem.bowl, problem.start[:2], problem.bowl.best[:2]
        self.from_above = len(self.start) == 2
        self.names = [problem.model.name(j) for j in range(len(self.start))]
        if problem.model.intercept and problem.data.X.shape[1] == 1:
            self.names = ["intercept w₀", "slope w₁"]
        self.centre = (self.start + self.best) / 2
        self.reach = 0.72 * (float(np.abs(self.start - self.best).max()) or 1)

    def place(self, w: Vector) -> Vector:
        """Where these weights are in the plot."""
        return w[:2] if self.from_above else np.array([w[0], self.bowl.loss(w)])

    def point(self, w: Vector, label: str, colour: Colour, glyph: str = "●") -> Points:
        x, y = self.place(w)
        return Points(x, y, "", colour, glyph, names=[label])

    def _height(self, points: Matrix) -> Array:
        return self.bowl.height(points - self.best)

    def level(self, w: Vector, label: str = "") -> Contour:
        """The weights that have the same loss as w."""
        return Contour(self._height, float(self._height(w[:2])), label, "muted")

    def trail(self, path: Matrix, colour: Colour = "muted") -> list[Mark]:
        """A dot for each step."""
        x, y = (path if self.from_above else np.array([self.place(w) for w in path])).T
        return [Curve(x, y, "", colour, dotted=True), Points(x[-MOST_DOTS:], y[-MOST_DOTS:], "", colour, "•")]

    def step(self, old: Vector, step: Update) -> list[Mark]:
        """A short step is drawn as a part of the whole arrow −∇L, if that is in view."""
        tail, tip = self.place(old), self.place(old - step.gradient)
        roomy = np.abs(self.place(step.w) - tail).max() > self.reach / 20
        before = self.point(old, "before" if roomy else "", "ghost", "○")
        if self.from_above and step.rate <= 0.5 and np.abs(tip - self.centre).max() < self.reach:
            label = "downhill −∇L" if isinstance(step.rows, slice) else "the batch's −∇L"
            return [Arrow(tail, tip, label, "now"), before]
        return [Arrow(tail, self.place(step.w), "step −α∇L", "now"), before]

    def plot(self, title: str, path: Matrix, *marks: Mark) -> Plot:
        """The view holds still, but doubles whenever the path leaves it."""
        strayed = max(np.abs(path - self.centre).max() / self.reach, 1)
        reach = float(self.reach * 2 ** np.ceil(np.log2(strayed)))
        x, *others = (
            Axis(name, middle - reach, middle + reach) for name, middle in zip(self.names, self.centre)
        )
        lowest = self.point(self.best, "least loss", "target", "✚")
        if not self.from_above:
            losses = [self.bowl.loss(w) for w in x.across()[:, None]]
            return Plot(title, x, Axis.around("loss", losses), [Curve(x.across(), losses), lowest, *marks])
        rim = float(self.bowl.height(np.array([[reach, reach], [reach, -reach]])).max()) or 1
        shade = Shade(lambda points: 1 - np.sqrt(self._height(points) / rim), bands=8, label="low loss")
        return Plot(title, x, others[0], [shade, lowest, *marks], equal=True)
