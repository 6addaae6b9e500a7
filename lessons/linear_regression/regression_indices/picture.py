"""The picture of a regression summary: each weight's interval against zero, over the split of the TSS."""

from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from algorithms.arrays import Vector
from algorithms.regression.summary import Scores, Summary
from lessons.data.table import Table
from lessons.kit import Axis, Colour, Label, Listing, Mark, Points, Row, Rows, Rule, Span, num

LEVEL = 0.05
MOST_WAITING = 8  # with more features than this, those that have not joined yet get no row


def figure(value: float, digits: int = 3) -> str:
    return num(value, digits) if np.isfinite(value) else "–"


def p_value(p: float) -> str:
    return "<.001" if p < 0.001 else f"{p:.3f}" if np.isfinite(p) else "–"


def p_is(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def verdict(p: float) -> str:
    return "significant" if p < LEVEL else "could be 0" if np.isfinite(p) else "not tested"


class Intervals:
    """The weights times the standard deviations of their features, so that all share the target's units."""

    def __init__(self, data: Table, degree: int, names: list[str], intercept: bool) -> None:
        self.data, self.degree, self.first = data, degree, int(intercept)
        self.names = names[self.first :]

    @cached_property
    def spreads(self) -> Vector:
        return np.concatenate([(self.data.X**power).std(axis=0) for power in range(1, self.degree + 1)])

    def _ends(self, summary: Summary) -> tuple[Vector, Vector, Vector]:
        """The low end of each feature's interval, its estimate, and its high end."""
        spreads = self.spreads[: len(summary.w) - self.first]
        w, errors = summary.w[self.first :] * spreads, summary.std_err[self.first :] * spreads
        reach = stdtrit(summary.scores.dfe, 1 - LEVEL / 2) * errors
        return w - reach, w, w + reach

    def _axis(self, *ends: Vector) -> Axis:
        """It holds still, but doubles whenever an interval leaves it."""
        usual = 1.4 * float(self.data.t.std()) or 1
        furthest = np.nanmax(np.abs(np.concatenate([[usual], *ends])))
        reach = float(usual * 2 ** np.ceil(np.log2(furthest / usual)))
        return Axis("effect of 1 sd", -reach, reach)

    def rows(self, now: Summary, before: Summary, hidden: bool = False) -> Rows:
        """`hidden` leaves the verdict on the newest feature to the learner."""
        (low, w, high), (_, old, _), p = self._ends(now), self._ends(before), now.p[self.first :]
        axis, newest, rows = self._axis(low, w, high, old), len(w) - 1, []
        for j, name in enumerate(self.names[: len(w)]):
            colour: Colour = "good" if p[j] < LEVEL else "bad"
            note = f"{verdict(p[j]):<11}  {p_value(p[j])}"
            if hidden and j == newest:
                colour, note = "now", f"{figure(low[j])} to {figure(high[j])}"
            marks: list[Mark] = [Rule(x=0, colour="text"), Span(low[j], high[j], colour=colour, light=True)]
            marks.append(Points(0, 0, "", "text", "│"))  # the zero line, where the interval would hide it
            if j < len(old) and abs(old[j] - w[j]) > axis.high / 8:
                marks.append(Points(old[j], 0, "", "ghost", "○"))
            marks.append(Points(w[j], 0, "", colour, "●"))
            rows.append(Row(name, marks, notes=[[(note, colour)]], colour="now" if j == newest else "text"))
        if len(self.names) <= MOST_WAITING:
            waiting = [Rule(x=0, colour="text")]
            rows += [
                Row(name, waiting, notes=["not added yet".ljust(18)], colour="faint")
                for name in self.names[len(w) :]
            ]
        title = (
            "● estimate, ░ its 95% interval, ○ before" if len(w) else "The features will join one at a time"
        )
        return Rows(title, axis, rows, newest if len(w) else None, "verdict      p")


def split(tss: float, now: Scores, before: Scores, *extra: Mark, hidden: bool = False) -> Rows:
    """The TSS as one bar: what was explained, what the newest feature adds, and the RSS."""
    old, new = (1 - scores.rss / tss if tss else 0 for scores in (before, now))
    marks = [
        Span(new, 1, colour="muted", light=True),
        Span(0, new, colour="now"),
        Span(0, old, colour=0),
        *extra,
    ]
    under: list[Mark] = [Label(min((1 + new) / 2, 0.9), 0, f"RSS {num(now.rss, 4)}", "muted")]
    if old > 0.2:
        under.append(Label(old / 2, 0, "explained", 0))
    if new - old > 0.05 and old + new < 1.55:
        under.append(Label((old + new) / 2, 0, "new" if old else "explained", "now"))
    title = f"R², the share of the TSS explained: {figure(now.r2)}"
    if now is not before:
        title = (
            f"R², the share explained: {figure(before.r2)} → {figure(now.r2)}   "
            f"adjusted: {figure(before.adjusted_r2)} → {figure(now.adjusted_r2)}   F = {figure(now.F)}"
        )
    row = Row(f"TSS {num(tss, 4)}", marks, under=under)
    return Rows("The TSS, split by the new fit" if hidden else title, Axis("", 0, 1), [row])


def weight_table(names: list[str], now: Summary) -> Listing:
    rows = [
        [name, figure(w), figure(error, 2), figure(statistic), p_value(p)]
        for name, w, error, statistic, p in zip(names, now.w, now.std_err, now.t, now.p)
    ]
    return Listing("The weights", ["", "w", "std err", "t", "p"], rows, [len(rows) - 1] if rows else [])


def index_table(scores: Scores, N: int) -> Listing:
    indices = {
        "RSS": figure(scores.rss, 4),
        "RMSE": figure(np.sqrt(scores.rss / N)),
        "dfe": f"{scores.dfe:,}",
        "noise sd": figure(np.sqrt(scores.variance)),
        "R²": figure(scores.r2, 4),
        "adjusted R²": figure(scores.adjusted_r2, 4),
        "F": figure(scores.F),
        "p of F": p_value(scores.p),
    }
    return Listing("The whole model", [], list(indices.items()))
