"""Paints rows of cells over time: a trajectory, or a raster of pulls."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from lessons.kit.charts import Tape
from tutor.render.charts.area import Extent
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.plot import paint_heading
from tutor.render.lines import shorten

LOOK_BACK = 200  # columns that are measured, which is more than any window shows


class Frames(NamedTuple):
    """A spot is (row, column)."""

    cells: dict[tuple[int, int], Extent]

    def locate(self, spot: Sequence[float]) -> Extent | None:
        return self.cells.get((int(spot[0]), int(spot[1])))


def tape_height(tape: Tape) -> int:
    return bool(tape.title) + 1 + len(tape.cells) + 2 * (tape.bracket is not None) + bool(tape.caption)


def paint_tape(tape: Tape, canvas: Canvas, lit: bool = False) -> Frames:
    palette, frames = canvas.palette, Frames({})
    top = paint_heading(canvas, tape.title, lit)
    length = max(map(len, tape.cells), default=0)
    now = length - 1 if tape.now is None else tape.now
    left = min(max(map(cell_len, [tape.label, *tape.names])) + 1, canvas.width // 4)
    near = (cell for row in tape.cells for cell in row[max(now - LOOK_BACK, 0) : now + LOOK_BACK])
    widest = max((cell_len(cell.text) for cell in near), default=1)
    room = canvas.width - left
    width = max(min(widest + 1, 12) if widest > 1 else 1, min(room // max(length, 1), widest + 3))
    first = max(min(now + 1 + room // width // 4, length) - room // width, 0)
    spare = canvas.height - tape_height(tape)
    tall = 1 + min(max(spare // max(len(tape.cells), 1), 0), 2)
    canvas.write(0, top, shorten(tape.label, left - 1), palette.muted)
    every = next(n for n in (1, 2, 5, 10, 20, 50) if n * width > len(str(tape.first + length)) or n == 50)
    for position, column in enumerate(range(first, min(first + room // width, length))):
        start, number = left + position * width, tape.first + column
        if number % every == 0 and start + len(str(number)) <= canvas.width:
            ink = palette.now | BOLD if column == tape.now else palette.muted
            canvas.write(start, top, str(number).center(width - (width > 1)), ink)
        for index, row in enumerate(tape.cells):
            if column >= len(row):
                continue
            cell, line = row[column], top + 1 + index * tall
            box = canvas.part(start, line, width - (width > 1), tall - (tall > 2))
            if cell.fill is not None:
                box.tint(..., palette.colour(cell.fill), cell.strength)
            text = shorten(cell.text, box.width)
            offset = (box.width - cell_len(text)) // 2
            box.write(offset, 0, text, palette.colour(cell.colour) | (BOLD if column == tape.now else 0))
            frames.cells[index, column] = Extent(box.top, box.left + offset, max(cell_len(text), 1))
    for index, name in enumerate(tape.names):
        canvas.write(0, top + 1 + index * tall, shorten(name, left - 1), palette.text)
    bottom = top + 1 + len(tape.cells) * tall - (tall > 2)
    if tape.bracket:
        begin, end, label = tape.bracket
        start = left + max(begin - first, 0) * width
        size = max(left + (end + 1 - first) * width - start - (width > 1), 1)
        canvas.write(start, bottom, "╰" + "─" * (size - 2) + "╯" if size > 1 else "↑", palette.now)
        centred = start + (size - cell_len(label)) // 2
        canvas.write(max(min(centred, canvas.width - cell_len(label)), 0), bottom + 1, label, palette.now)
        bottom += 2
    canvas.write_words(0, bottom, tape.caption, "muted")
    return frames
