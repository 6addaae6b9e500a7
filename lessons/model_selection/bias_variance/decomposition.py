"""The settings, the axes and the truth that both labs of the decomposition share."""

from algorithms.problems.waves import wave
from algorithms.selection.bias_variance import GRID
from lessons.kit import Axis, Curve, Integer, Mark, Number, Plot

DEGREE = Integer("degree", 9, "The degree of the polynomial", 0, 9)
NOISE = Number("noise", 0.4, "The standard deviation σ of the noise", 0, 1)
TRUTH = Curve(GRID, wave(GRID), "truth", "target")


def wave_plot(title: str, *marks: Mark) -> Plot:
    """No value is read off the axes, so their room goes to the curves."""
    return Plot(title, Axis("x", 0, 1), Axis("t", -1.7, 1.7), marks, bare=True)
