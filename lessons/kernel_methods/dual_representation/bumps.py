"""A Gaussian kernel's fit over one feature, drawn as the sum of a bump on each sample."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.dual_ridge import dual_prediction
from lessons.kernel_methods.problem import Problem
from lessons.kit import (
    Axis,
    Colour,
    Curve,
    Label,
    Mark,
    Notes,
    Plot,
    Points,
    Rings,
    Rule,
    ghost,
    num,
    subscript,
)
from lessons.kit.charts import Words

FIT: Colour = "text"  # orange would pass for the newest bump
BUMP: Colour = 5
MOST_BUMPS = 12
TAIL = 0.03  # of a bump's height


class Bumps:
    """k holds k(x, xₙ) for each x that is drawn, and K is the Gram matrix of all the samples."""

    def __init__(self, problem: Problem, k: Matrix, K: Matrix) -> None:
        self.k, self.K, self.across = k, K, problem.queries[:, 0]
        self.x, self.t = problem.table.X[:, 0], problem.t
        self.axes = problem.view.x, Axis.around(problem.table.target, 0, self.t, margin=0.15)

    def miss(self, old: Vector) -> float:
        """How far the next sample lies above the old fit. Its coefficient will have the same sign."""
        n = len(old)
        return float(self.t[n] - self.K[n, :n] @ old)

    def start(self) -> Plot:
        return self._frame("No samples yet, so the fit is 0", 0, self._fit(np.empty(0), "fit"))

    def step(self, a: Vector, old: Vector, *extra: Mark) -> Plot:
        n, miss = len(a), self.miss(old)
        side = "above the old fit: its bump goes up" if miss > 0 else "below the old fit: its bump goes down"
        title = f"Sample {n} is {side if miss else 'on the old fit'}"
        before = [ghost(self._fit(old, ""), "old fit")] if len(old) else []
        return self._frame(title, n, *self._parts(a), *before, self._fit(a, "fit"), self._ring(n), *extra)

    def end(self, a: Vector, *extra: Mark) -> Plot:
        title = f"The fit is a sum of bumps, one on each of {len(a)} samples"
        names = [self._label(n, height, _name(n), BUMP) for n, height in enumerate(a)]
        return self._frame(title, len(a), *self._hills(a), self._fit(a, "fit"), *names, *extra)

    def arriving(self, old: Vector) -> Plot:
        """The old fit, with the next sample ringed."""
        n = len(old) + 1
        return self._frame(f"Sample {n} arrives", n, *self._hills(old), self._fit(old, "fit"), self._ring(n))

    def unsummed(self, a: Vector, others: float) -> Plot:
        """The bumps without their sum."""
        n = len(a)
        return self._frame(
            f"At sample {n}, the other bumps add up to {num(others)}", n, *self._parts(a), self._ring(n)
        )

    def _parts(self, a: Vector) -> list[Mark]:
        """Every bump, with the newest named."""
        n = len(a) - 1
        return [
            *self._hills(a[:n]),
            self._hill(n, a[n], "now"),
            self._label(n, a[n], f"{_name(n)} = {num(a[n])}", "now"),
        ]

    def _label(self, n: int, height: float, text: str, colour: Colour) -> Label:
        """Inside the visible part of a bump, or beside one too low to hold it."""
        y = self.axes[1]
        low = abs(height) < (y.high - y.low) / 6
        return Label(self.x[n], float(np.clip(height, y.low, y.high)) / 2, text, colour, beside=low)

    def _hills(self, a: Vector) -> list[Mark]:
        return [self._hill(n, height, BUMP) for n, height in enumerate(a)]

    def _hill(self, n: int, height: float, colour: Colour) -> Curve:
        """A bump without its flat tails, which would pile up along the axis."""
        near = self.k[:, n] > TAIL
        y = height * self.k[near, n]
        return Curve(self.across[near], y, colour=colour, low=np.minimum(y, 0), high=np.maximum(y, 0))

    def _fit(self, a: Vector, label: str) -> Curve:
        return Curve(self.across, dual_prediction(self.k[:, : len(a)], a), label, FIT)

    def _ring(self, n: int) -> Rings:
        return Rings(self.x[n - 1], self.t[n - 1])

    def _frame(self, title: str, n: int, *marks: Mark) -> Plot:
        waiting = Points(self.x[n:], self.t[n:], colour="muted", glyph="○")
        return Plot(
            title, *self.axes, [Rule(y=0, colour="faint"), *marks, waiting, Points(self.x[:n], self.t[:n])]
        )


def _name(n: int) -> str:
    return f"a{subscript(n + 1)}"


def heights(a: Vector, old: Vector) -> list[Notes]:
    """Each coefficient, with its old value where solving again has changed it."""
    lines: list[Words] = []
    for n, height in enumerate(a.round(2)):
        was = f"{num(old[n].round(2))} → " if n < len(old) and old[n].round(2) != height else ""
        lines.append([(f"{_name(n)} {was}{num(height)}", BUMP if n < len(old) else "now")])
    key: list[Words] = [
        [("▒▒ bump aₙk(x, xₙ)", BUMP)],
        [("⠒⠒ fit: their sum", FIT)],
        [("○ sample to come", "muted")],
    ]
    return [Notes("bump heights", lines or ["none yet"]), Notes("", key)]
