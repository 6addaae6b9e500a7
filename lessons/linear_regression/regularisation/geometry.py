"""Why a penalty shrinks two weights as it does: a curve of equal RSS touches the diamond or the disc."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Colour, Curve, Mark, Pick, Plot, Points, Rule, Shade
from lessons.linear_regression.regularisation.problem import Problem

ANGLES = np.linspace(0, 2 * np.pi, 81)
CIRCLE = np.array([np.cos(ANGLES), np.sin(ANGLES)])
SHAPES = {1: "diamond", 2: "disc"}


class Plane:
    """The plane of two weights, under a penalty on this norm of them."""

    def __init__(self, problem: Problem, norm: int) -> None:
        self.problem, self.norm, self.shape = problem, norm, SHAPES[norm]
        self.curvature, self.directions = np.linalg.eigh(problem.X.T @ problem.X)
        size = float(np.abs(problem.free).sum()) or 1
        self.x, self.y = (Axis(name, -1.03 * size, 1.03 * size) for name in ("w₁", "w₂"))

    def budget(self, w: Vector) -> list[Mark]:
        """The weights whose penalty is at most that of w."""
        size = np.linalg.norm(w, self.norm)
        x, y = CIRCLE / np.linalg.norm(CIRCLE, self.norm, axis=0) * size

        def inside(points: Matrix) -> Vector:
            return np.where(np.linalg.norm(points, self.norm, axis=1) <= size, 0.5, 0.0)

        return [
            Shade(inside, 1, label=f"the {self.shape}"),
            Rule(x=0, colour="faint"),
            Rule(y=0, colour="faint"),
            Curve(x, y, "budget", 1),
        ]

    def ellipse(self, w: Vector) -> Curve:
        """The weights with the same RSS as w."""
        excess = max(self.problem.rss(w) - self.problem.least, 0)
        radii = np.sqrt(excess / np.maximum(self.curvature, 1e-4 * self.curvature[-1] or 1))
        x, y = self.problem.free[:, None] + self.directions * radii @ CIRCLE
        return Curve(x, y, "same RSS" if radii.max() > (self.x.high - self.x.low) / 50 else "", 0)

    def point(self, w: Vector, name: str, colour: Colour, glyph: str = "●") -> Points:
        return Points(w[0], w[1], "", colour, glyph, names=[name])

    def _plot(self, title: str, *marks: Mark) -> Plot:
        return Plot(title, self.x, self.y, marks, equal=True)

    def plot(self, w: Vector, old: Vector | None = None) -> Plot:
        """`old` are the weights before the step."""
        best = self.point(self.problem.free, "best fit", 0, "✚")
        before = [] if old is None else [self.point(old, "", "ghost", "○")]
        marks = *self.budget(w), self.ellipse(w), *before, best, self.point(w, "w", "now")
        return self._plot(self._title(w), *marks)

    def _title(self, w: Vector) -> str:
        if np.allclose(w, self.problem.free, atol=0):
            return "No penalty: w is the best fit"
        if not w.any():
            return f"The {self.shape} is a point"
        if self.norm == 2:
            return "w is on the disc: no corner"
        if w.all():
            return "w is on the diamond's edge"
        return f"w is at a corner: {'w₂' if w[0] else 'w₁'} = 0"

    def where_it_touches(self, w: Vector) -> Pick:
        """Offers an edge of the diamond through w, and its two corners."""
        corners = np.diag(np.where(np.where(w, w, self.problem.free) < 0, -1, 1) * np.abs(w).sum())
        x, y = np.array([corners[1], w if w.all() else corners.mean(axis=0), corners[0]]).T
        # A smaller ellipse shows the shape, and leaves the point of contact to the learner.
        smaller = self.ellipse((w + self.problem.free) / 2)
        best = self.point(self.problem.free, "best fit", 0, "✚")
        return Pick(
            "The ellipse grows until it touches the diamond. Where does it touch?",
            ["the corner w₁ = 0", "the edge", "the corner w₂ = 0"],
            [1 if w.all() else 2 if w[0] else 0],
            np.column_stack([x, y]).tolist(),
            why="w is the point of the diamond with the least RSS. At a corner, one weight is exactly 0.",
            picture=self._plot(
                "The diamond at the next λ, and a small ellipse",
                *self.budget(w),
                smaller,
                best,
                Points(x, y, "", "text", "○"),
            ),
        )
