"""Writes in the cells of a grid: a value for each action where they fit, or else one value and arrows."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from algorithms.arrays import Mask
from lessons.kit.charts import Grid
from lessons.kit.working import num
from tutor.render.charts.area import Extent
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.routes import draw_route
from tutor.render.charts.strokes import BRAILLE, along, packed
from tutor.render.lines import shorten

MOST_NUMBERS = 900
PARTS = {"number": "◉−.0123456789e", "arrows": "◉←↑↓→"}
ACTION_FORMS = ("←{}", "↑{}", "↓{}", "{}→")
ROOMY_FORMS = ("← {}", "↑{}", "↓{}", "{} →")  # a level arrow runs into a minus sign that touches it


class Box(NamedTuple):
    across: int  # from one cell to the next
    down: int
    width: int  # of the cell itself
    height: int


def cell_text(value: float, decimals: int) -> str:
    if not abs(value) < 1e5:
        return "" if np.isnan(value) else num(value, 2)
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")


def action_size(grid: Grid) -> int:
    """The width of a cell that holds a value for ← and one for → side by side."""
    if grid.actions is None or not np.isfinite(grid.actions).any():
        return 0
    ends = np.nanmin(grid.actions), np.nanmax(grid.actions), -1.0
    return 2 * max(len(cell_text(float(end), grid.decimals)) for end in ends) + 2


def _note_places(value: Extent, action: int, note: str) -> list[Extent]:
    """Beside the value of ↑ or ↓; under or over that of ← or →, flush with the cell's edge."""
    row, left, width = value
    size = cell_len(note)
    if action in (1, 2):
        return [Extent(row, left + width + 1, size), Extent(row, left - size - 1, size)]
    flush = left if action == 0 else left + width - size
    return [Extent(row + 1, flush, size), Extent(row - 1, flush, size)]


