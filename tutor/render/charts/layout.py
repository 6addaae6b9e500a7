"""Shares the room among a step's charts. The picture comes first, its gauges beside it, and then the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from lessons.kit.charts import Chart, Gauge, Instrument, Panels
from tutor.render.charts.area import Place
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.chart import GAP, natural_size, paint_chart
from tutor.render.charts.instruments import CHART_SIZE, least_height
from tutor.render.lines import Line
from tutor.render.palette import Palette

GAUGES, CHARTS = 18, 30  # the width of the side column, as sparklines and as charts
ROOM_FOR_CHARTS = 112
NARROWEST, LOWEST = 28, 7


class Arranged(NamedTuple):
    places: list[Place | None]  # of the panels of the picture
    hidden: int  # charts that did not fit


def arrange(charts: Sequence[Chart], canvas: Canvas, turn: int = 0, zoom: bool = False) -> Arranged:
    """`turn` counts presses of the key that brings in the next chart."""
    picture, *others = charts
    instruments = [chart for chart in others if isinstance(chart, Instrument)]
    extras: list[Chart] = [chart for chart in others if not isinstance(chart, Instrument)]
    if zoom or not others or canvas.width < 2 * NARROWEST:
        return Arranged(paint_chart(charts[turn % len(charts)], canvas), len(others))
    if not instruments:
        return _with_charts(picture, extras, canvas, turn)
    wide = canvas.width >= ROOM_FOR_CHARTS
    left_out = [] if wide else [each for each in instruments if isinstance(each, Gauge) and each.optional]
    instruments, extras = [each for each in instruments if each not in left_out], [*extras, *left_out]
    if turn := turn % (len(extras) + 1):
        return Arranged(_with_charts(picture, [extras[turn - 1]], canvas, 0).places, len(extras))
    if instruments:
        side = max(CHARTS, canvas.width // 5) if wide else GAUGES
        _paint_column(instruments, canvas.part(canvas.width - side, 0, side, canvas.height))
        canvas = canvas.part(0, 0, canvas.width - side - GAP, canvas.height)
    return Arranged(paint_chart(picture, canvas), len(extras))


def _paint_column(instruments: Sequence[Instrument], canvas: Canvas) -> None:
    """Each gets the least that it needs. The rows left over go to the curves, from the top down."""
    heights = [least_height(each) for each in instruments]
    gap = 1 if sum(heights) + len(heights) - 1 <= canvas.height else 0
    spare = canvas.height - sum(heights) - gap * (len(heights) - 1)
    curved = [index for index, each in enumerate(instruments) if isinstance(each, Gauge) and each.curves]
    for done, index in enumerate(curved):
        fair = min(heights[index] + spare // (len(curved) - done), 14)
        as_chart = canvas.width >= CHART_SIZE[0] and heights[index] + spare >= CHART_SIZE[1]
        height = max(fair, CHART_SIZE[1]) if as_chart else heights[index] + (spare > 0)
        spare, heights[index] = spare - (height - heights[index]), height
    top = 0
    for instrument, height in zip(instruments, heights):
        paint_chart(instrument, canvas.part(0, top, canvas.width, height))
        top += height + gap


def _turned(charts: Sequence[Chart], turn: int, room: int) -> list[Chart]:
    if len(charts) <= room:
        return list(charts)
    return [charts[(turn + offset) % len(charts)] for offset in range(room)]


def _with_charts(picture: Chart, others: Sequence[Chart], canvas: Canvas, turn: int) -> Arranged:
    """Other charts go beside the picture, or under one that needs the whole width."""
    width, height = canvas.width, canvas.height
    wide, tall = natural_size(picture) or (0, 0)
    if width - NARROWEST < wide <= width:
        if height - tall < LOWEST:
            return Arranged(paint_chart(_turned([picture, *others], turn, 1)[0], canvas), len(others))
        shown, upper = _turned(others, turn, max(width // 38, 1)), max(tall, height * 3 // 5)
        upper = min(upper, height - LOWEST)
        paint_chart(Panels(shown), canvas.part(0, upper, width, height - upper))
        return Arranged(paint_chart(picture, canvas.part(0, 0, width, upper)), len(others) - len(shown))
    # The count changes at heights that common windows do not straddle when the text below grows a line.
    shown = _turned(others, turn, max((height + 6) // 13, 1))
    needed = max((natural_size(chart) or (0, 0))[0] for chart in shown) + GAP
    left = max(wide if wide <= width else 0, min(width * 3 // 5, max(width - needed, width * 9 // 20)))
    paint_chart(Panels(shown, down=True), canvas.part(left + GAP, 0, width - left - GAP, height))
    return Arranged(paint_chart(picture, canvas.part(0, 0, left, height)), len(others) - len(shown))


def draw_charts(charts: Sequence[Chart], width: int, height: int, palette: Palette) -> list[Line]:
    canvas = Canvas(width, height, palette)
    arrange(charts, canvas)
    return canvas.lines()
