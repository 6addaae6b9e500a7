"""The picture of Bayes' rule: prior × likelihood gives the posterior, over the lines that it finds plausible."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.bayesian import Belief
from algorithms.regression.least_squares import compress, fit
from lessons.kit import Axis, Curve, Label, Mark, Panels, Plot, Points, Shade
from lessons.views.gaussian_outline import outline

SYMBOLS = {"intercept": "w₀", "slope": "w₁"}


class WeightSpace:
    """Densities over the first two weights. The root of each is drawn, so that a sharp one still shows."""

    def __init__(self, x: Axis, y: Axis, truth: Vector | None) -> None:
        self.x, self.y, self.truth = x, y, truth

    def _plot(self, title: str, *marks: Mark) -> Plot:
        return Plot(title, self.x, self.y, marks)

    def empty(self, title: str, words: str) -> Plot:
        return self._plot(
            title, Label((self.x.low + self.x.high) / 2, (self.y.low + self.y.high) / 2, words, "muted")
        )

    def belief(self, title: str, belief: Belief, named: bool = False) -> Plot:
        """`named` writes the name of the true weights beside them."""
        mean, S = belief.mean[:2], belief.S[:2, :2]
        root = np.linalg.pinv(np.linalg.qr(belief.spread[:2].T).R)

        def height(points: Matrix) -> Vector:
            return np.asarray(np.exp(-(((points - mean) @ root) ** 2).sum(axis=1) / 4))

        marks: list[Mark] = [Shade(height, bands=6, label="probable"), outline(mean, S)]
        if self.truth is not None and named:
            marks.append(Points(self.truth[0], self.truth[1], "", "target", "✚", names=["truth"]))
        return self._plot(title, *marks)

    def likelihood(self, title: str, Phi: Matrix, t: Vector, sigma: float) -> Plot:
        """Of these rows alone. For one row it is a strip round the weights that meet it exactly."""
        Phi, t = compress(Phi, t)
        least = fit(Phi, t).rss

        def height(points: Matrix) -> Vector:
            excess = ((points @ Phi.T - t) ** 2).sum(axis=1) - least
            return np.asarray(np.exp(-np.maximum(excess, 0) / (4 * sigma**2)))

        marks: list[Mark] = [Shade(height, "now", bands=6, label="likely")]
        if len(t) == 1 and Phi[0, 0]:
            w1 = self.y.across(2)
            marks.append(Curve((t[0] - Phi[0, 1] * w1) / Phi[0, 0], w1, "", "now"))
        return self._plot(title, *marks)


def stacked(rule: list[Plot], predictions: Plot) -> Panels:
    """The weights above, and the data below. After the first panel, an axis keeps only its symbol."""

    def brief(axis: Axis) -> Axis:
        return replace(axis, label=SYMBOLS.get(axis.label, axis.label))

    others = [replace(plot, x=brief(plot.x), y=brief(plot.y)) for plot in rule[1:]]
    return Panels([Panels([rule[0], *others]), predictions], down=True)
