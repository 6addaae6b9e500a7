"""The samples seen so far, under the models that a belief finds plausible."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.bayesian import Belief
from lessons.kit import Chart, Curve, Label, Mark, Pick, Plot, Points, Shade, Whiskers, count, num
from lessons.kit.charts import leaves
from lessons.views.fit import FitView

CLOSE = 0.8  # a spread of this share of the largest cannot be told from it in the picture
MOST_SAMPLES, DRAWS = 500, 4


class Predictions:
    """Over a single feature the models are curves. With more, targets are drawn against mean predictions."""

    def __init__(
        self, view: FitView, basis: Callable[[Matrix], Matrix], sigma: float, rng: Generator
    ) -> None:
        self.view, self.basis, self.sigma = view, basis, sigma
        self.across, X = view.x.across(50), view.table.X
        self.grid = basis(self.across[:, None] if view.simple else X[:: len(X) // 200 + 1])
        # The same at every step, so that the draws glide.
        self.luck = rng.normal(size=(self.grid.shape[1], DRAWS))
        self.straight = view.simple and self.grid.shape[1] <= 2

    def plot(self, belief: Belief, *extra: Mark) -> Plot:
        """The models that the belief finds plausible."""
        if not self.straight:
            return self.predictive(belief, *extra)
        title = f"The band of plausible lines narrows after sample {belief.N:,}"
        if belief.N == 0:
            title = "The prior finds many lines plausible"
        elif len(self.view.table.t) == belief.N:
            title = f"The band of lines that are still plausible after {count(belief.N, 'sample')}"
        return self._over_samples(title, belief, *self._lines(belief), *extra)

    def predictive(self, belief: Belief, *extra: Mark) -> Plot:
        """Where a new target may fall. This band includes the noise."""
        samples = count(belief.N, "sample")
        if not self.view.simple:
            perfect = Curve(self.across, self.across, "perfect", "muted", dotted=True)
            return self._over_samples(f"Targets against predictions after {samples}", belief, perfect)
        y, reach = self.grid @ belief.mean, 2 * np.sqrt(self.sigma**2 + belief.doubt(self.grid))
        draws = belief.mean[:, None] + belief.spread @ self.luck
        curves = [Curve(self.across, self.grid @ w, colour=0, dotted=True) for w in draws.T]
        band = Curve(self.across, y, "mean ± 2 sd", 1, low=y - reach, high=y + reach)
        return self._over_samples(f"Predictions after {samples}", belief, *curves, band, *extra)

    def _over_samples(self, title: str, belief: Belief, *marks: Mark) -> Plot:
        view, N = self.view, belief.N
        rows = np.unique(np.linspace(0, N - 1, min(N, MOST_SAMPLES)).astype(int))
        X, t = view.table.X[rows], view.table.t[rows]
        x = X[:, 0] if view.simple else self.basis(X) @ belief.mean
        samples = [
            Points(x[:-1], t[:-1], "", "text", "●" if N <= 40 else "·"),
            Points(x[-1:], t[-1:], "", "now", "◆", names=[f"sample {N:,}"] if N else []),
        ]
        return Plot(title, view.x, view.y, [*samples, *marks])

    def _lines(self, belief: Belief) -> list[Mark]:
        y, doubt = self.grid @ belief.mean, belief.doubt(self.grid)
        thinnest = (self.view.y.high - self.view.y.low) / 40  # a thinner band would break into patches

        def height(points: Matrix) -> Vector:
            mean, variance = (np.interp(points[:, 0], self.across, values) for values in (y, doubt))
            return np.asarray(np.exp(-((points[:, 1] - mean) ** 2) / (4 * np.maximum(variance, thinnest**2))))

        return [Shade(height, bands=6, label="plausible"), Curve(self.across, y, "mean", 1)]

    def where_doubt_is_greatest(self, belief: Belief, framed: Callable[[Plot], Chart]) -> Pick:
        """`framed` makes a plot the last panel of the whole picture."""
        x = self.view.x.across(15)[[1, 7, 13]]
        Phi = self.basis(x[:, None])
        y, sd = Phi @ belief.mean, np.sqrt(belief.doubt(Phi))
        y = np.clip(y, self.view.y.low, self.view.y.high)
        spreads = [Label(at, mean, f"± {num(2 * size, 2)}", beside=True) for at, mean, size in zip(x, y, sd)]
        picture = framed(self.plot(belief, Whiskers(x, y - 2 * sd, y + 2 * sd, colour="text"), *spreads))
        return Pick(
            "Where would one more sample teach the most about w?",
            ["on the left", "in the middle", "on the right"],
            np.flatnonzero(sd >= CLOSE * sd.max()).tolist(),
            np.column_stack([x, y]).tolist(),
            panel=len(list(leaves(picture))) - 1,
            why="A sample teaches most where the plausible models disagree most, so that φᵀSφ is largest.",
            picture=picture,
        )
