"""The bars of the criteria: each model's training error, with Cp's charge stacked on it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.selection.criteria import Scored
from lessons.kit import Axis, Colour, Label, Mark, Row, Rows, Span, num

ERROR, CHARGE = 0, 1  # their colours


class CriteriaBars:
    """A row for each model. `noun` is what d counts."""

    def __init__(self, models: Sequence[Scored], N: int, noun: str) -> None:
        self.noun, self.errors = noun, np.array([model.rss / N for model in models])
        self.cp = np.array([model.scores.cp for model in models])
        self.bic = np.array([model.scores.bic for model in models])
        self.charge = 2 * models[0].noise / N  # of Cp, for each feature
        self.axis = Axis("", 0, 1.02 * self.cp.max())
        self.width = max(len(self._written(value)) for value in [*self.cp, *self.bic])

    def _written(self, value: float) -> str:
        return f"{value:.3f}" if 0.1 <= self.cp.max() < 10 else num(value)

    def _row(self, d: int, reached: int) -> Row:
        name = f"degree {d}" if self.noun == "degree" else f"d = {d}"
        if d > reached:
            return Row(name, [], colour="faint")
        marks: list[Mark] = [Span(0, self.cp[d], colour=CHARGE), Span(0, self.errors[d], colour=ERROR)]
        if reached and d == self.cp[: reached + 1].argmin() and self.cp[d] < 0.7 * self.axis.high:
            marks.append(Label(self.cp[d] + 0.18 * self.axis.high, 0, "shortest", "good"))
        readings: list[tuple[str, Colour]] = []
        for scores in (self.cp, self.bic):
            lowest = d == scores[: reached + 1].argmin()
            text = self._written(scores[d]).rjust(self.width) + ("✓ " if lowest else "  ")
            readings.append((text, "good" if lowest else "muted"))
        return Row(name, marks, notes=[readings], colour="now" if d == reached else "text")

    def chart(self, reached: int) -> Rows:
        rows = [self._row(d, reached) for d in range(len(self.cp))]
        caption: list[tuple[str, Colour]] = [
            ("█ training error", ERROR),
            ("  █ Cp's charge", CHARGE),
            ("  ✓ lowest", "good"),
        ]
        heading = f"{'Cp'.center(self.width)}  {'BIC'.center(self.width)}"
        in_view = int(self.cp.argmin()) if reached == len(rows) - 1 else reached
        return Rows("Cp = error + charge", self.axis, rows, in_view, heading, caption=caption)

    def asking(self, d: int) -> Rows:
        """Model d has its training error, and no charge yet."""
        chart = self.chart(d - 1)
        rows = [replace(row, colour="text") if row.colour == "now" else row for row in chart.rows]
        rows[d] = Row(rows[d].name, [Span(0, self.errors[d], colour=ERROR)], notes=["  ?"], colour="now")
        return replace(chart, rows=rows, marked=d)

    def guessed(self, d: int, guess: float) -> Rows:
        chart = self.chart(d)
        yours = Row("yours", [Span(0, guess, colour="guess")], notes=[num(guess)], colour="guess")
        return replace(chart, rows=[*chart.rows[: d + 1], yours], marked=d + 1)
