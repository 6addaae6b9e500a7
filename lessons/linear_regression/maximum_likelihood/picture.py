"""The likelihood's picture: a bell round each prediction, and the product of their heights as the line moves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array, Matrix, Vector
from algorithms.regression.likelihood import Estimate, Trial, gaussian_density
from lessons.data.table import Table
from lessons.kit import Axis, Curve, Label, Mark, Plot, Points, Rule, Shade, Spot, Stems, ghost, num
from lessons.views.fit import FitView
from lessons.views.linear import Linear

MOST_BELLS = 5


class Bells:
    """The samples and a line. A few samples have a bell each; many share the bells at three inputs."""

    def __init__(self, data: Table, model: Linear, sigma: float, truth: Vector | None) -> None:
        self.view, self.model, self.sigma, self.truth = FitView(data), model, sigma, truth
        self.few = self.view.simple and len(data.t) <= MOST_BELLS
        self.noun = "line" if self.view.simple else "fit"
        x = self.view.X[:, 0]
        span = float(np.ptp(x)) or 1
        self.stands = x if self.few else x.min() + span * np.array([0, 0.4, 0.8])
        self.reach = 0.55 * span / max(len(x) - 1, 2) if self.few else span / 8  # of a bell's top, along x
        self.x = Axis.around(self.view.x.label, x, self.stands + 1.5 * self.reach, margin=0.04)
        self.y = Axis.around(data.target, data.t - 1.5 * sigma, data.t + 1.5 * sigma, margin=0.02)

    def _predict(self, x: Vector, w: Vector) -> Vector:
        return self.model.design(x[:, None]) @ w

    def heights(self, w: Vector) -> Vector:
        return gaussian_density(self.view.t - self._predict(self.stands, w), 0, self.sigma**2)

    def _bulge(self, errors: Vector) -> Vector:
        """How far a bell, which lies on its side, reaches to the right at these errors."""
        return np.asarray(self.reach * np.exp(-((errors / self.sigma) ** 2) / 2))

    def _line(self, w: Vector, label: str = "") -> Curve:
        ends = self.x.across(2)
        return Curve(ends, self._predict(ends, w), label, 1)

    def plot(self, title: str, w: Vector, old: Vector | None = None) -> Plot:
        view = self.view
        if not view.simple:
            return replace(view.plot(lambda X: self.model.design(X) @ w), title=title)
        centres, errors = self._predict(self.stands, w), self.sigma * np.linspace(-2.8, 2.8, 29)

        def inside(spots: Matrix) -> Vector:
            right, bulge = spots[:, :1] - self.stands, self._bulge(spots[:, 1:] - centres)
            return np.asarray(0.5 * ((right >= 0) & (right < bulge)).any(axis=1))

        marks: list[Mark] = [Shade(inside, 5, label="the noise round each prediction"), self._line(w)]
        marks += [Curve(x + self._bulge(errors), y + errors, "", 5) for x, y in zip(self.stands, centres)]
        marks.append(Label(self.stands[0], centres[0] + 2.8 * self.sigma, "noise bell", 5, beside=True))
        if old is not None:
            marks.append(ghost(self._line(old)))
        if self.truth is not None:
            ends = self.x.across(2)
            marks.append(Curve(ends, self.truth[0] + self.truth[1] * ends, "truth", "target", dotted=True))
        if self.few:
            tips = self.stands + self._bulge(view.t - centres)
            marks.append(Stems(self.stands, view.t, tips, view.t, colour="now"))
            for tip, t, height in zip(tips, view.t, self.heights(w)):
                marks.append(Label(tip, t, num(height, 2), "now", beside=True))
        return Plot(title, self.x, self.y, [*marks, Points(view.X[:, 0], view.t, "", 0, view.glyph)])

    def two_lines(self, first: Vector, second: Vector) -> tuple[Plot, list[Spot]]:
        """Lines A and B over the samples, and a spot on each."""
        lines = [self._line(first), replace(self._line(second), colour=5)]
        x = self.view.X[:, 0].min() + np.ptp(self.view.X) * np.array([1.1])
        spots: list[Spot] = [(x[0], self._predict(x, w)[0]) for w in (first, second)]
        names = [Label(at, y, name, line.colour) for (at, y), name, line in zip(spots, "AB", lines)]
        samples = Points(self.view.X[:, 0], self.view.t, "", 0, self.view.glyph)
        marks: list[Mark] = [*lines, *names, samples]
        if self.few:  # the two sets of errors stand on either side of each sample
            for w, line, side in zip((first, second), lines, (-1, 1)):
                at = self.stands + side * self.reach / 15
                marks.append(Stems(at, self.view.t, at, self._predict(self.stands, w), colour=line.colour))
        return Plot("Two lines, and their errors" if self.few else "Two lines", self.x, self.y, marks), spots


class Climb:
    """The likelihood of the fits on the way from the flat one (at 0) through the best one (at 1)."""

    def __init__(self, start: Trial, best: Estimate, few: bool, simple: bool) -> None:
        self.few = few
        by_slope = simple and abs(best.w[-1]) > 1e-9
        self.scale = best.w[-1] if by_slope else 1
        self.x = Axis.around("slope" if by_slope else "way", [0, 2 * self.scale])
        shares = np.linspace(0, 2, 81)
        # Along a straight way through its peak, the log-likelihood is a parabola.
        hill = self.height(best.peak - (best.peak - start.log_likelihood) * (1 - shares) ** 2)
        self.hill = Curve(self.scale * shares, hill, "", "muted")
        self.y = Axis("likelihood", 0, 1.2 * hill.max() or 1) if few else Axis.around("ℓ", hill, margin=0.15)

    def height(self, log_likelihood: ArrayLike) -> Array:
        """The product of many heights is too small to draw, so its logarithm is drawn."""
        return np.asarray(np.exp(np.minimum(log_likelihood, 700)) if self.few else log_likelihood)

    def plot(self, shares: Sequence[float], log_likelihoods: Vector, done: bool, *extra: Mark) -> Plot:
        x, y = self.scale * np.array(shares), self.height(log_likelihoods)
        names = [""] * (len(x) - 2) + ["" if done else "before"]
        marks: list[Mark] = [
            Points(x[:-1], y[:-1], "", "ghost", "○", names=names[: len(x) - 1]),
            Points(
                x[-1], y[-1], "", "now", "◆", names=["peak" if done else f"{self.x.label} {num(x[-1], 2)}"]
            ),
        ]
        if done:
            marks += [self.hill, Rule(x=x[-1], colour="now")]
        else:
            marks.append(Stems(x[-1], self.y.low, x[-1], y[-1], colour="now"))
        title = f"Heights multiplied: {num(y[-1], 2)}" if self.few else f"Log-likelihood {num(y[-1])}"
        return Plot(title, self.x, self.y, [*marks, *extra])
