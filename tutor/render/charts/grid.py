"""Paints a grid of coloured cells, with as much of each cell's text as there is room for."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from lessons.kit.charts import Grid
from lessons.kit.working import num
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.lines import shorten
from tutor.render.palette import Palette, blend

LEVELS = 24
MOST_NUMBERS = 900


class Cells(NamedTuple):
    """Where the cells went, so that a click can be turned back into one."""

    left: int
    top: int
    width: int  # of one cell
    height: int


def cell_text(value: float, decimals: int) -> str:
    if not abs(value) < 1e5:
        return "" if np.isnan(value) else num(value, 2)
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")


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
    """Colours from the most negative level to the most positive, in two shades for a chequered board."""
    bases = blend(palette.background, palette.panel, 0.55), palette.panel
    levels = range(-LEVELS, LEVELS + 1)
    return np.array(
        [[blend(base, palette.series[n < 0], strength * abs(n) / LEVELS) for n in levels] for base in bases]
    )


def _colours(grid: Grid, palette: Palette, roomy: bool) -> NDArray[np.int64]:
    reach = max(abs(grid.low), abs(grid.high), 1e-300)
    share = grid.values / reach
    if grid.low > 0 or grid.high < 0:
        nearest = grid.low if grid.low > 0 else grid.high
        share = (grid.values - nearest) / max(grid.high - grid.low, 1e-300)
    level = np.round(np.clip(np.nan_to_num(share), -1, 1) * LEVELS).astype(int) + LEVELS
    chequer = np.indices(level.shape).sum(axis=0) % 2 * roomy
    # In 16 colours a faint tint would round to the grey of a wall.
    faint = 0.36 if palette.shows_tints else 0
    colours: NDArray[np.int64] = _tints(palette, faint if roomy else 0.95)[chequer, level]
    if grid.tags is not None:
        for tag, colour, strength in (("#", "faint", 1), ("G", "good", 0.5), ("X", "bad", 0.5)):
            colours[grid.tags == tag] = blend(palette.background, palette.colour(colour), strength)
    return colours


def paint_grid(grid: Grid, canvas: Canvas) -> Cells | None:
    palette = canvas.palette
    rows, columns = grid.values.shape
    left, extra = _margins(grid)
    across, down = canvas.width - left, canvas.height - extra
    if min(across, down, rows, columns) < 1:
        return None
    canvas.write(0, canvas.height - 1, shorten(grid.caption, canvas.width), palette.muted)
    width, height = min(across // columns, 12), min(down // rows, 4)
    if width < 2 or height < 1:
        _paint_picture(grid, canvas.part(0, 0, canvas.width, canvas.height - bool(grid.caption)))
        return None
    height = min(height, max(width // 2, 1 if grid.arrows is None else 2))
    texts = None
    if grid.values.size <= MOST_NUMBERS:
        texts = _numbers(grid, width)
    if texts is None and grid.arrows is None:
        width = min(width, 2 * height + 1)
    left += (across - width * columns) // 2
    top = bool(len(grid.columns)) + (down - height * rows) // 2
    area = canvas.part(left, top, width * columns, height * rows)
    colours = _colours(grid, palette, texts is not None or grid.arrows is not None or grid.tags is not None)
    area.paper[:] = colours.repeat(height, axis=0).repeat(width, axis=1)
    _write_cells(grid, area, texts, width, height)
    for row, name in enumerate(grid.rows):
        name = shorten(name, 14)
        canvas.write(left - 1 - cell_len(name), top + row * height + (height - 1) // 2, name, palette.muted)
    stride = 1 if width > 3 else -(-(max(map(cell_len, grid.columns), default=0) + 1) // width)
    for column, name in list(enumerate(grid.columns))[::stride]:
        name = shorten(name, width * stride - 1)
        canvas.write(
            left + column * width + max(width - cell_len(name), 0) // 2, top - 1, name, palette.muted
        )
    return Cells(left, top, width, height)


def _numbers(grid: Grid, width: int) -> list[list[str]] | None:
    """Every cell's number, with fewer decimals if that makes them fit."""
    for decimals in range(grid.decimals, -1 if max(-grid.low, grid.high) >= 5 else 0, -1):
        texts = [[cell_text(value, decimals) for value in row] for row in grid.values.tolist()]
        if max(len(text) for row in texts for text in row) < width:
            return texts
    return None


def _write_cells(grid: Grid, area: Canvas, texts: list[list[str]] | None, width: int, height: int) -> None:
    rows, columns = grid.values.shape
    blank = [[""] * columns] * rows
    arrows = blank if grid.arrows is None else grid.arrows.tolist()
    tags = blank if grid.tags is None else grid.tags.tolist()
    for row in range(rows):
        lines = [[""] * columns for _ in range(height)]
        for column, (number, arrow, tag) in enumerate(zip((texts or blank)[row], arrows[row], tags[row])):
            tag = "◉" if grid.agent == (row, column) else tag.strip(". ")
            if tag == "#":
                parts = ["░" * width] * height
            elif height > 1:
                parts = [
                    text for text in (number, (tag + " " * (len(arrow) + 1 < width) + arrow).strip()) if text
                ]
            else:
                choices = (f"{number} {tag}{arrow}", tag + (arrow or f" {number}"), tag or arrow or number)
                parts = [
                    next((text.strip() for text in choices if len(text.strip()) < width), tag or arrow[:1])
                ]
            for offset, text in enumerate(parts, (height - len(parts)) // 2):
                lines[offset][column] = text
        for offset, line in enumerate(lines):
            text = "".join(shorten(part, width).center(width) for part in line)
            area.write(0, row * height + offset, text, area.palette.text)
    area.ink[area.glyphs == "░"] = area.palette.panel if area.palette.shows_tints else area.palette.muted
    marked = np.zeros((rows, columns), dtype=bool) if grid.marked is None else grid.marked.copy()
    if grid.agent:
        marked[grid.agent] = True
    area.ink[marked.repeat(height, axis=0).repeat(width, axis=1)] = area.palette.warning | BOLD
    for row, column in np.argwhere(marked).tolist():
        if (
            area.glyphs[row * height : (row + 1) * height, column * width : (column + 1) * width] == " "
        ).all():
            area.glyphs[row * height + (height - 1) // 2, column * width + width // 2] = "•"


def _paint_picture(grid: Grid, canvas: Canvas) -> None:
    """Too many cells for text: square pixels, two to a character."""
    colours = _colours(grid, canvas.palette, roomy=False)
    if grid.agent:
        colours[grid.agent] = canvas.palette.warning
    rows, columns = colours.shape
    zoom = min(canvas.width / columns, 2 * canvas.height / rows)
    zoom = int(zoom) or zoom
    width, height = max(int(columns * zoom), 1), max(int(rows * zoom + 1) // 2, 1)
    pixels = colours[np.arange(2 * height) * rows // (2 * height)][:, np.arange(width) * columns // width]
    area = canvas.part((canvas.width - width) // 2, (canvas.height - height) // 2, width, height)
    area.glyphs[:], area.ink[:], area.paper[:] = "▀", pixels[::2], pixels[1::2]
