"""The picture of a line's two margins: the empty street round it, and the lines where its score is ±1."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.margins import Line, functional, geometric
from lessons.kit import (
    Colour,
    Contour,
    Field,
    Label,
    Mark,
    Notes,
    Plot,
    Rings,
    Shade,
    Stems,
    ghost,
    num,
)
from lessons.views.boundary import BoundaryView

FUNCTIONAL: Colour = 7
GEOMETRIC: Colour = 2
LENGTH: Colour = 5


def score(line: Line) -> Field:
    return lambda plane: plane @ line.w + line.b


class MarginsPicture:
    def __init__(self, view: BoundaryView, t: Vector) -> None:
        self.view, self.X, self.t = view, view.plane, t

    def worst(self, line: Line) -> int:
        return int(functional(line.w, line.b, self.X, self.t).round(9).argmin())

    def margins(self, line: Line) -> tuple[float, float]:
        """The functional and the geometric margin of the whole set."""
        problem = line.w, line.b, self.X, self.t
        return functional(*problem).min(), geometric(*problem).min()

    def plot(self, line: Line, before: Line | None, title: str, *extra: Mark) -> Plot:
        n, (gamma_hat, gamma) = self.worst(line), self.margins(line)
        x = self.X[n]
        foot = x - self.t[n] * gamma * line.w / np.linalg.norm(line.w)
        middle = (x + foot) / 2
        marks = [
            *self._street(line, gamma),
            *self._ghosts(line, before),
            *self.lines(line),
            Stems(x[0], x[1], foot[0], foot[1], colour=GEOMETRIC),
            self.ring(line, f"t·f = {num(gamma_hat)}"),
            Label(middle[0], middle[1], f"γ = {num(gamma)}", GEOMETRIC, beside=True),
        ]
        return self.view.plot(*marks, *extra, title=title)

    def ring(self, line: Line, label: str) -> Rings:
        x, y = self.X[self.worst(line)]
        return Rings(x, y, label, FUNCTIONAL)

    def lines(self, line: Line) -> list[Mark]:
        """The boundary and the lines f = ±1, which stand out when their place is what has changed."""
        marks: list[Mark] = [Contour(score(line))]
        close = bool(2 / np.linalg.norm(line.w) < (self.view.x.high - self.view.x.low) / 5)
        for level, name in (-1, "f=−1"), (1, "f=+1"):
            edge = Contour(score(line), level, colour=FUNCTIONAL, dotted=line.move in ("shift", "turn"))
            marks += [edge, Label(*self._end(line, level), name, FUNCTIONAL, beside=close)]
        return marks

    def _place(self, line: Line, level: float) -> Vector:
        """The point with this score that is nearest the middle of the picture."""
        x, y, w = self.view.x, self.view.y, line.w
        centre = np.array([x.low + x.high, y.low + y.high]) / 2
        return np.asarray(centre + (level - centre @ w - line.b) * w / (w @ w))

    def _end(self, line: Line, level: float) -> tuple[float, float]:
        """Where the line with this score leaves the picture: at the top if it is steep, or else on the right."""
        (w1, w2), right, top = line.w, self.X[:, 0].max(), self.view.y.high
        if abs(w1) > abs(w2):
            return (level - line.b - w2 * top) / w1, top
        return right, (level - line.b - w1 * right) / w2

    def _street(self, line: Line, gamma: float) -> list[Mark]:
        def inside(plane: Matrix) -> Vector:
            return np.where(np.abs(plane @ line.w + line.b) < gamma * np.linalg.norm(line.w), 0.5, 0)

        return [Shade(inside, GEOMETRIC, label="the street")] if gamma > 0 else []

    def notes(self, line: Line, before: Line | None) -> list[Notes]:
        """The three terms of γ = γ̂/‖w‖, before the step and after it."""
        names = ("functional: t·f", FUNCTIONAL), ("÷ length ‖w‖", LENGTH), ("= geometric: γ", GEOMETRIC)
        new = self._terms(line)
        texts = new
        if before:
            texts = [f"{a} (the same)" if a == b else f"{a} → {b}" for a, b in zip(self._terms(before), new)]
        notes = [
            Notes("", [[(name, colour)], [(text, colour)]]) for (name, colour), text in zip(names, texts)
        ]
        key = Notes("", [[("( ) worst point", FUNCTIONAL)], [("▒▒ empty street", GEOMETRIC)]])
        return [*notes, key]

    def _terms(self, line: Line) -> list[str]:
        gamma_hat, gamma = self.margins(line)
        return [num(gamma_hat), num(np.linalg.norm(line.w)), num(gamma)]

    def _ghosts(self, line: Line, before: Line | None) -> list[Mark]:
        if before is None:
            return []
        if line.move != "rescale":
            return [ghost(Contour(score(before)), "old line")]
        marks: list[Mark] = []
        for level in (-1, 1) if line.by != 1 else ():
            old, new = self._place(before, level), self._place(line, level)
            (x, y), (dx, dy) = old, new - old
            arrow = ("→" if dx > 0 else "←") if abs(dx) > abs(dy) else "↑" if dy > 0 else "↓"
            text = "← moved" if arrow == "←" else f"moved {arrow}"
            marks += [ghost(Contour(score(before), level), ""), Label(x, y, text, "now")]
        return marks
