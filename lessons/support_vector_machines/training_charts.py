"""The charts that show how near SMO is to the optimum."""

from dataclasses import replace
from math import isfinite

import numpy as np

from algorithms.arrays import Vector
from algorithms.kernels.dual_problem import Dual
from algorithms.kernels.svm import standing
from lessons.kit import Axis, Curve, Mark, Moment, Plot, Points, Rule


def _steps(moment: Moment[Dual]) -> Axis:
    """Most runs are short, so the axis doubles."""
    return Axis("step", 0, 30 << (max(moment.n - 1, 0) // 30).bit_length(), whole=True)


def objectives_plot(moment: Moment[Dual]) -> Plot:
    dual, primal = moment.curve("dual", "dual", 0), moment.curve("primal", "best primal", 1)
    # The objectives of two different problems cannot be compared, so they are never overlaid.
    dual, primal = replace(dual, trace=""), replace(primal, y=np.minimum.accumulate(primal.y), trace="")
    top = 2 ** np.ceil(np.log2(1.5 * np.max(dual.y) or 1))
    return Plot("The duality gap", _steps(moment), Axis("objective", 0, top), [primal, dual])


def conditions_plot(t: Vector, now: Dual, C: float) -> Plot:
    """At the optimum every point lies on the grey path."""
    alpha, margins = now.alpha, standing(now, t, C).margins
    top = 1.15 * C if isfinite(C) else 2 ** np.ceil(np.log2(1.1 * alpha.max() or 1))
    path = Curve([-2, 1, 1, 4], [min(C, 2 * top), min(C, 2 * top), 0, 0], colour="faint")
    marks: list[Mark] = [path, Rule(x=0, colour="faint")]
    kinds = (alpha == 0, "muted", "•"), (alpha >= C, "bad", "○"), ((alpha > 0) & (alpha < C), "good", "◉")
    marks += [
        Points(np.clip(margins[at], -2, 4), alpha[at], "", colour, glyph) for at, colour, glyph in kinds
    ]
    return Plot("α against t·f(x)", Axis("t·f(x)", -2.1, 4.3), Axis("α", 0, top), marks)
