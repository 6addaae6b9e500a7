"""Marks made of blocks and box lines: bars, spans, hills, rules and whiskers."""

import numpy as np

from lessons.kit.marks import Bars, Hill, Rule, Span, Whiskers
from tutor.render.charts.area import Area, cell_of
from tutor.render.charts.canvas import UNSPLIT
from tutor.render.palette import blend

EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"))


def level_bar(length: float) -> str:
    """A bar of so many cells, to the nearest eighth."""
    whole, eighths = divmod(round(8 * length), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def paint_rule(area: Area, rule: Rule) -> None:
    canvas, colour = area.canvas, area.canvas.palette.colour(rule.colour)
    if rule.x is not None and 0 <= (share := area.x.share(rule.x))[0] <= 1:
        column = int(cell_of(share, canvas.width)[0])
        rows = ~np.isin(canvas.glyphs[:, column], EIGHTHS[1:-1])  # it cuts no notch in a hill or a bar
        canvas.glyphs[rows, column], canvas.ink[rows, column] = "┊", colour
    if rule.y is not None and 0 <= (share := area.y.share(rule.y))[0] <= 1:
        row = canvas.height - 1 - cell_of(share, canvas.height)
        canvas.glyphs[row], canvas.ink[row] = "╌", colour


def paint_bars(area: Area, bars: Bars) -> None:
    canvas, colour = area.canvas, area.canvas.palette.colour(bars.colour)
    x, top = np.asarray(bars.x, dtype=float).ravel(), area.y.share(bars.y) * canvas.height
    left, right = (area.x.share(x + side * bars.width / 2) * canvas.width for side in (-1, 1))
    foot = float(np.clip(np.floor(area.y.share(0)[0] * canvas.height + 0.49), 0, canvas.height))
    level = np.arange(canvas.height)[::-1]
    # Separate bars look best equally wide; those of a histogram must leave no gaps.
    touching = len(x) > 1 and bars.width >= 0.99 * abs(x[1] - x[0])
    zero = np.clip(area.y.share(0)[0] * canvas.height, 0, canvas.height)
    for start, end, height in zip(left.tolist(), right.tolist(), top.tolist()):
        if (
            not (np.isfinite([start, end, height]).all() and end > 0 and start < canvas.width)
            or height == zero
        ):
            continue
        first = max(round(start), 0)
        last = round(end) if touching else first + round(end - max(start, 0))
        columns = np.s_[first : max(min(last, canvas.width), first + 1)]
        if height > zero:
            glyphs = EIGHTHS[np.round(np.clip(height - level, 0, 1) * 8).astype(int) * (level >= foot)]
        else:
            depth = np.round(np.clip(level + 1 - height, 0, 1) * 2).astype(int) * (level < foot)
            glyphs = np.array(list(" ▀█"))[depth]
        rows = glyphs != " "
        # The top of a stacked bar shows the bar behind it.
        behind = canvas.glyphs[rows, columns] == "█"
        canvas.paper[rows, columns] = np.where(behind, canvas.ink[rows, columns], canvas.paper[rows, columns])
        canvas.glyphs[rows, columns], canvas.ink[rows, columns] = glyphs[rows, None], colour
        # So that a mark drawn over the bar leaves no hole in it.
        canvas.paper[glyphs == "█", columns] = blend(canvas.palette.background, colour, 0.6)


def paint_span(area: Area, span: Span) -> None:
    canvas, ends = area.canvas, np.sort(area.x.share([span.low, span.high])) * area.canvas.width
    rows, _, _ = area.cells(area.x.value(np.array(0.5)), span.y)
    if len(rows) and not np.isnan(ends).any():
        start, end = np.clip(ends, 0, canvas.width).tolist()
        bar = "░" * (round(end) - round(start)) if span.light else level_bar(max(end - round(start), 0))
        tip = int(rows[0]), min(round(start) + len(bar), canvas.width) - 1
        if bar and bar[-1] not in "█░" and canvas.glyphs[tip] == "█":  # its tip shows the bar behind it
            canvas.paper[tip] = canvas.ink[tip]
        canvas.write(round(start), int(rows[0]), bar, canvas.palette.colour(span.colour))


def paint_hill(area: Area, hill: Hill) -> None:
    canvas, across = area.canvas, area.x.share(hill.x)
    if not len(across):
        return
    centres = (np.arange(canvas.width) + 0.5) / canvas.width
    heights = np.nan_to_num(np.interp(centres, across, area.y.share(hill.y), 0, 0)) * canvas.height
    peak = int(np.argmax(hill.y))
    if 0 <= across[peak] <= 1:  # a spike may fall between the centres of two cells
        heights[cell_of(across[peak], canvas.width)] = (
            np.nan_to_num(area.y.share(hill.y)[peak]) * canvas.height
        )
    level = np.arange(canvas.height)[::-1, None]
    eighths = np.round(np.clip(heights - level, 0, 1) * 8).astype(int)
    palette = canvas.palette
    colour = palette.colour(hill.colour)
    colour = blend(palette.background, colour, 0.45) if hill.dim and palette.shows_tints else colour
    shown = (eighths > 0) & (level + 1 > area.y.share(0)[0] * canvas.height)  # it stands on y = 0
    behind = shown & (eighths < 8) & (canvas.glyphs == "█")  # a hill's top shows the hill behind it
    canvas.paper[behind] = canvas.ink[behind]
    canvas.glyphs[shown], canvas.ink[shown], canvas.upper[shown] = EIGHTHS[eighths[shown]], colour, UNSPLIT
    canvas.tint(eighths == 8, colour, 0.7)


def paint_whiskers(area: Area, mark: Whiskers) -> None:
    canvas = area.canvas
    for across, low, high in zip(area.x.share(mark.x), area.y.share(mark.low), area.y.share(mark.high)):
        if not (0 <= across <= 1 and low <= high and low <= 1 and high >= 0):
            continue
        bottom, top = canvas.height - 1 - cell_of(np.clip([low, high], 0, 1), canvas.height)
        column = cell_of(np.array(across), canvas.width)
        canvas.glyphs[top : bottom + 1, column] = "│"
        canvas.glyphs[bottom, column] = "┴" if low >= 0 else "│"
        canvas.glyphs[top, column] = "┬" if high <= 1 else "↑"
        canvas.ink[top : bottom + 1, column] = canvas.palette.colour(mark.colour)
