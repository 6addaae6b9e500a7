"""Shares the room among a step's charts. The main one stays in view; the others take turns."""

from collections.abc import Sequence
from typing import NamedTuple

from lessons.kit.charts import Chart
from tutor.render.charts.chart import draw_chart, natural_size
from tutor.render.lines import Line, beside
from tutor.render.palette import Palette

NARROWEST, LOWEST = 28, 8


class Panels(NamedTuple):
    lines: list[Line]
    hidden: int  # charts that did not fit


def _shares(total: int, parts: int) -> list[int]:
    return [total // parts + (index < total % parts) for index in range(parts)]


def _row(charts: Sequence[Chart], width: int, height: int, palette: Palette) -> list[Line]:
    sizes = _shares(width, len(charts))
    return beside(*(draw_chart(chart, size, height, palette).lines for chart, size in zip(charts, sizes)))


def _column(charts: Sequence[Chart], width: int, height: int, palette: Palette) -> list[Line]:
    sizes = _shares(height, len(charts))
    return [
        line for chart, size in zip(charts, sizes) for line in draw_chart(chart, width, size, palette).lines
    ]


def _turned(charts: Sequence[Chart], turn: int, room: int) -> list[Chart]:
    if len(charts) <= room:
        return list(charts)
    return [charts[(turn + offset) % len(charts)] for offset in range(room)]


def arrange(
    charts: Sequence[Chart],
    width: int,
    height: int,
    palette: Palette,
    *,
    turn: int = 0,
    zoom: bool = False,
    pair: bool = False,
) -> Panels:
    """`turn` counts presses of the key that brings the next chart; with `pair`, two charts are main."""
    main, others = charts[0], list(charts[1:])
    wide, tall = natural_size(main) or (0, 0)
    too_wide = width - NARROWEST < wide <= width
    if zoom or not others or width < 2 * NARROWEST or (too_wide and height - tall < LOWEST - 1):
        return Panels(_row(_turned(charts, turn, 1), width, height, palette), len(charts) - 1)
    if pair and len(others) > 1 and height >= 20 and 2 * wide <= width:
        below = _turned(others[1:], turn, max(width // 45, 1))
        top = _row(charts[:2], width, height - height * 4 // 9, palette)
        return Panels(top + _row(below, width, height * 4 // 9, palette), len(others) - 1 - len(below))
    if pair and too_wide and len(others) > 1 and height - 2 * tall >= LOWEST - 1:
        below = _turned(others[1:], turn, max(width // 45, 1))
        top = _column(charts[:2], width, 2 * tall, palette)
        return Panels(top + _row(below, width, height - 2 * tall, palette), len(others) - 1 - len(below))
    if pair and wide and not too_wide and len(others) > 1 and height >= 2 * tall and wide < width:
        aside = _turned(others[1:], turn, max(height // 14, 1))
        lines = beside(
            _column(charts[:2], wide, height, palette), _column(aside, width - wide, height, palette)
        )
        return Panels(lines, len(others) - 1 - len(aside))
    if pair:
        others = others[1:] + others[:1]  # the overlaid curves say more than the second picture
    if too_wide:
        below = _turned(others, turn, max(width // 38, 1))
        upper = max(tall, height // 2)
        lines = _row([main], width, upper, palette) + _row(below, width, height - upper, palette)
        return Panels(lines, len(others) - len(below))
    # The count changes at heights that common windows do not straddle when the text below grows a line.
    aside = _turned(others, turn, max((height + 6) // 13, 1))
    needed = max((natural_size(chart) or (0, 0))[0] for chart in aside)
    left = max(wide if wide <= width else 0, min(width * 11 // 20, max(width - needed, width * 9 // 20)))
    lines = beside(_row([main], left, height, palette), _column(aside, width - left, height, palette))
    return Panels(lines, len(others) - len(aside))
