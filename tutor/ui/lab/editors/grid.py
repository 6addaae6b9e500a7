"""Places walls, goals, pits and the start in a grid world."""

from functools import partial

import numpy as np

from lessons.kit.charts import Grid
from lessons.kit.editing import EditGrid
from tutor.playback.session import Session
from tutor.render.charts.grid import Cells
from tutor.ui.common.page import Key
from tutor.ui.lab.editors.base import Editor

KINDS = {".": "floor", "#": "wall", "G": "goal", "X": "pit", "S": "start"}


class GridEditor(Editor[list[str]]):
    setting = EditGrid.setting

    def __init__(self, session: Session, problem: EditGrid) -> None:
        super().__init__(session, list(problem.rows))
        self._row = self._column = 0

    @property
    def cursor(self) -> tuple[int, int]:
        return min(self._row, len(self.draft) - 1), min(self._column, len(self.draft[0]) - 1)

    def chart(self) -> Grid:
        tags = np.array([list(row) for row in self.draft])
        marked = np.zeros(tags.shape, dtype=bool)
        marked[self.cursor] = True
        brackets = np.where(marked, "◂", "")
        title = f"{tags.shape[0]} rows × {tags.shape[1]} columns"
        return Grid(title, np.full(tags.shape, np.nan), 0, 1, 0, brackets, tags, marked)

    def written(self) -> str:
        return "/".join(self.draft)

    def status(self) -> str:
        row, column = self.cursor
        return (
            f"Row {row}, column {column}: {KINDS[self.draft[row][column]]}. Space or a click changes a cell; "
            "[ ] remove and add a column, { } a row."
        )

    def move(self, across: int, down: int) -> None:
        row, column = self.cursor
        self._row, self._column = max(row + down, 0), max(column + across, 0)

    def _put(self, kind: str) -> None:
        row, column = self.cursor
        rows = [line.replace("S", ".") for line in self.draft] if kind == "S" else list(self.draft)
        kind = "." if self.draft[row][column] == kind else kind
        rows[row] = rows[row][:column] + kind + rows[row][column + 1 :]
        self.change(rows)

    def _cycle(self) -> None:
        row, column = self.cursor
        self._put({".": "#", "#": "G", "G": "X"}.get(self.draft[row][column], "."))

    def _resize(self, rows: int, columns: int) -> None:
        height, width = max(len(self.draft) + rows, 1), max(len(self.draft[0]) + columns, 1)
        self.change([line.ljust(width, ".")[:width] for line in [*self.draft, ""][:height]])

    def own_keys(self) -> list[Key]:
        return [
            Key("w #", "w", partial(self._put, "#"), "wall"),
            Key("g", "g", partial(self._put, "G"), "goal"),
            Key("x p", "x", partial(self._put, "X"), "pit"),
            Key("s", "s", partial(self._put, "S"), "start"),
            Key("f . delete backspace", "f", partial(self._put, "."), "floor"),
            Key("space", "space", self._cycle, help="Floor, wall, goal and pit in turn"),
            Key("]", "[ ]", partial(self._resize, 0, 1), help="Remove or add a column"),
            Key("[", "", partial(self._resize, 0, -1)),
            Key("}", "{ }", partial(self._resize, 1, 0), help="Remove or add a row"),
            Key("{", "", partial(self._resize, -1, 0)),
        ]

    def clicked(self, x: int, y: int, button: int) -> None:
        if isinstance(cells := self.place, Cells):
            row, column = cells.cell_at(x, y)
            if 0 <= row < len(self.draft) and 0 <= column < len(self.draft[0]):
                self._row, self._column = row, column
                self._cycle()
