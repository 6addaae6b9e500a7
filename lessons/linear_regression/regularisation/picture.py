"""The charts of a penalised fit: its curve, its weights as bars, and its weights against λ."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Colour, Curve, Mark, Plot, Points, Row, Rows, Rule, Span, ghost, num, subscript
from lessons.linear_regression.regularisation.problem import ZIGZAG, Problem
from lessons.views.fit import FitView

PATH_COLOURS = (7, 3, 2, 5, 6, 0, 1, 4)


class Fit:
    """The model over the data."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.view = problem, FitView(problem.table)
        if problem.degree > 1:
            self.across = Axis.around("", problem.table.X, margin=0).across()
            wildest = problem.predict(problem.free, self.across[:, None])
            self.view.y = Axis.around(problem.table.target, problem.table.t, wildest)
        else:
            self.across = self.view.x.across()

    def curve(self, w: Vector, label: str = "fit", colour: Colour = 1) -> Curve:
        return Curve(self.across, self.problem.predict(w, self.across[:, None]), label, colour)

    def plot(self, title: str, w: Vector, *behind: Mark, label: str = "fit") -> Plot:
        view = self.view
        if not view.simple:
            return replace(
                view.plot(lambda X: self.problem.predict(w, X)), title="Targets against predictions"
            )
        marks = [*behind, self.curve(w, label), Points(view.X[:, 0], view.t, "", 0, view.glyph)]
        return Plot(title, view.x, view.y, marks)

    def step(self, title: str, w: Vector, old: Vector | None, name: str) -> Plot:
        """`old` are earlier weights, which `name` describes."""
        behind: list[Mark] = []
        if old is not None and self.view.simple:
            behind.append(ghost(self.curve(old), name))
        if self.problem.table is ZIGZAG:
            behind.append(Curve(self.across, self.across, "truth", "target", dotted=True))
        return self.plot(title, w, *behind)


def weight_bars(
    title: str, names: list[str], axis: Axis, w: Vector, old: Vector, marked: int | None = None
) -> Rows:
    """A bar for each weight, over a hatched bar for its earlier value."""
    rows = []
    for j, name in enumerate(names):
        colour: Colour = "now" if j == marked else 1
        marks: list[Mark] = [Rule(x=0, colour="faint"), Span(0, old[j], colour="ghost", light=True)]
        if abs(w[j]) > (axis.high - axis.low) / 25:
            marks.append(Span(0, w[j], colour=colour))
        elif w[j]:  # a bar this short could pass for 0
            marks.append(Points(w[j], 0, "", colour, "▏"))
        symbol, reading = f"w{subscript(j + 1)}", num(w[j], 2 if abs(w[j]) < 0.1 else 3).ljust(7)
        label = symbol if name == symbol else f"{symbol} {name}"
        rows.append(Row(label, marks, notes=[reading], colour="now" if j == marked else "text"))
    return Rows(title, axis, rows, marked)


def weight_paths(title: str, names: list[str], lambdas: Vector, path: Matrix, n: int) -> Plot:
    """`path` has a row of weights for each λ, and is drawn up to row n. Only the largest weights are drawn."""
    largest = sorted(np.argsort(-np.abs(path).max(axis=0))[: len(PATH_COLOURS)])
    marks: list[Mark] = [Rule(y=0, colour="faint")]
    for j, colour in zip(largest, PATH_COLOURS):
        w = path[: n + 1, j]
        reading = f"{names[j]} = {num(w[-1])}" if len(names) <= 3 else names[j] if w[-1] else ""
        marks += [
            Curve(lambdas[: n + 1], w, "", colour),
            Points(lambdas[n], w[-1], "", colour, "●", names=[reading]),
        ]
    return Plot(title, Axis.around("λ", lambdas), Axis.around("w", path, 0, margin=0.15), marks)
