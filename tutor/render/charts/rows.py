"""Paints a strip for each arm or fold, on one x axis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from lessons.kit.charts import Row, Rows
from lessons.kit.marks import Axis
from tutor.render.charts.area import Area, Extent
from tutor.render.charts.canvas import BOLD, Canvas, plain_words
from tutor.render.charts.listings import visible
from tutor.render.charts.marks import paint_marks
from tutor.render.charts.plot import paint_heading, paint_x_axis, paint_y_axis, y_ticks
from tutor.render.charts.scales import Scale
from tutor.render.charts.solids import level_bar
from tutor.render.lines import shorten

BAR = 8  # cells
TALLEST = 9
MIDDLE = Scale(-1, 1, False)


class Strips(NamedTuple):
    """A spot is (row,) for a row's name, (row, x) for a place on it, or (-1, x, y) in the plot on top."""

    names: dict[int, Extent]
    areas: dict[int, Area]

    def locate(self, spot: Sequence[float]) -> Extent | None:
        row, *point = spot
        if not point:
            return self.names.get(int(row))
        area = self.areas.get(int(row))
        return area.locate([*point, (area.y.low + area.y.high) / 2][:2]) if area else None


def _notes_width(chart: Rows) -> int:
    bar = BAR + 1 if any(row.bar is not None for row in chart.rows) else 0
    notes = [cell_len(plain_words(note)) + bar for row in chart.rows for note in row.notes]
    widest = max([cell_len(chart.heading), bar, *notes])
    return widest and -(-(widest + 2) // 4) * 4  # in fours, so that the strips seldom move


def paint_rows(chart: Rows, canvas: Canvas, lit: bool = False) -> Strips:
    palette, top_plot, strips = canvas.palette, chart.top, Strips({}, {})
    right = min(_notes_width(chart), canvas.width // 3)
    left = min(
        max([6 if top_plot else 0, *(cell_len(row.name) for row in chart.rows)]) + 2, canvas.width // 4
    )
    width, x = canvas.width - left - right, Scale.of(chart.x)
    marks = [*(top_plot.marks if top_plot else ()), *(mark for row in chart.rows for mark in row.marks)]
    heading = canvas.part(0, 0, canvas.width - (0 if top_plot else right), canvas.height)
    top = paint_heading(heading, chart.title, lit, top_plot.y.label if top_plot else "", marks)
    top = max(top, bool(chart.heading))
    room = canvas.height - top - 1 - bool(chart.caption)
    if room < 1 or width < 4 or not chart.rows:
        return strips
    least = 2 if any(row.under for row in chart.rows) else 1
    if top_plot:
        height = max(room - max(min(least * len(chart.rows), room // 2), 1), 0)
        if height and left > 1:
            y, labels = y_ticks(top_plot.y, Scale.of(top_plot.y), height)
            paint_y_axis(canvas.part(0, top, left, height), labels)
            strips.areas[-1] = Area(canvas.part(left, top, width, height), x, y)
            paint_marks(strips.areas[-1], top_plot.marks)
        top, room = top + height, room - height
    canvas.write(left + width + 2, top - 1, shorten(chart.heading, max(right - 2, 0)), palette.muted)
    each = max(min(room // len(chart.rows), TALLEST), least)
    marked = [] if chart.marked is None else [chart.marked]
    shown = visible(len(chart.rows), marked, canvas.part(0, top, canvas.width, room), room // each)
    # A spare line between strips keeps what lies under one apart from the next.
    gap = int(least > 1 and (each + 1) * len(chart.rows) - 1 <= room)
    for position, index in enumerate(shown):
        strip = canvas.part(0, top + position * (each + gap), canvas.width, each)
        strips.names[index], strips.areas[index] = _paint_row(chart.rows[index], strip, x, left, width)
    bottom = top + ((each + gap) * len(shown) - gap if len(shown) == len(chart.rows) else room)
    # The axis' name goes under the notes, where it hides no tick.
    named_aside = cell_len(chart.x.label) + 4 <= right
    axis = (
        Axis("", chart.x.low, chart.x.high, whole=chart.x.whole, names=chart.x.names)
        if named_aside
        else chart.x
    )
    paint_x_axis(canvas.part(0, bottom, left + width, 1), axis, x, left)
    if named_aside and chart.x.label:
        canvas.write(left + width + 1, bottom, f"→ {chart.x.label}", palette.muted)
    canvas.write_words(0, bottom + 1, chart.caption, "muted")
    return strips


def _paint_under(row: Row, line: Canvas, x: Scale) -> None:
    """The line stops short of each mark and label, where it would read as a minus sign."""
    paint_marks(Area(line, x, MIDDLE), row.under)
    blank = np.pad(line.glyphs == " ", ((0, 0), (1, 1)), constant_values=True)
    clear = blank[:, :-2] & blank[:, 1:-1] & blank[:, 2:]
    line.glyphs[clear], line.ink[clear] = "─", line.palette.faint


def _paint_row(row: Row, strip: Canvas, x: Scale, left: int, width: int) -> tuple[Extent, Area]:
    palette, height = strip.palette, strip.height - bool(row.under)
    colour, middle = palette.colour(row.colour), height // 2
    name = shorten(row.name, left - 2)
    strip.write(1, middle, name, colour | BOLD if row.colour == "now" else colour)
    y = Scale.of(Axis("", *row.y))
    if height % 2 == 0 and row.y == (-1, 1):  # so that y = 0 is level with the name
        y = Scale(-1 + 1 / height, 1 + 1 / height, False)
    area = Area(strip.part(left, 0, width, height), x, y)
    paint_marks(area, row.marks)
    if row.under:
        _paint_under(row, strip.part(left, height, width, 1), x)
    column, first = left + width + 2, min(middle, max(strip.height - len(row.notes), 0))
    if row.bar is not None:
        bar = level_bar(BAR * min(row.bar, 1)) if row.bar > 0 else ""
        strip.write(column, first, bar, colour)
        column += len(bar) + 1
    for offset, note in enumerate(row.notes):
        strip.write_words(column, first + offset, note, row.colour)
    return Extent(strip.top + middle, strip.left + 1, cell_len(name)), area
