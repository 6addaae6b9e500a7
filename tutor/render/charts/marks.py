"""Paints marks inside their axes, in layers: tints, blocks, dots, glyphs and then names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rich.cells import cell_len

from algorithms.arrays import Indices, Mask
from lessons.kit.marks import (
    Arrow,
    Bars,
    Contour,
    Curve,
    Hill,
    Label,
    Mark,
    Points,
    Regions,
    Rings,
    Rule,
    Shade,
    Span,
    Stems,
    Stroke,
    Whiskers,
)
from tutor.render.charts import curves, points, solids, tints
from tutor.render.charts.area import Area
from tutor.render.charts.canvas import BOLD
from tutor.render.charts.labels import Labeller
from tutor.render.charts.strokes import paint_strokes

MOST_NAMED_CURVES = 5


def in_legend(marks: Sequence[Mark]) -> list[Points | Bars | Whiskers | Span | Curve]:
    """The labelled marks that are too spread out, or too many, to be named where they are."""
    crowded = (
        len({mark.label for mark in marks if isinstance(mark, Curve) and mark.label}) > MOST_NAMED_CURVES
    )
    return [
        mark
        for mark in marks
        if isinstance(mark, Bars | Whiskers | Span)
        or (isinstance(mark, Points) and (isinstance(mark.colour, int) or np.size(mark.x) > 3))
        or (isinstance(mark, Curve) and crowded)
        if mark.label
    ]


def paint_marks(area: Area, marks: Sequence[Mark]) -> None:
    canvas = area.canvas
    if not (canvas.width and canvas.height):
        return
    marks = [_outlined(mark) if isinstance(mark, Curve) else mark for mark in marks]
    for mark in marks:
        _paint_backdrop(area, mark)
    every = [mark for mark in marks if isinstance(mark, Points)]
    fine = points.as_dots(every, canvas.palette)
    points.paint_by_majority(area, fine, fine=True)
    strokes = [mark for mark in marks if isinstance(mark, Stroke)]
    traced: dict[Mark, Mask] = {}
    if strokes:
        tops = np.isin(canvas.glyphs, solids.EIGHTHS[1:-1])  # a line must not change how tall a bar looks
        spared = tops & any(isinstance(mark, Bars) for mark in marks)
        traced = dict(zip(strokes, paint_strokes(area, strokes, spared)))
    for mark in marks:
        if isinstance(mark, Whiskers):
            solids.paint_whiskers(area, mark)
    series = [mark for mark in every if points.is_series(mark) and mark not in fine]
    for mark in marks:
        if series and mark is series[-1]:
            points.paint_by_majority(area, series, fine=False)
        elif isinstance(mark, Points) and mark not in series + fine:
            points.paint_points(area, mark)
    for mark in marks:
        if isinstance(mark, Rings):
            points.paint_rings(area, mark)
        elif isinstance(mark, Label) and not mark.beside:
            _paint_label(area, mark)
    _name(area, marks, traced)


def _paint_backdrop(area: Area, mark: Mark) -> None:
    match mark:
        case Regions():
            tints.paint_regions(area, mark)
        case Shade():
            tints.paint_shade(area, mark)
        case Curve() if mark.low is not None and mark.high is not None:
            tints.paint_band(area, mark, mark.low, mark.high)
        case Rule():
            solids.paint_rule(area, mark)
        case Bars():
            solids.paint_bars(area, mark)
        case Span():
            solids.paint_span(area, mark)
        case Hill():
            solids.paint_hill(area, mark)


def _outlined(curve: Curve) -> Curve:
    kept = curves.outline(np.asarray(curve.y, dtype=float).ravel())
    if isinstance(kept, slice):
        return curve
    x, y = np.ravel(curve.x)[kept], np.ravel(curve.y)[kept]
    low, high = (None if edge is None else np.ravel(edge)[kept] for edge in (curve.low, curve.high))
    return replace(curve, x=x, y=y, low=low, high=high)


def _paint_label(area: Area, label: Label) -> None:
    canvas, size = area.canvas, cell_len(label.text)
    for row, column in zip(*area.cells(label.x, label.y)[:2]):
        left = max(min(int(column) - size // 2, canvas.width - size), 0)
        canvas.write(left, int(row), label.text, canvas.palette.colour(label.colour) | BOLD)


def _name(area: Area, marks: Sequence[Mark], traced: dict[Mark, Mask]) -> None:
    """Names that have one place to go are written first."""
    listed = in_legend(marks)
    names: dict[tuple[str, int | str, int], tuple[Indices, Indices]] = {}
    for mark in sorted(marks, key=lambda mark: isinstance(mark, Curve | Contour | Stems | Rule)):
        if isinstance(mark, Label) and mark.beside:
            names[mark.text, mark.colour, id(mark)] = area.cells(mark.x, mark.y)[:2]
        if isinstance(mark, Points):
            for index, (x, y, text) in enumerate(zip(np.ravel(mark.x), np.ravel(mark.y), mark.names)):
                names[text, mark.colour, id(mark) + index] = area.cells(x, y)[:2]
        if not isinstance(mark, Label | Regions | Shade) and mark.label and mark not in listed:
            rows, columns = _anchors(area, mark, traced)
            if len(rows):
                names.setdefault((mark.label, mark.colour, 0), (rows, columns))
    labeller = Labeller(area.canvas) if names else None
    for (text, colour, _), cells in names.items():
        if labeller:
            labeller.write(text, *cells, area.canvas.palette.colour(colour))


def _anchors(area: Area, mark: Mark, traced: dict[Mark, Mask]) -> tuple[Indices, Indices]:
    """The cells that a mark's name may stand beside, the best first."""
    across, up = area.x.value(np.linspace(0.98, 0.02, 10)), area.y.value(np.linspace(0.98, 0.02, 10))
    match mark:
        case Arrow():
            shares = np.array([0.6, 1, 0.8, 0.4, 0.2, 0.05])[:, None]
            return area.cells(*((1 - shares) * np.ravel(mark.tail) + shares * np.ravel(mark.tip)).T)[:2]
        case Rule() if mark.x is not None:
            return area.cells(mark.x, up)[:2]
        case Rule() if mark.y is not None:
            return area.cells(across, mark.y)[:2]
        case Hill() if np.size(mark.y):
            peak = np.argmax(mark.y)
            return area.cells(np.ravel(mark.x)[peak], np.ravel(mark.y)[peak])[:2]
        case Curve() if not traced[mark].any():  # it is only a band, or lies under another curve
            edge = mark.y if mark.high is None else mark.high
            return area.cells(np.ravel(mark.x)[::-1], np.ravel(edge)[::-1])[:2]
        case Curve() | Stems():
            columns, rows = np.nonzero(traced[mark].T)
            return rows[::-1], columns[::-1]
        case Contour():
            rows, columns = np.nonzero(traced[mark])
            return rows, columns
        case Points() | Rings():
            return area.cells(mark.x, mark.y)[:2]
    return area.cells([], [])[:2]
