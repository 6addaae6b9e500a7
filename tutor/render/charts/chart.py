"""Paints any chart under its title."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lessons.kit.charts import Chart, Grid, Instrument, Listing, Panels, Plot, Rows, Tally, Tape
from tutor.render.charts.area import Place
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.grid import grid_size, paint_grid
from tutor.render.charts.instruments import least_height, paint_instrument
from tutor.render.charts.listings import listing_size, paint_listing, paint_tally
from tutor.render.charts.plot import paint_heading, paint_plot
from tutor.render.charts.rows import paint_rows
from tutor.render.charts.tape import paint_tape, tape_height
from tutor.render.lines import Line
from tutor.render.palette import Palette

GAP = 2  # columns between two charts


class Drawn(NamedTuple):
    lines: list[Line]
    places: list[Place | None]  # one for each panel


def natural_size(chart: Chart) -> tuple[int, int] | None:
    """The size that shows all of a chart's text. Plots take whatever they are given."""
    match chart:
        case Grid():
            width, height = grid_size(chart)
        case Listing():
            width, height = listing_size(chart)
        case Tally():
            width, height = 30, len(chart.names)
        case Tape():
            return 40, tape_height(chart)
        case Plot() | Rows() | Panels():
            return None
        case _:
            return 18, least_height(chart)
    return width + 1, height + 1


def split(total: int, shares: list[float], gap: int) -> list[tuple[int, int]]:
    """The start and the size of each part of a length."""
    edges = np.round(np.cumsum([0, *shares]) / sum(shares) * (total + gap)).astype(int).tolist()
    return [(start, max(end - start - gap, 0)) for start, end in pairwise(edges)]


def paint_chart(chart: Chart, canvas: Canvas, lit: bool = False) -> list[Place | None]:
    if isinstance(chart, Panels):
        return _paint_panels(chart, canvas)
    if canvas.width < 4 or canvas.height < 1:
        return [None]
    with np.errstate(all="ignore"):
        if isinstance(chart, Instrument):
            paint_instrument(chart, canvas)
            return [None]
        match chart:
            case Plot():
                return [paint_plot(chart, canvas, lit)]
            case Rows():
                return [paint_rows(chart, canvas, lit)]
            case Tape():
                return [paint_tape(chart, canvas, lit)]
        top = paint_heading(canvas, chart.title, lit)
        inside = canvas.part(0, top, canvas.width, canvas.height - top)
        match chart:
            case Grid():
                return [paint_grid(chart, inside)]
            case Listing():
                return [paint_listing(chart, inside)]
            case Tally():
                return [paint_tally(chart, inside)]


def _paint_panels(panels: Panels, canvas: Canvas) -> list[Place | None]:
    top = paint_heading(canvas, panels.title, False)
    shares, width, height = (
        list(panels.shares) or [1.0] * len(panels.charts),
        canvas.width,
        canvas.height - top,
    )
    if panels.down:
        gap = 1 if height >= 12 * len(shares) else 0
        parts = [canvas.part(0, top + start, width, size) for start, size in split(height, shares, gap)]
    else:
        parts = [canvas.part(start, top, size, height) for start, size in split(width, shares, GAP)]
    return [
        place
        for index, (chart, part) in enumerate(zip(panels.charts, parts))
        for place in paint_chart(chart, part, index == panels.marked)
    ]


def draw_chart(chart: Chart, width: int, height: int, palette: Palette) -> Drawn:
    canvas = Canvas(width, height, palette)
    places = paint_chart(chart, canvas)
    return Drawn(canvas.lines(), places)
