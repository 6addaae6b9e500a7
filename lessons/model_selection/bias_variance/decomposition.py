"""The settings, the picture and the sum of the decomposition, for both of its labs."""

from functools import partial

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.waves import wave
from algorithms.selection.bias_variance import GRID, Terms
from lessons.kit import Axis, Calc, Curve, Integer, Mark, Number, Plot, Points, Shade

DEGREE = Integer("degree", 5, "The degree of the polynomial", 0, 9)
NOISE = Number("noise", 0.4, "The standard deviation σ of the noise", 0, 1)
RULE = r"\text{error} = \sigma^2 + \text{bias}^2 + \text{variance}"
ASK = "The noise σ² is @noise, the bias² is @bias and the variance is @variance. What is the expected error?"


def _density(fits: Matrix, plane: Matrix) -> Vector:
    column = np.clip(plane[:, 0] * len(GRID), 0, len(GRID) - 1).astype(np.intp)
    passing = np.abs(fits[:, column] - plane[:, 1]) < 0.15
    return np.asarray(np.sqrt(passing.mean(axis=0)))


def cloud(fits: Matrix | None, *extra: Mark) -> Plot:
    """All the fits as a haze, under the newest, their mean and the truth.

    A cell has one ink, so curves that share it blend. Shading and spaced glyphs keep their own colours.
    """

    marks: list[Mark] = [Curve(GRID, wave(GRID), "", 2)]
    if fits is not None:
        marks += [
            Shade(partial(_density, fits)),
            Curve(GRID, fits[-1], "one fit", 0),
            Curve(GRID, fits.mean(axis=0), "mean", 1),
        ]
    truth = Points(GRID[4::10], wave(GRID[4::10]), "truth", 2, "✚")
    return Plot("The fits, shaded", Axis("x", 0, 1), Axis("t", -1.8, 1.8), [*marks, *extra, truth])


def added_up(terms: Terms) -> Calc:
    values = {"noise": terms.noise, "bias": terms.bias2, "variance": terms.variance}
    return Calc(RULE, "noise + bias + variance", terms.error, values)
