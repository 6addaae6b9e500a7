"""Draws two runs in one picture, where they share their axes and their data. The second run is dotted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Array
from lessons.kit.charts import Chart, Panels, Plot
from lessons.kit.marks import Axis, Bars, Contour, Curve, Mark, Points, Regions, Rule, Shade

Names = tuple[str, str]
Line = Curve | Contour
OF_ONE_STEP = ("now", "ghost", "warning")  # the colours of marks that would only crowd a comparison


def overlay(first: Chart, second: Chart, names: Names) -> Chart | None:
    """None where one picture could not show both."""
    if isinstance(first, Panels) and isinstance(second, Panels) and len(first.charts) == len(second.charts):
        panels = [overlay(mine, theirs, names) for mine, theirs in zip(first.charts, second.charts)]
        return None if None in panels else replace(first, charts=[panel for panel in panels if panel])
    if not (isinstance(first, Plot) and isinstance(second, Plot) and _can_share(first, second)):
        return None
    backdrop = [
        replace(mark, size=None, names=()) if isinstance(mark, Points) else mark
        for mark in first.marks
        if _lasts(mark) and _is_in(mark, second.marks, first)
    ]
    mine = [line for line in _lines(first) if not _is_in(line, second.marks, first)]
    theirs = [line for line in _lines(second) if not _is_in(line, first.marks, first) and not line.dotted]
    marks = [*backdrop, *_named(mine, names[0]), *map(as_rival, _named(theirs, names[1]))]
    return replace(first, x=both(first.x, second.x), y=both(first.y, second.y), marks=marks)


def as_rival(line: Line) -> Line:
    return replace(line, colour="rival", dotted=True)


def both(first: Axis, second: Axis) -> Axis:
    return replace(first, low=min(first.low, second.low), high=max(first.high, second.high))


def _lasts(mark: Mark) -> bool:
    if isinstance(mark, Regions | Shade):
        return True
    return isinstance(mark, Points | Line | Rule) and mark.colour not in OF_ONE_STEP


def _lines(plot: Plot) -> list[Line]:
    return [mark for mark in plot.marks if isinstance(mark, Line) and _lasts(mark)]


def _named(lines: Sequence[Line], name: str) -> list[Line]:
    """The run's name goes on its first solid line."""
    first = next((line for line in lines if not line.dotted), None)
    return [replace(line, label=name if line is first else "") for line in lines]


def _can_share(first: Plot, second: Plot) -> bool:
    same_axes = (first.x.label, first.y.label, first.x.log) == (second.x.label, second.y.label, second.x.log)
    bars = any(isinstance(mark, Bars) for mark in (*first.marks, *second.marks))
    data = [mark for mark in first.marks if isinstance(mark, Points) and isinstance(mark.colour, int)]
    same_data = all(_is_in(mark, second.marks, first) for mark in data)
    return (
        same_axes and same_data and not bars and all(0 < len(_lines(plot)) <= 4 for plot in (first, second))
    )


def _is_in(mark: Mark, marks: Sequence[Mark], plot: Plot) -> bool:
    alike = (other for other in marks if type(other) is type(mark))
    return any(np.array_equal(_shape(mark, plot), _shape(other, plot), equal_nan=True) for other in alike)


def _shape(mark: Mark, plot: Plot) -> Array:
    """Numbers that differ between two marks that lie differently. A field is tried at a few points."""
    if isinstance(mark, Contour | Regions | Shade):
        values = np.ravel(mark.field(np.column_stack([plot.x.across(23), np.roll(plot.y.across(23), 9)])))
        return np.append(values, getattr(mark, "level", 0)).astype(float)
    if isinstance(mark, Curve | Points | Rule):
        return np.append(np.asarray(mark.x, dtype=float), np.asarray(mark.y, dtype=float))
    return np.empty(0)
