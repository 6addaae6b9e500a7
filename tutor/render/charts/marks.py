"""Paints a plot's marks inside its axes: tints first, then dots, then glyphs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from algorithms.arrays import Array, Indices, Mask, Matrix
from lessons.kit.charts import (
    GLYPHS,
    Bars,
    Contour,
    Curve,
    Field,
    Label,
    Mark,
    Points,
    Regions,
    Rule,
    Shade,
    Whiskers,
)
from tutor.render.charts import curves
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.scales import Scale
from tutor.render.palette import Palette, blend

BRAILLE = np.array([chr(0x2800 + bits) for bits in range(256)])
DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint8)
EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"))
HATCHES = np.array(list("-/'\\:=,~"))
STIPPLES = np.array(list("..:░"))
MOST_POINTS = 4000


def glyph_of(points: Points) -> str:
    return points.glyph or ("•" if isinstance(points.colour, str) else GLYPHS[points.colour % len(GLYPHS)])


def _outlined(curve: Curve) -> Curve:
    kept = curves.outline(np.asarray(curve.y, dtype=float).ravel())
    if isinstance(kept, slice):
        return curve
    x, y = np.ravel(curve.x)[kept], np.ravel(curve.y)[kept]
    low, high = (None if edge is None else np.ravel(edge)[kept] for edge in (curve.low, curve.high))
    return replace(curve, x=x, y=y, low=low, high=high)


def badge_of(curve: Curve, palette: Palette) -> str:
    """Without colour, a named curve wears a glyph at a few of its points."""
    needed = palette.depth == "none" and curve.label and not isinstance(curve.colour, str)
    return "o*x#%@&$"[int(curve.colour) % 8] if needed else ""


@lru_cache(maxsize=16)
def _sample(field: Field, x: Scale, y: Scale, columns: int, rows: int, corners: bool) -> Matrix:
    """A field on a lattice, top row first: at the centres of cells, or from edge to edge."""
    across, down = (np.linspace(0, 1, n) if corners else (np.arange(n) + 0.5) / n for n in (columns, rows))
    lattice = np.column_stack([np.tile(x.value(across), rows), np.repeat(y.value(1 - down), columns)])
    return np.asarray(field(lattice), dtype=float).reshape(rows, columns)


@lru_cache(maxsize=16)
def _interpolation(coarse: int, fine: int) -> Matrix:
    position = (np.arange(fine) + 0.5) / fine * (coarse - 1)
    return np.asarray(np.maximum(1 - np.abs(position[:, None] - np.arange(coarse)), 0))


class Painter:
    def __init__(self, canvas: Canvas, x: Scale, y: Scale) -> None:
        self.canvas, self.x, self.y = canvas, x, y
        self.width, self.height, self.palette = canvas.width, canvas.height, canvas.palette

    def paint(self, marks: Sequence[Mark]) -> None:
        marks = [_outlined(mark) if isinstance(mark, Curve) else mark for mark in marks]
        for mark in marks:
            match mark:
                case Regions() | Shade():
                    self._tint(mark)
                case Curve() if mark.low is not None and mark.high is not None:
                    self._band(mark, mark.low, mark.high)
                case Rule():
                    self._rule(mark)
                case Bars():
                    self._bars(mark)
        # Faint points are a backdrop: a curve through a dense cloud must stay whole.
        for mark in marks:
            if isinstance(mark, Points) and glyph_of(mark) == "·":
                self._points(mark)
        self._lines([mark for mark in marks if isinstance(mark, Curve | Contour)])
        for mark in marks:
            match mark:
                case Curve() if badge := badge_of(mark, self.palette):
                    rows, columns = self._cells(mark.x, mark.y)
                    spots = np.s_[len(rows) * (2 + ord(badge) % 5) // 20 :: len(rows) // 3 + 1]
                    self.canvas.glyphs[rows[spots], columns[spots]] = badge
                case Whiskers():
                    self._whiskers(mark)
                case Points() if glyph_of(mark) != "·":
                    self._points(mark)
                case Label():
                    self._label(mark)

    def _cells(self, x: ArrayLike, y: ArrayLike) -> tuple[Indices, Indices]:
        """The rows and columns of those points that are in view."""
        across, up = np.broadcast_arrays(self.x.share(x), self.y.share(y))
        inside = (np.abs(across - 0.5) <= 0.5 + 1e-9) & (np.abs(up - 0.5) <= 0.5 + 1e-9)
        return self.height - 1 - cell_of(up[inside], self.height), cell_of(across[inside], self.width)

    def _tint(self, mark: Regions | Shade) -> None:
        values = _sample(mark.field, self.x, self.y, self.width, self.height, False)
        base = self.palette.background
        if isinstance(mark, Regions):
            tints = [blend(base, colour, 0.17) for colour in self.palette.series]
            shown = np.isfinite(values) & (values >= 0)
            index = values[shown] % len(tints)
            if self.palette.depth != "full":
                self._hatch(np.where(shown, values % len(tints), -1).astype(int))
        else:
            colour = self.palette.colour(mark.colour)
            tints = [blend(base, colour, 0.42 * band / max(mark.bands - 1, 1)) for band in range(mark.bands)]
            shown = values * mark.bands >= 1
            index = np.minimum(values[shown] * mark.bands, mark.bands - 1)
            if not self.palette.shows_tints:
                self._stipple(shown, colour, index.astype(int) / max(mark.bands - 1, 1))
        if self.palette.shows_tints:
            self.canvas.paper[shown] = np.array(tints)[index.astype(int)]

    def _stipple(self, cells: Mask, colour: int, strength: ArrayLike = 0) -> None:
        """Stands in for a tint, with heavier dots where it would be stronger."""
        weight = np.round(np.asarray(strength) * (len(STIPPLES) - 1)).astype(int)
        self.canvas.glyphs[cells], self.canvas.ink[cells] = STIPPLES[weight], colour

    def _hatch(self, classes: Indices) -> None:
        row, column = np.indices(classes.shape)
        lit = (classes >= 0) & ((column + 2 * row) % 4 == 0)
        strength = 0.5 if self.palette.shows_tints else 1
        tints = np.array([blend(self.palette.background, colour, strength) for colour in self.palette.series])
        self.canvas.glyphs[lit], self.canvas.ink[lit] = HATCHES[classes[lit]], tints[classes[lit]]

    def _band(self, curve: Curve, low: ArrayLike, high: ArrayLike) -> None:
        across = self.x.share(curve.x)
        if not len(across):
            return
        order = np.argsort(across, kind="stable")
        centres = (np.arange(self.width) + 0.5) / self.width
        bottom, top = (
            np.interp(centres, across[order], self.y.share(edge)[order], np.nan, np.nan) * self.height
            for edge in (low, high)
        )
        level = np.arange(self.height)[::-1, None] + 0.5
        inside = (level >= bottom - 0.25) & (level <= top + 0.25) & (top - bottom > 0.2)
        if not self.palette.shows_tints:
            self._stipple(inside, self.palette.colour(curve.colour))
            return
        for paper in set(self.canvas.paper[inside].tolist()):
            tint = blend(paper, self.palette.colour(curve.colour), 0.2)
            self.canvas.paper[inside & (self.canvas.paper == paper)] = tint

    def _rule(self, rule: Rule) -> None:
        colour = self.palette.colour(rule.colour)
        if rule.x is not None and 0 <= (share := self.x.share(rule.x))[0] <= 1:
            area = np.s_[:, cell_of(share, self.width)]
            self.canvas.glyphs[area], self.canvas.ink[area] = "┊", colour
        if rule.y is not None and 0 <= (share := self.y.share(rule.y))[0] <= 1:
            rows = self.height - 1 - cell_of(share, self.height)
            self.canvas.glyphs[rows], self.canvas.ink[rows] = "╌", colour

    def _bars(self, bars: Bars) -> None:
        x, top = np.asarray(bars.x, dtype=float).ravel(), self.y.share(bars.y) * self.height
        left, right = (self.x.share(x + side * bars.width / 2) * self.width for side in (-1, 1))
        foot = float(np.clip(np.round(self.y.share(0)[0] * self.height), 0, self.height))
        level = np.arange(self.height)[::-1]
        # Separate bars look best equally wide; those of a histogram must leave no gaps.
        touching = len(x) > 1 and bars.width >= 0.99 * abs(x[1] - x[0])
        for start, end, height in zip(left.tolist(), right.tolist(), top.tolist()):
            if not (np.isfinite([start, end, height]).all() and end > 0 and start < self.width):
                continue
            first = max(round(start), 0)
            last = round(end) if touching else first + round(end - max(start, 0))
            columns = np.s_[first : max(min(last, self.width), first + 1)]
            if height >= foot:
                glyphs = EIGHTHS[np.round(np.clip(height - level, 0, 1) * 8).astype(int) * (level >= foot)]
            else:
                depth = np.round(np.clip(level + 1 - height, 0, 1) * 2).astype(int) * (level < foot)
                glyphs = np.array(list(" ▀█"))[depth]
            rows = glyphs != " "
            self.canvas.glyphs[rows, columns] = glyphs[rows, None]
            self.canvas.ink[rows, columns] = self.palette.colour(bars.colour)
            # So that a mark drawn over the bar leaves no hole in it.
            self.canvas.paper[glyphs == "█", columns] = blend(
                self.palette.background, self.palette.colour(bars.colour), 0.6
            )

    def _lines(self, marks: Sequence[Curve | Contour]) -> None:
        """Dots of different lines add up in a cell, which takes the colour of the last."""
        wide, tall = 2 * self.width, 4 * self.height
        dots = np.zeros((self.height, self.width), dtype=np.uint8)
        owner = np.zeros(dots.shape, dtype=np.intp)
        solid: dict[int, Matrix] = {}
        for index, mark in enumerate(marks):
            if isinstance(mark, Contour):
                lit = self._crossings(mark)
            else:
                x, y = self.x.share(mark.x) * wide, self.y.share(mark.y) * tall
                ends = curves.visible_segments(x, y, wide, tall)
                if not len(ends):
                    continue
                if not mark.dotted:
                    solid[index] = ends
                    continue
                lit = self._spaced(ends)
            row, column = np.nonzero(lit)
            np.bitwise_or.at(dots, (row // 4, column // 2), DOT_BITS[row % 4, column % 2])
            owner[row // 4, column // 2] = index
        if solid:
            bits, whose = curves.draw(list(solid.values()), self.width, self.height)
            dots |= bits
            owner = np.maximum(owner, np.array(list(solid))[whose] * (bits > 0))
        colours = np.array([self.palette.colour(mark.colour) for mark in marks], dtype=np.int64)
        self.canvas.glyphs[dots > 0], self.canvas.ink[dots > 0] = (
            BRAILLE[dots[dots > 0]],
            colours[owner[dots > 0]],
        )

    def _spaced(self, ends: Matrix) -> Mask:
        """Every third dot along some segments."""
        change = ends[:, 2:] - ends[:, :2]
        lengths = np.hypot(*change.T) + 1e-9
        travelled = np.cumsum(lengths)
        stops = np.arange(0, travelled[-1], 2.6)
        which = np.searchsorted(travelled, stops)
        points = ends[which, 2:] - change[which] * ((travelled[which] - stops) / lengths[which])[:, None]
        lit = np.zeros((4 * self.height, 2 * self.width), dtype=bool)
        lit[-1 - points[:, 1].astype(int), points[:, 0].astype(int)] = True
        return lit

    def _crossings(self, contour: Contour) -> Mask:
        columns, rows = self.width // 2 + 2, self.height + 2
        coarse = np.nan_to_num(_sample(contour.field, self.x, self.y, columns, rows, True) - contour.level)
        down, across = _interpolation(rows, 4 * self.height), _interpolation(columns, 2 * self.width)
        above = down @ np.clip(coarse, -1e100, 1e100) @ across.T > 0
        lit = np.zeros(above.shape, dtype=bool)
        lit[1:] |= above[1:] != above[:-1]
        lit[:, 1:] |= above[:, 1:] != above[:, :-1]
        if contour.dotted:
            row, column = np.nonzero(lit)
            steep = len(set(row.tolist())) > len(set(column.tolist()))
            lit[row, column] = (row if steep else column) % 3 == 0
        return lit

    def _whiskers(self, mark: Whiskers) -> None:
        for across, low, high in zip(self.x.share(mark.x), self.y.share(mark.low), self.y.share(mark.high)):
            if not (0 <= across <= 1 and low <= high and low <= 1 and high >= 0):
                continue
            bottom, top = self.height - 1 - cell_of(np.clip([low, high], 0, 1), self.height)
            column = cell_of(np.array(across), self.width)
            self.canvas.glyphs[top : bottom + 1, column] = "│"
            self.canvas.glyphs[bottom, column] = "┴" if low >= 0 else "│"
            self.canvas.glyphs[top, column] = "┬" if high <= 1 else "↑"
            self.canvas.ink[top : bottom + 1, column] = self.palette.colour(mark.colour)

    def _points(self, points: Points) -> None:
        x, y = np.ravel(points.x), np.ravel(points.y)
        stride = len(x) // MOST_POINTS + 1
        cells = self._cells(x[::stride], y[::stride])
        self.canvas.glyphs[cells], self.canvas.ink[cells] = (
            glyph_of(points),
            self.palette.colour(points.colour),
        )

    def _label(self, label: Label) -> None:
        for row, column in zip(*self._cells(label.x, label.y)):
            size = cell_len(label.text)
            left = max(min(int(column) - size // 2, self.width - size), 0)
            self.canvas.write(left, int(row), label.text, self.palette.colour(label.colour) | BOLD)


def cell_of(shares: Array, size: int) -> Indices:
    return np.minimum((shares * size).astype(np.intp), size - 1)
