"""Paints the charts that are rows of text: tables, and named horizontal bars."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from lessons.kit.charts import Listing, Tally
from lessons.kit.working import num
from tutor.render.charts.area import Extent
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.solids import level_bar
from tutor.render.lines import shorten


class Names(NamedTuple):
    """A spot is (row,)."""

    rows: dict[int, Extent]

    def locate(self, spot: Sequence[float]) -> Extent | None:
        return self.rows.get(int(spot[0]))


def visible(count: int, marked: Collection[int], canvas: Canvas, room: int) -> range:
    """The rows to show, around the first marked one. The last line counts the others."""
    if count <= room:
        return range(count)
    room = max(room - 1, 0)
    first = max(min(min(marked, default=0) - room // 2, count - room), 0)
    canvas.write(
        1, canvas.height - 1, f"… rows {first + 1}–{first + room} of {count:,}", canvas.palette.muted
    )
    return range(first, first + room)


def _column_widths(listing: Listing, shown: range) -> list[int]:
    rows = [listing.header, *(listing.rows[index] for index in shown)]
    return [
        max(cell_len(row[column]) for row in rows if column < len(row))
        for column in range(max(map(len, rows)))
    ]


def listing_size(listing: Listing) -> tuple[int, int]:
    widths = _column_widths(listing, range(min(len(listing.rows), 40)))
    return sum(widths) + len(widths), len(listing.rows) + bool(listing.header)


def paint_listing(listing: Listing, canvas: Canvas) -> Names:
    palette, top = canvas.palette, bool(listing.header)
    shown = visible(len(listing.rows), listing.marked, canvas, canvas.height - top)
    widths = _column_widths(listing, shown)
    while sum(widths) + len(widths) > canvas.width and max(widths, default=0) > 3:
        widths[widths.index(max(widths))] -= 1
    gap = " " * min(max((canvas.width - 1 - sum(widths)) // max(len(widths), 1), 1), 3)

    def joined(cells: Collection[str]) -> str:
        padded = []
        for column, (cell, width) in enumerate(zip(cells, widths)):
            text = shorten(cell, width)
            space = " " * (width - cell_len(text))
            padded.append(space + text if column and listing.align == "right" else text + space)
        return gap.join(padded)

    canvas.write(1, 0, joined(listing.header), palette.muted)
    placed = {}
    for row, index in enumerate(shown, top):
        marked = index in listing.marked
        text = ("▸" if marked else " ") + joined(listing.rows[index])
        canvas.write(0, row, text, palette.now | BOLD if marked else palette.text)
        placed[index] = Extent(canvas.top + row, canvas.left + 1, cell_len(text) - 1)
    return Names(placed)


def paint_tally(tally: Tally, canvas: Canvas) -> Names:
    palette = canvas.palette
    values = np.asarray(tally.values, dtype=float).ravel()
    shown = visible(len(values), tally.marked, canvas, canvas.height)
    names = min(max((cell_len(tally.names[index]) for index in shown), default=0), canvas.width * 2 // 5)
    room = canvas.width - names - 11
    zero = names + 2 + (room // 2 if tally.signed or (values < 0).any() else 0)
    full = max(names + 2 + room - zero, 0)
    spacing = 2 if 2 * len(shown) <= canvas.height and len(shown) == len(values) else 1
    placed = {}
    for row, index in zip(range(spacing - 1, canvas.height, spacing), shown):
        value, marked = float(values[index]), index in tally.marked
        ink = palette.now | BOLD if marked else palette.text
        canvas.write(0, row, ("▸" if marked else " ") + shorten(tally.names[index], names), ink)
        length = float(np.nan_to_num(min(abs(value) / max(tally.reach, 1e-300), 1))) * full
        colour = palette.colour(tally.colours[index] if len(tally.colours) else int(value < 0))
        canvas.write(zero, row, "│", palette.faint)
        if value < 0:
            bar = ("▐" if length % 1 >= 0.4 else "") + "█" * int(length)
            canvas.write(zero - len(bar), row, bar, colour)
        else:
            canvas.write(zero + 1, row, level_bar(length), colour)
        canvas.write(canvas.width - len(num(value)), row, num(value), ink)
        placed[index] = Extent(canvas.top + row, canvas.left + 1, names)
    return Names(placed)
