"""Points: as glyphs, as fine dots in a large cloud, sized by weight, and ringed."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Indices
from lessons.kit.marks import GLYPHS, Points, Rings
from tutor.render.charts.area import Area
from tutor.render.charts.canvas import BOLD, UNSPLIT
from tutor.render.charts.strokes import BRAILLE, packed
from tutor.render.palette import Palette

CROWD = 250  # more points than this would hide each other as glyphs
SMALLER = {"●": "·•", "▲": "▵▴", "■": "▫▪", "▼": "▿▾", "◆": "⋄⬩"}
SIZES = [0.15, 0.4, 0.7]  # the weights at which a point becomes small, full-sized and large


def glyph_of(points: Points) -> str:
    return points.glyph or ("•" if isinstance(points.colour, str) else GLYPHS[points.colour % len(GLYPHS)])


def is_series(points: Points) -> bool:
    """Whether these are the data of one class, and not a mark laid over some of them."""
    own = isinstance(points.colour, int) and glyph_of(points) == GLYPHS[points.colour % len(GLYPHS)]
    return own and points.size is None


def as_dots(marks: Sequence[Points], palette: Palette) -> list[Points]:
    """Those that are drawn as fine dots. Without colour, classes keep their glyphs, to be told apart."""
    series = [mark for mark in marks if is_series(mark)]
    crowded = sum(np.size(mark.x) for mark in series) > CROWD and (
        palette.depth != "none" or len(series) == 1
    )
    return [mark for mark in marks if mark.glyph == "·" or (crowded and mark in series)]


def paint_by_majority(area: Area, marks: Sequence[Points], fine: bool) -> None:
    """Each cell takes the colour, and unless `fine` the glyph, of the mark with most points in it."""
    if not marks:
        return
    canvas = area.canvas
    counts = np.zeros((len(marks), canvas.height * canvas.width), dtype=np.intp)
    bits = np.zeros((canvas.height, canvas.width), dtype=np.uint8)
    for mark, count in zip(marks, counts):
        rows, columns, inside = area.cells(mark.x, mark.y)
        count += np.bincount(rows * canvas.width + columns, minlength=len(count))
        if fine:
            x, y = (each[inside].astype(np.intp) for each in np.broadcast_arrays(*area.dots(mark.x, mark.y)))
            top = 4 * canvas.height - 1
            bits |= packed(np.clip(top - y, 0, top), np.clip(x, 0, 2 * canvas.width - 1), canvas)
    shown = counts.any(axis=0).reshape(bits.shape)
    winner = (len(marks) - 1 - counts[::-1].argmax(axis=0)).reshape(bits.shape)[shown]  # of equals, the later
    canvas.glyphs[shown] = (
        BRAILLE[bits[shown]] if fine else np.array([glyph_of(mark) for mark in marks])[winner]
    )
    canvas.ink[shown] = np.array([canvas.palette.colour(mark.colour) for mark in marks])[winner]


def paint_points(area: Area, points: Points) -> None:
    canvas, glyph, colour = area.canvas, glyph_of(points), area.canvas.palette.colour(points.colour)
    rows, columns, inside = area.cells(points.x, points.y)
    if points.size is None:
        canvas.glyphs[rows, columns], canvas.ink[rows, columns] = glyph, colour
        return
    sizes = np.searchsorted(SIZES, np.broadcast_to(np.ravel(points.size), inside.shape)[inside], "right")
    order = np.argsort(sizes)  # so that a heavy point is never hidden by a light one
    rows, columns, sizes = rows[order], columns[order], sizes[order]
    large = sizes == len(SIZES)
    for side, offset in (("▐", -1), ("▌", 1)):
        _beside(area, rows[large], columns[large] + offset, side, colour)
    canvas.glyphs[rows, columns] = np.array([*SMALLER.get(glyph, "·" + glyph), glyph, glyph])[sizes]
    canvas.ink[rows, columns] = colour
    if canvas.palette.depth != "none":
        cells = rows[large], columns[large]
        canvas.paper[cells], canvas.ink[cells] = colour, canvas.palette.background


def paint_rings(area: Area, rings: Rings) -> None:
    colour = area.canvas.palette.colour(rings.colour)
    rows, columns, _ = area.cells(rings.x, rings.y)
    large = area.canvas.glyphs[rows, np.maximum(columns - 1, 0)] == "▐"
    for side, offset in (("(", -1), (")", 1)):
        _beside(area, rows, columns + offset * (1 + large), side, colour | BOLD)


def _beside(area: Area, rows: Indices, columns: Indices, glyph: str, ink: int) -> None:
    """Writes next to points, except over another point."""
    canvas = area.canvas
    rows, columns = rows[kept := (columns >= 0) & (columns < canvas.width)], columns[kept]
    free = ~np.isin(canvas.glyphs[rows, columns], list(GLYPHS + "".join(SMALLER.values())))
    cells = rows[free], columns[free]
    canvas.glyphs[cells], canvas.ink[cells], canvas.upper[cells] = glyph, ink, UNSPLIT
