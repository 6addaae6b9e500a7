"""The picture of one model refitted to many data sets, over the parts of its error."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.waves import wave
from algorithms.selection.bias_variance import GRID, Terms, decompose
from lessons.kit import Colour, Curve, Label, Mark, Panels, Plot, Points, Shade, Shares, num
from lessons.model_selection.bias_variance.decomposition import TRUTH, wave_plot

BIAS, VARIANCE = 3, 0  # their colours
FEW = 2  # so few fits have too rough a mean to tell bias from variance
MOST_CURVES = 6
WORTH_NAMING = 0.04  # a smaller term is too thin to see in the plot
UNSEEN = 0.015  # with a smaller bias², the mean fit would hide the truth


def rounded(terms: Terms) -> Terms:
    """As the picture writes them, so that the parts add up to the total that it shows."""
    return Terms(*(round(term, 3) for term in terms))


def _between(low: Vector, high: Vector, plane: Matrix) -> Vector:
    x, t = plane.T
    return np.asarray((t - np.interp(x, GRID, low)) * (t - np.interp(x, GRID, high)) < 0, dtype=float)


class Model(NamedTuple):
    """A model with its fits to all the data sets (x, t), of which the picture shows the first n."""

    name: str
    fits: Matrix
    x: Matrix
    t: Matrix
    noise: float

    def terms(self, n: int) -> Terms:
        return decompose(self.fits[:n], self.noise) if n else Terms(self.noise**2, 0, 0)

    def plot(self, n: int, measured: bool = True) -> Plot:
        """With `measured`, the bias and the variance are shaded and named."""
        if n <= FEW:
            return self._on_data(n)
        fits = self.fits[:n]
        mean, spread, terms = fits.mean(axis=0), fits.std(axis=0), self.terms(n)
        curves = [Curve(GRID, fit, colour=VARIANCE) for fit in fits[-MOST_CURVES:]]
        if not measured:
            return wave_plot(self.name, *curves, TRUTH)
        band = Shade(partial(_between, mean - spread, mean + spread), VARIANCE, label="variance")
        marks: list[Mark] = [*curves] if n <= MOST_CURVES else [band]
        if terms.bias2 > WORTH_NAMING and terms.bias2 > terms.variance / 2:
            marks.append(Shade(partial(_between, wave(GRID), mean), BIAS, label="bias"))
            marks.append(Label(0.65, 1.45, "bias: the fits all miss", BIAS))
        if terms.variance > WORTH_NAMING:
            marks.append(
                Label(
                    0.4,
                    -1.6,
                    "variance: the fits differ" if n <= MOST_CURVES else "variance: most fits lie in here",
                    VARIANCE,
                )
            )
        if n <= MOST_CURVES:  # the mean would be lost among the fits
            return wave_plot(self.name, *marks, TRUTH)
        if terms.bias2 < UNSEEN:
            return wave_plot(self.name, *marks, replace(TRUTH, label="mean fit ≈ truth"))
        return wave_plot(self.name, *marks, TRUTH, Curve(GRID, mean, "mean fit", "text"))

    def _on_data(self, n: int) -> Plot:
        newest = max(n - 1, 0)
        data = Points(self.x[newest], self.t[newest], colour="text", glyph="•")
        earlier = [Curve(GRID, self.fits[i], f"fit {i + 1}", VARIANCE) for i in range(newest)]
        fit = [Curve(GRID, self.fits[newest], f"fit {n}", "now")] if n else []
        return wave_plot(self.name, TRUTH, *earlier, *fit, data)

    def parts(self, n: int, reach: float, total: str = "") -> Shares:
        """`total` is written in place of the sum."""
        terms = rounded(self.terms(n))
        parts: list[tuple[str, float, Colour]] = [("noise σ²", terms.noise, "muted")]
        if n == 0:
            return Shares("error of a perfect model", parts, reach)
        if n <= FEW:
            parts.append(("squared miss of the truth", terms.bias2 + terms.variance, "now"))
        else:
            parts.append(("bias²: the mean fit's miss", terms.bias2, BIAS))
            parts.append(("variance: the fits' spread", terms.variance, VARIANCE))
        return Shares(f"error = {total or num(terms.error)}", parts, reach)

    def panel(self, n: int, reach: float, total: str = "", asking: bool = False) -> Panels:
        shares = [3, 2] if asking else [2, 1]  # a question leaves fewer lines, and needs all three parts
        return Panels([self.plot(n), self.parts(n, reach, total)], shares, down=True)
