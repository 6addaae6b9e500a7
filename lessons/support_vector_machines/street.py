"""The picture of an SVM: its street, its support vectors and its slacks."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.kernels.dual_problem import Dual
from lessons.kit import (
    Chart,
    Colour,
    Contour,
    Field,
    Label,
    Mark,
    Panels,
    Plot,
    Points,
    Regions,
    Rings,
    Rival,
    Stems,
    ghost,
    num,
)
from lessons.support_vector_machines.problem import Problem

SLACK: Colour = 7
SUPPORT: Colour = 2
MOST_WHISKERS = 30
MOST_NUMBERED = 12  # points


def street(field: Field, bare: bool = True) -> list[Mark]:
    """The boundary f = 0 and the edges f = ±1. The tint of each side leaves the street bare, if asked."""
    return [
        Regions(lambda plane: np.where(np.abs(f := field(plane)) <= int(bare), -1, np.greater(f, 0))),
        Contour(field, -1, colour=0, dotted=True),
        Contour(field, 1, colour=1, dotted=True),
        Contour(field),
    ]


def side_by_side(plot: Chart, rival: Rival) -> Panels:
    """Two streets would tangle in one plot, so each run of a comparison has its own."""
    plots = plot, rival.lab.picture(rival.moment)[0]
    return Panels([replace(plot, title=name) for plot, name in zip(plots, rival.names)])


class Street:
    """`plot` draws a machine over the points of a problem. The other methods give marks to add to it."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.view = problem, problem.view
        # Only then is the shortest way from a point to an edge a straight line in the picture.
        self.flat = problem.linear and problem.X.shape[1] == 2
        self.small = len(problem.t) <= MOST_NUMBERED

    def plot(self, dual: Dual | None, *marks: Mark, title: str = "Boundary and margins") -> Plot:
        if dual is None or not dual.beta.any():
            return self.view.plot(*marks, title=title)
        field = self.problem.field(dual)
        lines = street(field, bare=not self.problem.local)
        return self.view.plot(*lines, *self._side_names(field), *marks, title=title)

    def old_edges(self, dual: Dual) -> list[Mark]:
        """The edges of an earlier street. Curved ones would tangle with the new, so they are left out."""
        field = self.problem.field(dual)
        return [ghost(Contour(field, edge), "old edge") for edge in (-1, 1)] if self.flat else []

    def support_vectors(self, dual: Dual, label: str = "") -> Rings:
        x, y = self.view.plane[dual.alpha > 0].T
        return Rings(x, y, label, SUPPORT)

    def numbers(self, *but: int) -> list[Mark]:
        """Each point's number, where there are few enough to read."""
        rows = range(len(self.problem.t)) if self.small else ()
        return [self.name(n, str(n + 1), "muted") for n in rows if n not in but]

    def slacks(self, dual: Dual, xi: Vector) -> list[Mark]:
        """A whisker from each point with slack to its own class's edge, or else a hollow point."""
        t, short = self.problem.t, xi > 0
        if not self._has_whiskers(dual) or short.sum() > MOST_WHISKERS:
            return [
                *self._marked(short & (t < 0), "ξ > 0", 0, "○"),
                *self._marked(short & (t > 0), "ξ > 0", 1, "△"),
            ]
        points, ends = self.view.plane[short], self._whisker_ends(dual, xi)[short]
        return [Stems(points[:, 0], points[:, 1], ends[:, 0], ends[:, 1], colour=SLACK)]

    def ways_to_old_edge(self, dual: Dual, rows: list[int], margins: Vector) -> list[Mark]:
        """A line from each of these points to a short piece of its own class's edge in an earlier street."""
        if not (rows and self.small and self._has_whiskers(dual)):
            return []
        points, ends = self.view.plane[rows], self._whisker_ends(dual, 1 - margins)[rows]
        w1, w2 = self.problem.weights(dual)[1:]
        along = np.array([-w2, w1]) / np.hypot(w1, w2) * (self.view.y.high - self.view.y.low) / 7
        low, high = ends - along, ends + along
        return [
            Stems(low[:, 0], low[:, 1], high[:, 0], high[:, 1], "old edge", "muted"),
            Stems(points[:, 0], points[:, 1], ends[:, 0], ends[:, 1], colour="now"),
        ]

    def name(self, row: int, text: str, colour: Colour = "now") -> Label:
        x, y = self.view.plane[row]
        return Label(x, y, text, colour, beside=True)

    def guessed_slack(self, dual: Dual, row: int, xi: float) -> list[Mark]:
        """Where the whisker of this point would end, if its slack were ξ."""
        if not self._has_whiskers(dual):
            return []
        x, y = self._whisker_ends(dual, np.full(len(self.problem.t), xi))[row]
        return [Points(x, y, f"yours {num(xi)}", "guess", "◆")]

    def ring(self, row: int, label: str, colour: Colour = "now") -> Rings:
        x, y = self.view.plane[row]
        return Rings(x, y, label, colour)

    def labels(self, rows: Mask, text: str, colour: Colour) -> list[Mark]:
        return [Label(x, y, text, colour, beside=True) for x, y in self.view.plane[rows]]

    def _side_names(self, field: Field) -> list[Mark]:
        """Each side is named in its farthest corner, where the name cannot pass for the boundary's."""
        x, y = self.view.x, self.view.y
        corners = np.array([[x.low, y.low], [x.high, y.low], [x.low, y.high], [x.high, y.high]])
        f = np.asarray(field(corners))
        sides = (f.argmin(), -1, "f < −1", 0), (f.argmax(), 1, "f > +1", 1)
        return [
            Label(corners[far, 0], corners[far, 1], name, colour, beside=True)
            for far, t, name, colour in sides
            if self.flat and t * f[far] > 1
        ]

    def _has_whiskers(self, dual: Dual) -> bool:
        return self.flat and bool(self.problem.weights(dual)[1:].any())

    def _whisker_ends(self, dual: Dual, xi: Vector) -> Matrix:
        """Each point, moved along w until its t·f(x) has risen by its ξ."""
        w = self.problem.weights(dual)[1:]
        return np.asarray(self.view.plane + np.outer(self.problem.t * xi, w / (w @ w)))

    def _marked(self, rows: Mask, label: str, colour: Colour, glyph: str) -> list[Mark]:
        x, y = self.view.plane[rows].T
        return [Points(x, y, label, colour, glyph)] if len(x) else []
