"""A fit among its samples, and the two losses of every degree so far."""

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.waves import wave
from algorithms.regression.growing_hypotheses import Hypothesis, features
from lessons.kit import Axis, Bars, Curve, Label, Mark, Plot, Points, Rule, Stems, num

X = Axis("x", -0.03, 1.03)
GRID = np.linspace(0, 1, 160)
TRUTH = Curve(GRID, wave(GRID), "true f", "target", dotted=True)
SAMPLE, TRUE = 0, 3  # the colours of the two losses


def fit_plot(x: Vector, t: Vector, fit: Hypothesis) -> Plot:
    few = len(x) <= 30
    marks: list[Mark] = [Stems(x, t, x, features(x, fit.degree) @ fit.w, colour=SAMPLE)] if few else []
    marks += [
        TRUTH,
        Points(x, t, "", SAMPLE, "●" if few else "·"),
        Curve(GRID, features(GRID, fit.degree) @ fit.w, "fit", 1),
    ]
    return Plot(f"The fit of degree {fit.degree}", X, Axis.around("t", t, [-1.3, 1.3], margin=0.03), marks)


def ideal_plot(fit: Hypothesis) -> Plot:
    best = Curve(GRID, features(GRID, fit.degree) @ fit.ideal, "best in H", 7)
    return Plot("The best that H holds", X, Axis("t", -1.5, 1.5), [TRUTH, best])


def loss_plot(sample: Vector, true: Vector, noise: float, most: int) -> Plot:
    """A pair of bars for each degree. A true loss that is too large for the axis has its value at the top."""
    x, y = Axis("degree", -0.5, most + 0.5, whole=True), Axis("loss", 0, 1.35 * max(sample[0], true[0]))
    degrees, best, last = np.arange(len(true)), int(true.argmin()), len(true) - 1
    marks: list[Mark] = [
        Rule(y=noise**2, label="noise σ²" if last < most - 4 else ""),
        Bars(degrees - 1 / 3, sample, "sample loss", SAMPLE, 0.3),
        Bars(degrees, np.minimum(true, y.high), "true loss", TRUE, 0.3),
    ]
    if last >= most - 4:
        marks.append(Label(0.45 * most, 0.88 * y.high, "level line: noise σ²", "muted"))
    if best < last - 1:
        marks.append(Label(best, max(true[best], sample[best]) + y.high / 12, "▼", TRUE))
        marks.append(Label(best + 1 / 3, max(true[best], sample[best]) + y.high / 6, "best", TRUE))
    if true[last] > y.high:
        marks.append(Label(last - 0.8, y.high, f"{num(true[last])} ↑", "text"))
    return Plot("", x, y, marks)
