"""Marks made of braille dots: curves, contours, stems and arrows."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Array, Indices, Mask, Matrix
from lessons.kit.marks import Arrow, Contour, Curve, Stems, Stroke, segments
from tutor.render.charts import curves
from tutor.render.charts.area import Area
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.tints import sample

BRAILLE = np.array([chr(0x2800 + bits) for bits in range(256)])
DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint8)
SOLID, DOTTED = 1.0, 2.5  # dots from one to the next, along whichever axis a line runs more
BARB = 4.5  # the length of an arrowhead's sides, in dots


def packed(rows: Indices, columns: Indices, canvas: Canvas) -> NDArray[np.uint8]:
    """Each cell's braille pattern, from the places of single dots."""
    bits = np.zeros((canvas.height, canvas.width), dtype=np.uint8)
    np.bitwise_or.at(bits, (rows // 4, columns // 2), DOT_BITS[rows % 4, columns % 2])
    return bits


def along(ends: Matrix, gap: float, canvas: Canvas) -> tuple[Indices, Indices]:
    """The rows and columns of dots, so far apart along some segments that are in view."""
    change = ends[:, 2:] - ends[:, :2]
    lengths = np.abs(change).max(axis=1, initial=0) + 1e-9
    travelled = np.cumsum(lengths)
    stops = np.arange(0, lengths.sum() * (1 - 1e-12), gap)
    which = np.minimum(np.searchsorted(travelled, stops), len(ends) - 1)
    points = ends[which, 2:] - change[which] * ((travelled[which] - stops) / lengths[which])[:, None]
    return 4 * canvas.height - 1 - points[:, 1].astype(np.intp), points[:, 0].astype(np.intp)


def paint_strokes(area: Area, marks: Sequence[Stroke], spared: Mask) -> list[Mask]:
    """Dots of different lines add up in a cell, which takes the colour of the last. Gives each line's cells.

    Nothing is drawn on the `spared` cells.
    """
    canvas = area.canvas
    dots = np.zeros((canvas.height, canvas.width), dtype=np.uint8)
    owner = np.full(dots.shape, -1)
    solid: dict[int, Matrix] = {}
    for index, mark in enumerate(marks):
        if isinstance(mark, Curve) and not mark.dotted:
            ends = _in_view(*area.dots(mark.x, mark.y), canvas)
            if _bends(ends):
                solid[index] = ends
                continue
            bits = packed(*along(ends, SOLID, canvas), canvas)
        else:
            bits = packed(*_dots_of(mark, area), canvas)
        dots |= bits
        owner[bits > 0] = index
    if solid:
        drawn, whose = curves.draw(list(solid.values()), canvas.width, canvas.height)
        dots |= drawn
        owner = np.maximum(owner, np.where(drawn > 0, np.array(list(solid))[whose], -1))
    shown = (dots > 0) & ~spared
    colours = np.array([canvas.palette.colour(mark.colour) for mark in marks], dtype=np.int64)
    canvas.glyphs[shown], canvas.ink[shown] = BRAILLE[dots[shown]], colours[owner[shown]]
    return [owner == index for index in range(len(marks))]


def _bends(ends: Matrix) -> bool:
    """A straight line is drawn like a stem, which spares it the cost of a plotext figure."""
    if len(ends) < 2:
        return False
    change = ends[:, 2:] - ends[:, :2]
    return bool(np.hypot(*change.T).sum() > np.hypot(*change.sum(axis=0)) + 0.01)


def _in_view(x: Array, y: Array, canvas: Canvas) -> Matrix:
    return curves.visible_segments(x, y, 2 * canvas.width, 4 * canvas.height)


def _dots_of(mark: Stroke, area: Area) -> tuple[Indices, Indices]:
    canvas, gap = area.canvas, DOTTED if mark.dotted else SOLID
    match mark:
        case Contour():
            return _crossings(mark, area)
        case Stems():
            x, y = area.dots(*segments(mark.x, mark.y, mark.to_x, mark.to_y))
        case Curve():
            x, y = area.dots(mark.x, mark.y)
        case Arrow():
            x, y = area.dots(*np.column_stack([np.ravel(mark.tail), np.ravel(mark.tip)]))
            shaft, head = (
                along(_in_view(x, y, canvas), gap, canvas),
                along(_head(x, y, canvas), SOLID, canvas),
            )
            return np.append(shaft[0], head[0]), np.append(shaft[1], head[1])
    return along(_in_view(x, y, canvas), gap, canvas)


def _head(x: Array, y: Array, canvas: Canvas) -> Matrix:
    """The two sides of an arrowhead, for a shaft from the first point to the second."""
    backwards = np.arctan2(y[0] - y[1], x[0] - x[1]) + np.array([-0.7, 0, 0.7])
    reach = min(BARB, float(np.hypot(x[1] - x[0], y[1] - y[0])) / 2) * np.array([1, 0, 1])
    return _in_view(x[1] + reach * np.cos(backwards), y[1] + reach * np.sin(backwards), canvas)


@lru_cache(maxsize=16)
def _interpolation(coarse: int, fine: int) -> Matrix:
    position = (np.arange(fine) + 0.5) / fine * (coarse - 1)
    return np.asarray(np.maximum(1 - np.abs(position[:, None] - np.arange(coarse)), 0))


def _crossings(contour: Contour, area: Area) -> tuple[Indices, Indices]:
    width, height = area.canvas.width, area.canvas.height
    columns, rows = width // 2 + 2, height + 2
    coarse = np.nan_to_num(sample(contour.field, area.x, area.y, columns, rows, True) - contour.level)
    down, across = _interpolation(rows, 4 * height), _interpolation(columns, 2 * width)
    fine = down @ np.clip(coarse, -1e100, 1e100) @ across.T
    # A line one dot thick: where it runs steeply, a dot for each row, and otherwise one for each column.
    falls, turns = np.diff(fine, axis=0)[:, 1:], np.diff(fine, axis=1)[1:]
    above, lit = fine > 0, np.zeros(fine.shape, dtype=bool)
    lit[1:, 1:] = np.where(
        np.abs(turns) > np.abs(falls), above[1:, 1:] != above[1:, :-1], above[1:, 1:] != above[:-1, 1:]
    )
    row, column = np.nonzero(lit)
    if not contour.dotted:
        return row, column
    steep = len(set(row.tolist())) > len(set(column.tolist()))
    kept = (row if steep else column) % 3 == 0
    return row[kept], column[kept]