class CellWriter:
    def __init__(self, grid: Grid, box: Box) -> None:
        self.grid, self.box = grid, box
        # One wide value may touch its neighbour: that is better than losing all four.
        self.each_action = box.height >= 3 and 0 < action_size(grid) <= box.width + 2 and box.width >= 10
        self.numbers = None if self.each_action or grid.values.size > MOST_NUMBERS else self._numbers()
        self.blank = not self.each_action and self.numbers is None and grid.arrows is None

    def _numbers(self) -> list[list[str]] | None:
        """Every cell's number, with fewer decimals if that makes them fit."""
        grid = self.grid
        for decimals in range(
            grid.decimals, -1 if max(-grid.low, grid.high) >= 5 else min(grid.decimals - 1, 0), -1
        ):
            texts = [[cell_text(value, decimals) for value in row] for row in grid.values.tolist()]
            if max(len(text) for row in texts for text in row) < self.box.across:
                return texts
        return None

    def write(self, area: Canvas) -> dict[tuple[int, ...], Extent]:
        """Gives the places of the actions' values."""
        grid, box, palette = self.grid, self.box, area.palette
        rows, columns = grid.values.shape
        nothing = [[""] * columns] * rows
        arrows = nothing if grid.arrows is None or self.each_action else grid.arrows.tolist()
        tags = nothing if grid.tags is None else grid.tags.tolist()
        for row in range(rows):
            lines = [[""] * columns for _ in range(box.height)]
            for column, texts in enumerate(zip((self.numbers or nothing)[row], arrows[row], tags[row])):
                parts = self._parts((row, column), *texts)
                first = (
                    box.height // 2 if len(parts) == 1 and box.height > 2 else (box.height - len(parts)) // 2
                )
                for offset, text in enumerate(parts, first):
                    lines[offset][column] = text
            for offset, line in enumerate(lines):
                text = "".join(shorten(part, box.width).center(box.width).ljust(box.across) for part in line)
                edges = area.glyphs[row * box.down + offset, box.width :: box.across].copy()
                area.write(0, row * box.down + offset, text, palette.text)
                if box.width < box.across:
                    area.glyphs[row * box.down + offset, box.width :: box.across] = edges
                    area.ink[row * box.down + offset, box.width :: box.across] = palette.faint
        area.ink[area.glyphs == "░"] = palette.panel if palette.shows_tints else palette.muted
        self._light_cells(area)
        placed = self._write_actions(area) if self.each_action else {}
        self._draw_trail(area)
        self._draw_routes(area)
        self._write_action_notes(area, placed)
        return placed

    def _parts(self, cell: tuple[int, int], number: str, arrow: str, tag: str) -> list[str]:
        """A cell's text, a line each."""
        box, note = self.box, self.grid.notes.get(cell, "")
        if tag == "#":
            return ["░" * box.width] * box.height
        tag = "◉" if self.grid.agent == cell else tag.strip(". ")
        fits = note and cell_len(note) <= box.width
        if self.each_action:
            crowded = (
                box.height < 4
                and self.grid.actions is not None
                and np.isfinite(self.grid.actions[cell]).any()
            )
            return [tag if tag == "◉" or not fits or crowded else note]
        if box.height > 1:
            tag = "" if fits and tag != "◉" and box.height >= 2 + bool(number and arrow) else tag
            second = (f"{tag} {arrow}" if len(arrow) + 1 < box.width else tag + arrow).strip()
            return [text for text in (number, second, note if fits else "") if text][: box.height]
        choices = (f"{number} {tag}{arrow}", tag + (arrow or f" {number}"), tag or arrow or number)
        return [next((text.strip() for text in choices if len(text.strip()) < box.width), tag or arrow[:1])]

    def _part(self, area: Canvas, row: int, column: int) -> Canvas:
        return area.part(column * self.box.across, row * self.box.down, self.box.width, self.box.height)

    def _lit_glyphs(self, cell: Canvas, place: tuple[int, int]) -> Mask:
        """The whole cell, or only the part that the grid asks for, which leaves out the cell's note."""
        grid, note = self.grid, self.grid.notes.get(place)
        if grid.lit_part == "all" or place in grid.lit:
            return np.ones(cell.glyphs.shape, dtype=bool)
        lit = np.isin(cell.glyphs, list(PARTS[grid.lit_part]))
        lit[[bool(note and note in "".join(line)) for line in cell.glyphs.tolist()]] = False
        return lit

    def _light_cells(self, area: Canvas) -> None:
        grid = self.grid
        marked = [] if grid.marked is None else [tuple(cell) for cell in np.argwhere(grid.marked).tolist()]
        lit = dict.fromkeys([*marked, *filter(None, [grid.agent])], "now") | {
            spot[:2]: colour
            for spot, colour in reversed(list(grid.lit.items()))
            if len(spot) == 2 or not self.each_action
        }
        for (row, column), colour in lit.items():
            cell = self._part(area, row, column)
            cell.ink[self._lit_glyphs(cell, (row, column))] = area.palette.colour(colour) | BOLD
            if (cell.glyphs == " ").all():
                cell.write(
                    (cell.width - 1) // 2, (cell.height - 1) // 2, "•", area.palette.colour(colour) | BOLD
                )

    def _write_actions(self, area: Canvas) -> dict[tuple[int, ...], Extent]:
        """The best actions of a cell are bright and the others dim, unless all of them tie."""
        grid, box, palette, placed = self.grid, self.box, area.palette, dict[tuple[int, ...], Extent]()
        assert grid.actions is not None
        forms = ROOMY_FORMS if box.width >= action_size(grid) + 4 else ACTION_FORMS
        side = (box.height - 1) // 2 - (box.height >= 5)
        for row, column in np.argwhere(np.isfinite(grid.actions).any(axis=2)).tolist():
            values, cell = grid.actions[row, column], self._part(area, row, column)
            best = values >= np.nanmax(values) - 1e-9
            best &= not best[np.isfinite(values)].all()
            for action in np.flatnonzero(np.isfinite(values)).tolist():
                text = forms[action].format(cell_text(values[action], grid.decimals))
                middle = (box.width - len(text)) // 2
                left, line = (
                    (0, side),
                    (middle, 0),
                    (middle, box.height - 1),
                    (box.width - len(text), side),
                )[action]
                colour = grid.lit.get((row, column, action))
                ink = palette.text if best[action] else palette.muted
                cell.write(left, line, text, ink if colour is None else palette.colour(colour) | BOLD)
                if colour is not None:
                    cell.tint(np.s_[line, max(left, 0) : left + len(text)], palette.colour(colour), 0.22)
                placed[row, column, action] = Extent(cell.top + line, cell.left + left, len(text))
        return placed

    def _write_action_notes(self, area: Canvas, placed: dict[tuple[int, ...], Extent]) -> None:
        """Each note takes the first of its places where it hides no text."""
        for spot, note in self.grid.action_notes.items():
            for row, left, width in _note_places(placed[spot], spot[2], note) if spot in placed else ():
                row, left = row - area.top, left - area.left
                under = area.glyphs[row, max(left, 0) : left + width]
                if len(under) == width and all(glyph in " ─│━" for glyph in under):
                    near = area.glyphs[row, max(left - 1, 0) : left + width + 1]
                    near[near == "━"] = " "  # a route stops short of the words
                    area.write(left, row, note, area.palette.colour(self.grid.lit.get(spot, "text")))
                    break

    def _draw_routes(self, area: Canvas) -> None:
        box = self.box
        if box.height < 4 and np.isfinite(self.grid.values).any():
            return  # on the line of the values, a route would read as their minus signs
        for route in self.grid.routes:
            line, column = box.height // 2 if box.height > 2 else 0, (box.width - 1) // 2
            if route.dashed:
                line, column = (line - 1) % box.height, max(column - 2, 0)
            draw_route(route, [(r * box.down + line, c * box.across + column) for r, c in route.cells], area)

    def _draw_trail(self, area: Canvas) -> None:
        """Dots between the cells walked through, wherever they hide no text. The latest move is lit."""
        box, trail = self.box, np.array(self.grid.trail[-200:]).reshape(-1, 2)
        x = 2 * (trail[:, 1] * box.across + box.width // 2) + 0.5
        y = 4 * (area.height - trail[:, 0] * box.down - box.height // 2) - 1.5
        moves = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
        near = np.abs(np.diff(trail, axis=0)).sum(axis=1) <= 3  # not the jump back to the start
        free = np.isin(area.glyphs, list(" ─│")) if len(moves) else False
        for ends, gap, ink in (
            (moves[near], 2, area.palette.ghost),
            (moves[-1:][near[-1:]], 1, area.palette.now),
        ):
            if len(ends):
                bits = packed(*along(ends, gap, area), area)
                shown = (bits > 0) & free
                area.glyphs[shown], area.ink[shown] = BRAILLE[bits[shown]], ink
