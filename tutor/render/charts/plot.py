"""Lays out a plot: the legend, the axes with their ticks, and the area that the marks go in."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from lessons.kit.charts import Bars, Contour, Curve, Mark, Plot, Points, Rule, Whiskers
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.marks import Painter, badge_of, cell_of, glyph_of
from tutor.render.charts.scales import Scale, ticks
from tutor.render.lines import shorten
from tutor.render.palette import Palette


class Area(NamedTuple):
    """Where the marks went, in cells of the canvas, so that a click can be turned back into a point."""

    left: int
    top: int
    width: int
    height: int
    x: Scale
    y: Scale


def _key(mark: Mark, palette: Palette) -> tuple[str, str, int | str] | None:
    """A mark's entry in the legend: its sample, its name and its colour."""
    match mark:
        case Points():
            sample = glyph_of(mark)
        case Curve() if badge_of(mark, palette):
            sample = f"⠒{badge_of(mark, palette)}"
        case Curve() | Contour():
            sample = "⠂⠂" if mark.dotted else "⠒⠒"
        case Bars():
            sample = "▆"
        case Whiskers():
            sample = "│"
        case Rule():
            sample = "╌╌" if mark.x is None else "┊"
        case _:
            return None
    return (sample, mark.label, mark.colour) if mark.label else None


def _legend(plot: Plot, canvas: Canvas) -> int:
    """Writes the name of the y axis and the series along the top. Gives the rows used."""
    palette = canvas.palette
    name = shorten(f"↑ {plot.y.label}", canvas.width) if plot.y.label and not plot.bare else ""
    canvas.write(0, 0, name, palette.muted)
    row, column = 0, cell_len(name) + 2 * bool(name)
    for sample, label, colour in dict.fromkeys(filter(None, (_key(mark, palette) for mark in plot.marks))):
        label = shorten(label, canvas.width - 3)
        size = len(sample) + 1 + cell_len(label)
        if column + size > canvas.width:
            if row + 1 >= canvas.height // 3:
                break
            row, column = row + 1, 0
        canvas.write(column, row, f"{sample} {label}", palette.colour(colour))
        column += size + 2
    return row + (column > 0)


def paint_plot(plot: Plot, canvas: Canvas) -> Area | None:
    palette = canvas.palette
    x, y = Scale.of(plot.x), Scale.of(plot.y)
    top = _legend(plot, canvas)
    ruled = canvas.height - top >= 9
    height = canvas.height - top - (0 if plot.bare else 1 + ruled)
    if height < 1 or canvas.width < 10:
        return None
    most = len(plot.y.names) if 0 < len(plot.y.names) <= height else min(height // 3 + 2, 7)

    def margin(scale: Scale) -> int:
        labels = ticks(scale, most, plot.y.whole, tuple(plot.y.names))
        return (
            0 if plot.bare else min(max([2, *(cell_len(text) for _, text in labels)]) + 1, canvas.width // 3)
        )

    if plot.equal:  # a cell is twice as tall as it is wide
        stretch = (y.high - y.low) / (x.high - x.low) * (canvas.width - margin(y)) / (2 * height)
        if 1e-6 < stretch < 1e6:
            x, y = (x.widened(stretch), y) if stretch > 1 else (x, y.widened(1 / stretch))
    left = margin(y)
    area = Area(left, top, canvas.width - left, height, x, y)
    if not plot.bare:
        canvas.glyphs[top : top + height, left - 1] = "│"
        canvas.ink[top : top + height, left - 1] = palette.faint
        for share, text in ticks(y, most, plot.y.whole, tuple(plot.y.names)):
            row, text = top + height - 1 - int(cell_of(np.array(share), height)), shorten(text, left - 1)
            canvas.write(0, row, " " * (left - 1 - cell_len(text)) + text, palette.muted)
            canvas.glyphs[row, left - 1] = "┤"
        _bottom_axis(plot, canvas, area, ruled)
    Painter(canvas.part(left, top, area.width, height), x, y).paint(plot.marks)
    return area


def _bottom_axis(plot: Plot, canvas: Canvas, area: Area, ruled: bool) -> None:
    row = area.top + area.height
    if ruled:
        canvas.write(area.left - 1, row, "└" + "─" * area.width, canvas.palette.faint)
    names = tuple(plot.x.names)
    room = min(max(map(cell_len, names)), 6) + 1 if names else 6
    marks = ticks(area.x, min(area.width // room, 30 if names else 9), plot.x.whole, names)
    free = 0
    for share, text in marks:
        column = area.left + int(cell_of(np.array(share), area.width))
        text = shorten(text, max(area.width // len(marks) - 1, 1)) if names else text
        start = max(min(column - cell_len(text) // 2, canvas.width - cell_len(text)), 0)
        if start >= free:
            canvas.write(start, row + ruled, text, canvas.palette.muted)
            free = start + cell_len(text) + 1
            if ruled:
                canvas.glyphs[row, column] = "┬"
