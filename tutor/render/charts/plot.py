"""Lays out a plot: its heading and legend, the axes with their ticks, and the area that the marks go in."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from lessons.kit.charts import Plot
from lessons.kit.marks import Axis, Bars, Colour, Curve, Mark, Points, Span, Whiskers
from tutor.render.charts.area import Area, cell_of
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.marks import in_legend, paint_marks
from tutor.render.charts.points import glyph_of
from tutor.render.charts.scales import Scale, on_whole_rows, ticks
from tutor.render.lines import shorten

Ticks = list[tuple[float, str]]


def _sample(mark: Points | Bars | Whiskers | Span | Curve) -> str:
    match mark:
        case Points():
            return glyph_of(mark)
        case Curve():
            return "⠂⠂" if mark.dotted else "⠒⠒"
        case Whiskers():
            return "│"
    return "░" if isinstance(mark, Span) and mark.light else "▆"


def paint_heading(
    canvas: Canvas, title: str, lit: bool, y_label: str = "", marks: Sequence[Mark] = ()
) -> int:
    """Writes the title, the name of the y axis and the legend along the top. Gives the rows used."""
    palette = canvas.palette
    title = shorten(title, canvas.width)
    canvas.write(0, 0, title, (palette.now if lit else palette.text) | BOLD)
    entries: list[tuple[str, Colour]] = [(f"↑ {y_label}", "muted")] if y_label else []
    entries += dict.fromkeys((f"{_sample(mark)} {mark.label}", mark.colour) for mark in in_legend(marks))
    row, column = 0, cell_len(title) + 2 if title else 0
    for text, colour in entries:
        text = shorten(text, canvas.width)
        if column + cell_len(text) > canvas.width:
            if row + 1 >= canvas.height // 3:
                break
            row, column = row + 1, 0
        canvas.write(column, row, text, palette.colour(colour))
        column += cell_len(text) + 2
    return row + (column > 0)


def y_ticks(axis: Axis, scale: Scale, rows: int) -> tuple[Scale, Ticks]:
    if axis.names or scale.log:
        most = len(axis.names) if 0 < len(axis.names) <= rows else min(rows // 3 + 2, 7)
        return scale, ticks(scale, most, axis.whole, tuple(axis.names))
    return on_whole_rows(scale, rows, axis.whole)


def margin_for(labels: Ticks, canvas: Canvas) -> int:
    return min(max([2, *(cell_len(text) for _, text in labels)]) + 1, canvas.width // 3)


def paint_plot(plot: Plot, canvas: Canvas, lit: bool = False) -> Area | None:
    top = paint_heading(canvas, plot.title, lit, "" if plot.bare else plot.y.label, plot.marks)
    # A line under the marks costs a row, which is worth it in a tall plot or to hold a long name.
    ruled = canvas.height - top >= (8 if cell_len(plot.x.label) > 6 or plot.x.names else 20)
    height = canvas.height - top - (0 if plot.bare else 1 + ruled)
    if height < 1 or canvas.width < 10:
        return None
    x, y = Scale.of(plot.x), Scale.of(plot.y)

    def fitted(scale: Scale) -> tuple[Scale, Ticks, int]:
        if plot.bare:
            return scale, [], 0
        scale, labels = y_ticks(plot.y, scale, height)
        return scale, labels, margin_for(labels, canvas)

    def stretch(scale: Scale, left: int) -> float:
        """How much wider x must be for equal units, a cell being twice as tall as it is wide."""
        ratio = (scale.high - scale.low) / (x.high - x.low) * (canvas.width - left) / (2 * height)
        return ratio if plot.equal and 1e-6 < ratio < 1e6 else 1

    y, labels, left = fitted(y.widened(1 / min(stretch(y, fitted(y)[2]), 1)) if plot.equal else y)
    if plot.equal:
        x = x.widened(max(stretch(y, left), 1))
    area = Area(canvas.part(left, top, canvas.width - left, height), x, y)
    if not plot.bare:
        paint_y_axis(canvas.part(0, top, left, height), labels)
        paint_x_axis(canvas.part(0, top + height, canvas.width, 1 + ruled), plot.x, x, left)
    paint_marks(area, plot.marks)
    return area


def paint_y_axis(margin: Canvas, labels: Ticks) -> None:
    room = margin.width - 1
    margin.glyphs[:, room:], margin.ink[:, room:] = "│", margin.palette.faint
    for share, text in labels:
        row, text = margin.height - 1 - int(cell_of(np.array(share), margin.height)), shorten(text, room)
        margin.write(0, row, " " * (room - cell_len(text)) + text, margin.palette.muted)
        margin.write(room, row, "┤", margin.palette.faint)


def paint_x_axis(strip: Canvas, axis: Axis, scale: Scale, left: int) -> None:
    """On two rows, a line with the axis' name and then the ticks; on one, the ticks and the name."""
    palette, width, ruled = strip.palette, strip.width - left, strip.height > 1
    names = tuple(axis.names)
    name = f" {shorten(axis.label, width - 6 if ruled else width // 2)} →" if axis.label else ""
    end = strip.width if ruled else strip.width - cell_len(name)
    if ruled:
        strip.write(left - 1, 0, "└" + "─" * width, palette.faint)
    room = min(max(map(cell_len, names)), 6) + 1 if names else 6
    marks = ticks(scale, min(width // room, 30 if names else 9), axis.whole, names)
    free = 0
    for share, text in marks:
        column = left + int(cell_of(np.array(share), width))
        text = shorten(text, max(width // len(marks) - 1, 1)) if names else text
        start = max(min(column - cell_len(text) // 2, strip.width - cell_len(text)), 0)
        if start >= free and (names or start + cell_len(text) <= end):
            strip.write(start, int(ruled), text, palette.muted)
            free = start + cell_len(text) + 1
            if ruled:
                strip.write(column, 0, "┬", palette.faint)
    if ruled or free <= end:
        strip.write(strip.width - cell_len(name), 0, name, palette.muted)
