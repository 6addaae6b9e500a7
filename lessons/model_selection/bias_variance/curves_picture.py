"""The picture of learning curves: one fit to N points, beside the two errors at each N so far."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Vector
from algorithms.selection.bias_variance import GRID, Errors
from lessons.kit import Axis, Curve, Label, Mark, Plot, Points, Rule, Stems
from lessons.model_selection.bias_variance.decomposition import TRUTH, wave_plot

TRAINING, TEST, GAP = 0, 1, 7  # their colours
MOST_AS_GLYPHS = 50


def fit_plot(step: Errors | None, degree: int) -> Plot:
    if step is None:
        return wave_plot("The curve to be learnt", TRUTH)
    data = Points(step.x, step.t, colour=TRAINING, glyph="•" if step.N <= MOST_AS_GLYPHS else "·")
    fit = Curve(GRID, step.fits[0], "fit", "now")
    return wave_plot(f"Degree {degree} on {step.N} points", TRUTH, fit, data)


class CurvesPicture:
    """Each size is about the same multiple of the one before, so they stand at equal distances."""

    def __init__(self, sizes: Sequence[int], noise: float, floor: float) -> None:
        self.x = Axis("points N", -0.4, len(sizes) + 1.2, names=[str(N) for N in sizes])
        self.top, self.noise = max(floor + 1.9 * noise**2, 1.3 * floor, 0.01), noise

    def plot(self, training: Vector, test: Vector, title: str, numbers: bool = True) -> Plot:
        y = Axis("error", 0, self.top)
        marks: list[Mark] = [
            Rule(y=self.noise**2),
            Label(self.x.high, self.noise**2, " noise floor", "muted"),
        ]
        if not len(test):
            return Plot(title, self.x, y, marks)
        at, shown = np.arange(len(test)), np.minimum(test, self.top)
        now, off_the_chart = at[-1], "↑ " if test[-1] > self.top else ""
        nudge = self.top / 12
        test_value, training_value = (f" {errors[-1]:.3f}" if numbers else "" for errors in (test, training))
        named_at = now + 1 if numbers else now
        marks += [
            Curve(at, np.full(len(at), np.nan), colour=GAP, low=training, high=test),
            Stems(now, training[-1], now, shown[-1], colour=GAP),
            Curve(at, training, colour=TRAINING),
            Curve(at, test, colour=TEST),
            Points(at, training, colour=TRAINING),
            Points(at[test <= self.top], test[test <= self.top], colour=TEST),
            Label(named_at, min(shown[-1] + nudge, self.top), f"{off_the_chart}test{test_value}", TEST),
            Label(named_at, max(training[-1] - nudge, 0), f"training{training_value}", TRAINING),
        ]
        if (widest := shown[0] - training[0]) > 2 * nudge:
            marks.append(Label(0.4, training[0] + 0.45 * widest, "gap", GAP))
        return Plot(title, self.x, y, marks)
