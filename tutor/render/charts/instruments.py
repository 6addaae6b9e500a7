"""Paints what stands beside the picture: gauges with their sparklines, split bars and notes."""

import numpy as np
from rich.cells import cell_len

from algorithms.arrays import Array
from lessons.kit.charts import Gauge, Instrument, Notes, Plot, Shares
from lessons.kit.marks import Axis, Points
from lessons.kit.working import num
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.plot import paint_plot
from tutor.render.charts.solids import EIGHTHS
from tutor.render.lines import shorten

CHART_SIZE = 26, 7  # the least width and height at which a gauge is drawn as a chart
FILLS = "█▓▒░"  # so that the parts of a bar differ without colour


def reading(gauge: Gauge) -> str:
    if gauge.value is None or isinstance(gauge.value, str):
        return gauge.value or "–"
    changed = gauge.before is not None and num(gauge.before) != num(gauge.value)
    return (
        f"{num(gauge.before)} → {num(gauge.value)}"
        if changed and gauge.before is not None
        else num(gauge.value)
    )


def least_height(instrument: Instrument) -> int:
    match instrument:
        case Gauge():
            return 1 + len(reading(instrument).split("\n")) + len(instrument.curves)
        case Shares():
            return 2 + len(instrument.parts)
        case Notes():
            return bool(instrument.title) + len(instrument.lines)


def paint_instrument(instrument: Instrument, canvas: Canvas) -> None:
    palette = canvas.palette
    if (
        isinstance(instrument, Gauge)
        and instrument.curves
        and canvas.width >= CHART_SIZE[0]
        and canvas.height >= CHART_SIZE[1]
    ):
        paint_plot(as_plot(instrument), canvas)
        return
    canvas.write(0, 0, shorten(instrument.title, canvas.width), palette.muted)
    match instrument:
        case Gauge():
            lines = reading(instrument).split("\n")
            for row, line in enumerate(lines, 1):
                canvas.write(0, row, shorten(line, canvas.width), palette.text | BOLD)
            _paint_sparklines(instrument, canvas.part(0, 1 + len(lines), canvas.width, canvas.height))
        case Shares():
            _paint_shares(instrument, canvas)
        case Notes():
            for row, words in enumerate(instrument.lines, bool(instrument.title)):
                canvas.write_words(0, row, words)


def _values(gauge: Gauge) -> Array:
    values = np.concatenate([np.ravel(curve.y).astype(float) for curve in gauge.curves])
    return np.asarray(values[np.isfinite(values) & ((values > 0) | (not gauge.log))])


def as_plot(gauge: Gauge) -> Plot:
    values = _values(gauge)
    if gauge.log:
        y = Axis("", values.min(initial=1) / 1.5, values.max(initial=1e-9) * 1.5, log=True)
    else:
        y = Axis.around("", values, 0, margin=0)
    reached = int(max(np.max(np.ravel(curve.x), initial=0) for curve in gauge.curves))
    x = Axis(gauge.counts, 0, next(n for n in (10, 20, 50, 100, max(reached, 1)) if n >= reached), whole=True)
    curves = [curve for curve in gauge.curves if np.size(curve.y)]
    ends = [Points(np.ravel(curve.x)[-1], np.ravel(curve.y)[-1], colour="now", glyph="●") for curve in curves]
    title = gauge.title if "\n" in reading(gauge) else f"{gauge.title}  {reading(gauge)}"
    return Plot(title, x, y, [*curves, *ends])


def _paint_sparklines(gauge: Gauge, canvas: Canvas) -> None:
    """A column a value, from the left; once they outnumber the columns, a column is their mean."""
    if not (gauge.curves and canvas.width and canvas.height >= len(gauge.curves)):
        return
    squeeze = np.log if gauge.log else np.asarray
    every = squeeze(_values(gauge))
    floor = every.min(initial=np.inf) if gauge.log or every.max(initial=0) <= 0 else every.min(initial=0)
    extent = every.max(initial=-np.inf) - floor
    height = min(canvas.height // len(gauge.curves), 2)
    for index, curve in enumerate(gauge.curves):
        strip = canvas.part(0, index * height, canvas.width, height)
        strip.write(0, height - 1, "·" * strip.width, canvas.palette.faint)
        values = squeeze(np.ravel(curve.y).astype(float))
        if len(values) > strip.width:
            starts = np.arange(strip.width) * len(values) // strip.width
            values = np.add.reduceat(values, starts) / np.diff(starts, append=len(values))
        shares = np.clip(np.nan_to_num((values - floor) / extent), 0, 1)
        eighths = np.clip(1 + np.round(shares * (8 * height - 1)) - 8 * np.arange(height)[::-1, None], 0, 8)
        strip.glyphs[:, : len(values)] = EIGHTHS[eighths.astype(int)]
        strip.ink[:, : len(values)] = canvas.palette.colour("muted" if curve.dotted else curve.colour)


def _paint_shares(shares: Shares, canvas: Canvas) -> None:
    palette, sizes = canvas.palette, np.nan_to_num(np.abs([size for _, size, _ in shares.parts]), posinf=0)
    ends = np.round(np.nan_to_num(sizes.cumsum() / max(shares.reach, sizes.sum(), 1e-300)) * canvas.width)
    canvas.write(0, 1, "·" * canvas.width, palette.faint)
    for index, (start, end, (name, size, colour)) in enumerate(zip([0, *ends], ends, shares.parts)):
        fill = FILLS[index % len(FILLS) if palette.depth == "none" else 0]
        canvas.write(int(start), 1, fill * int(end - start), palette.colour(colour))
        value = num(size)
        canvas.write(
            0, 2 + index, shorten(f"{fill} {name}", canvas.width - len(value) - 1), palette.colour(colour)
        )
        canvas.write(canvas.width - cell_len(value), 2 + index, value, palette.text)
