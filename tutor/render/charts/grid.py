"""Lays out a grid of coloured cells, as large as its room allows."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from lessons.kit.charts import Grid
from tutor.render.charts.area import Extent
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.cells import Box, CellWriter, action_size, cell_text
from tutor.render.lines import shorten
from tutor.render.palette import Palette, blend

LEVELS = 24


class Cells(NamedTuple):
    """A spot is (row, column), or (row, column, action)."""

    left: int
    top: int
    box: Box
    actions: dict[tuple[int, ...], Extent]

    def locate(self, spot: Sequence[float]) -> Extent | None:
        row, column, *action = (int(index) for index in spot)
        if found := self.actions.get((row, column, *action)):
            return found
        box = self.box
        line, left = self.top + row * box.down + box.height // 2, self.left + column * box.across
        if not action:
            return Extent(line, left + 1, max(box.width - 2, 1))
        # Where actions have no numbers, they are at the cell's four edges.
        line += (0, -(box.height // 2), (box.height - 1) // 2, 0)[action[0]]
        return Extent(line, left + (1, box.width // 2, box.width // 2, box.width - 2)[action[0]])

    def cell_at(self, column: int, row: int) -> tuple[int, int]:
        return (row - self.top) // self.box.down, (column - self.left) // self.box.across


def _margins(grid: Grid) -> tuple[int, int]:
    left = min(max(map(cell_len, grid.rows)), 14) + 1 if len(grid.rows) else 0
    return left, bool(len(grid.columns)) + bool(grid.caption)


def grid_size(grid: Grid) -> tuple[int, int]:
    """The size at which every cell shows its number and its arrows."""
    rows, columns = grid.values.shape
    left, extra = _margins(grid)
    cell = max(len(cell_text(end, grid.decimals)) for end in (grid.low, grid.high)) + 1
    return left + columns * cell, extra + rows * (1 if grid.arrows is None else 2)


@cache
def _tints(palette: Palette, strength: float) -> NDArray[np.int64]:
    """Colours from the most negative level to the most positive, in two shades."""
    bases = palette.panel, blend(palette.background, palette.panel, 0.55)
    levels = range(-LEVELS, LEVELS + 1)
    return np.array(
        [[blend(base, palette.series[n < 0], strength * abs(n) / LEVELS) for n in levels] for base in bases]
    )


def _colours(grid: Grid, palette: Palette, written_on: bool, chequered: bool = False) -> NDArray[np.int64]:
    reach = max(abs(grid.low), abs(grid.high), 1e-300)
    share = grid.values / reach
    if grid.low > 0 or grid.high < 0:
        nearest = grid.low if grid.low > 0 else grid.high
        share = (grid.values - nearest) / max(grid.high - grid.low, 1e-300)
    level = np.round(np.clip(np.nan_to_num(share), -1, 1) * LEVELS).astype(int) + LEVELS
    shade = np.indices(level.shape).sum(axis=0) % 2 * chequered
    # In 16 colours a faint tint would round to the grey of a wall.
    faint = 0.3 if palette.shows_tints else 0
    colours: NDArray[np.int64] = _tints(palette, faint if written_on else 0.95)[shade, level]
    if grid.tags is not None:
        for tag, colour, strength in (("#", "faint", 1), ("G", "good", 0.4), ("X", "bad", 0.4)):
            colours[grid.tags == tag] = blend(palette.background, palette.colour(colour), strength)
    return colours


def _box(grid: Grid, across: int, down: int) -> Box:
    """Cells stay near to square unless their text needs more, and are set apart once there is room."""
    rows, columns = grid.values.shape
    width, height = across // columns, (down + 1) // rows
    if height < 3:
        height = down // rows
    needed = max(
        [
            (grid_size(grid)[0] - _margins(grid)[0]) // columns + 2,
            *(cell_len(n) + 3 for n in grid.notes.values()),
        ]
    )
    if grid.actions is not None:
        needed = max(needed, action_size(grid) + 7)  # with room for a note beside a value
    height = min(height, max(width // 2, 1 if grid.arrows is None else 2), 9)
    width = min(width, max(needed, 3 * height))
    apart = height >= 3 and width >= 6
    return Box(width, height, width - apart, height - apart)


def paint_grid(grid: Grid, canvas: Canvas) -> Cells | None:
    palette = canvas.palette
    rows, columns = grid.values.shape
    left, extra = _margins(grid)
    across, down = canvas.width - left, canvas.height - extra
    if min(across, down, rows, columns) < 1:
        return None
    box = _box(grid, across, down)
    if box.width < 2 or box.height < 1:
        canvas.write_words(0, canvas.height - 1, grid.caption, "muted")
        _paint_picture(grid, canvas.part(0, 0, canvas.width, canvas.height - bool(grid.caption)))
        return None
    writer = CellWriter(grid, box)
    if writer.blank and not grid.routes:
        box = Box(*[min(box.across, 2 * box.down + 1), box.down] * 2)
        writer = CellWriter(grid, box)
    gap = box.down - box.height
    height = box.down * rows - gap
    left += (across - box.across * columns) // 2
    top = bool(len(grid.columns)) + (down - height) // 2
    area = canvas.part(left, top, box.across * columns, height)
    written_on = not writer.blank or grid.tags is not None
    colours = _colours(grid, palette, written_on, chequered=written_on and not gap)
    area.paper[:] = colours.repeat(box.down, axis=0).repeat(box.across, axis=1)[:height]
    if gap:
        area.paper[box.height :: box.down] = area.paper[:, box.width :: box.across] = palette.background
        if not palette.shows_tints:
            area.glyphs[box.height :: box.down], area.glyphs[:, box.width :: box.across] = "─", "│"
            area.glyphs[box.height :: box.down, box.width :: box.across], area.ink[:] = "┼", palette.faint
    actions = writer.write(area)
    _paint_names(grid, canvas, left, top, box)
    canvas.write_words(0, top + height + (top + height + 1 < canvas.height), grid.caption, "muted")
    return Cells(area.left, area.top, box, actions)


def _paint_names(grid: Grid, canvas: Canvas, left: int, top: int, box: Box) -> None:
    muted = canvas.palette.muted
    for row, name in enumerate(grid.rows):
        name = shorten(name, 14)
        canvas.write(left - 1 - cell_len(name), top + row * box.down + (box.height - 1) // 2, name, muted)
    stride = 1 if box.across > 3 else -(-(max(map(cell_len, grid.columns), default=0) + 1) // box.across)
    for column, name in list(enumerate(grid.columns))[::stride]:
        name = shorten(name, box.across * stride - 1)
        canvas.write(
            left + column * box.across + max(box.width - cell_len(name), 0) // 2, top - 1, name, muted
        )


def _paint_picture(grid: Grid, canvas: Canvas) -> None:
    """Too many cells for text: square pixels, two to a character."""
    colours = _colours(grid, canvas.palette, written_on=False)
    if grid.agent:
        colours[grid.agent] = canvas.palette.now
    rows, columns = colours.shape
    zoom = min(canvas.width / columns, 2 * canvas.height / rows)
    zoom = int(zoom) or zoom
    width, height = max(int(columns * zoom), 1), max(int(rows * zoom + 1) // 2, 1)
    pixels = colours[np.arange(2 * height) * rows // (2 * height)][:, np.arange(width) * columns // width]
    area = canvas.part((canvas.width - width) // 2, (canvas.height - height) // 2, width, height)
    area.glyphs[:], area.ink[:], area.paper[:] = "▀", pixels[::2], pixels[1::2]
