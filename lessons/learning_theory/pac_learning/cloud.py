"""The picture of one training set: every hypothesis's training error, and the chosen one's gap."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Vector
from algorithms.theory.generalisation import Choice
from lessons.kit import Axis, Colour, Curve, Mark, Plot, Points, Rings, Row, Rows, Span, num
from lessons.kit.charts import Words

SHOWN = -1  # the run that is drawn: the last, which the source view shows too
SINGLE, UNION = 7, 5
CLOSE_UP = 100  # from this many samples on, the cloud is narrow and the axis closes in on it


def cloud(title: str, true: Vector, step: Choice | None, bars: Sequence[Row], caption: Words = "") -> Rows:
    """The hypotheses, one above another, over the bars that measure the gap."""
    H = len(true)
    places, top = np.arange(1, H + 1), 1.25 * H + 1
    marks: list[Mark] = [Curve([true[0], *true, true[-1]], [0, *places, top], "true error", "target")]
    if step:
        training, chosen = step.training[SHOWN], step.chosen[SHOWN]
        marks += [
            Points(training, places, "the training error of one hypothesis", 0, "•"),
            Points(training[chosen], places[chosen], "", "now", "●"),
            Rings(training[chosen], places[chosen], "chosen"),
        ]
    close = step is not None and step.N >= CLOSE_UP
    x = Axis("error", max(true[0] - 0.25, -0.02), 0.68) if close else Axis("error", -0.13, 0.92)
    return Rows(
        title, x, bars, top=Plot("", x, Axis("hypothesis", 0, top, whole=True), marks), caption=caption
    )


def bar(name: str, true: float, length: float, colour: Colour, *verdict: tuple[str, Colour]) -> Row:
    """A gap or a bound, measured leftwards from the chosen hypothesis's true error."""
    low, high = sorted((true - length, true))
    return Row(
        name, [Span(low, high, colour=colour)], notes=[[(f"{num(length)} ", colour), *verdict]], colour=colour
    )
