"""Draws any chart in a titled box."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from lessons.kit.charts import Chart, Grid, Listing, Plot, Tally
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.grid import Cells, grid_size, paint_grid
from tutor.render.charts.listings import listing_size, paint_listing, paint_tally
from tutor.render.charts.plot import Area, paint_plot
from tutor.render.lines import Line, shorten
from tutor.render.palette import Palette


class Drawn(NamedTuple):
    lines: list[Line]
    place: Area | Cells | None  # measured from inside the border


def natural_size(chart: Chart) -> tuple[int, int] | None:
    """The size, with its box, that shows all of a chart's text. Plots take whatever they are given."""
    match chart:
        case Grid():
            width, height = grid_size(chart)
        case Listing():
            width, height = listing_size(chart)
        case Tally():
            width, height = 30, len(chart.names)
        case Plot():
            return None
    return width + 2, height + 2


def draw_chart(chart: Chart, width: int, height: int, palette: Palette) -> Drawn:
    canvas = Canvas(width, height, palette)
    if width < 6 or height < 3:
        return Drawn(canvas.lines(), None)
    canvas.ink[:] = palette.faint
    canvas.glyphs[[0, -1]], canvas.glyphs[:, [0, -1]] = "─", "│"
    canvas.glyphs[[0, 0, -1, -1], [0, -1, 0, -1]] = list("╭╮╰╯")
    canvas.write(1, 0, f" {shorten(chart.title, width - 4)} ", palette.text | BOLD)
    inside = canvas.part(1, 1, width - 2, height - 2)
    place: Area | Cells | None = None
    with np.errstate(all="ignore"):
        match chart:
            case Plot():
                place = paint_plot(chart, inside)
                if chart.x.label and not chart.bare:
                    label = f" {shorten(chart.x.label, width - 8)} → "
                    canvas.write(width - 2 - cell_len(label), height - 1, label, palette.muted)
            case Grid():
                place = paint_grid(chart, inside)
            case Listing():
                paint_listing(chart, inside)
            case Tally():
                paint_tally(chart, inside)
    return Drawn(canvas.lines(), place)
