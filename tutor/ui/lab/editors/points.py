"""Adds, moves, relabels and removes points."""

import math

import numpy as np
from textual import events

from algorithms.arrays import Matrix
from lessons.errors import InputError
from lessons.kit.charts import Plot
from lessons.kit.editing import EditPoints, write_points
from lessons.kit.marks import GLYPHS, Mark, Points, Rule
from lessons.kit.working import count, num
from tutor.playback.session import Session
from tutor.render.charts.area import Area
from tutor.ui.common.page import Key
from tutor.ui.lab.editors.base import Editor

REACH = 2.5  # columns within which a point counts as under the cursor


class PointsEditor(Editor[Matrix]):
    setting = EditPoints.setting

    def __init__(self, session: Session, problem: EditPoints) -> None:
        super().__init__(session, problem.points)
        self.problem = problem
        self.low = np.array([problem.x.low, problem.y.low])
        self.extent = np.array([problem.x.high, problem.y.high]) - self.low
        self.cursor = self.low + self.extent / 2
        self.label = 0
        self.held: int | None = None
        self._dragged = False

    @property
    def _cell(self) -> Matrix:
        """The width and height of a cell, in the data's units."""
        area = self.place
        return np.asarray(
            self.extent / ([area.canvas.width, area.canvas.height] if isinstance(area, Area) else [60, 20])
        )

    def _position(self) -> list[float]:
        """The cursor, with no more decimals than a cell can tell apart."""
        return [
            round(float(value), -math.floor(math.log10(size))) for value, size in zip(self.cursor, self._cell)
        ]

    def _under_cursor(self, reach: float = REACH) -> int | None:
        distance = np.hypot(*((self.draft[:, :2] - self.cursor) / self._cell * [1, 2]).T)
        return int(distance.argmin()) if len(distance) and distance.min() <= reach else None

    def _target(self) -> int:
        if (index := self._under_cursor()) is None:
            raise InputError("Move the cursor onto a point first; tab jumps to the next one.")
        return index

    def chart(self) -> Plot:
        points, (x, y) = self.draft, self.cursor
        marks: list[Mark] = [Rule(x=x, colour="faint"), Rule(y=y, colour="faint")]
        for label in range(max(self.problem.classes, 1)):
            mine = points[points[:, 2] == label] if self.problem.classes else points
            marks.append(
                Points(mine[:, 0], mine[:, 1], f"class {label}" if self.problem.classes else "", label)
            )
        index = self._under_cursor()
        if index is not None:
            glyph = GLYPHS[int(points[index, 2])] if self.problem.classes else "◉"
            marks.append(Points(points[index, 0], points[index, 1], "", "warning", glyph))
        else:
            marks.append(Points(x, y, "", "text", "┼"))
        return Plot(count(len(points), "point"), self.problem.x, self.problem.y, marks)

    def written(self) -> str:
        if not len(self.draft):
            raise InputError("There are no points.")
        return write_points(self.draft)

    def status(self) -> str:
        adding = f", adding class {self.label} {GLYPHS[self.label]}" if self.problem.classes else ""
        doing = (
            "Carrying a point; g puts it down."
            if self.held is not None
            else "Click adds, dragging moves, a right click removes."
        )
        return f"Cursor at {num(self._position(), 5)}{adding}. {doing}"

    def _go(self, cursor: Matrix) -> None:
        self.cursor = np.clip(cursor, self.low, self.low + self.extent)
        if self.held is not None and self.held < len(self.draft):
            moved = self.draft.copy()
            moved[self.held, :2] = self._position()
            self.change(moved)

    def move(self, across: int, down: int) -> None:
        self._go(self.cursor + self._cell * [across, -down])

    def _add(self) -> None:
        self.change(np.vstack([self.draft, [*self._position(), self.label][: self.draft.shape[1]]]))

    def _remove(self) -> None:
        self.held = None
        self.change(np.delete(self.draft, self._target(), axis=0))

    def _grab(self) -> None:
        self.held = self._target() if self.held is None else None

    def _relabel(self) -> None:
        changed, index = self.draft.copy(), self._target()
        changed[index, 2] = (changed[index, 2] + 1) % self.problem.classes
        self.change(changed)

    def _next_class(self) -> None:
        self.label = (self.label + 1) % self.problem.classes

    def _next_point(self) -> None:
        order = np.lexsort(self.draft[:, 1::-1].T).tolist()
        later = [index for index in order if tuple(self.draft[index, :2]) > tuple(self.cursor)]
        if order:
            self.held, self.cursor = None, self.draft[(later or order)[0], :2]

    def own_keys(self) -> list[Key]:
        classes = [
            Key("c", "c", self._next_class, "class", "The class of new points"),
            Key("r", "r", self._relabel, "relabel", "Change the class of this point"),
        ]
        return [
            Key("space a", "space", self._add, "add", "Add a point"),
            Key("x delete backspace", "x", self._remove, "remove", "Remove this point"),
            Key("g", "g", self._grab, "grab", "Pick this point up to move it, or put it down"),
            *(classes if self.problem.classes else []),
            Key("tab", "tab", self._next_point, help="Jump to the next point"),
            Key("X", "X", lambda: self.change(self.draft[:0]), "clear", "Remove every point"),
        ]

    def _point_at(self, event: events.MouseEvent) -> bool:
        point = self.place.point_at(event.screen_x, event.screen_y) if isinstance(self.place, Area) else None
        if point:
            self._go(np.array(point))
        return point is not None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.held, self._dragged = None, False
        if self._point_at(event):
            self.held = self._under_cursor(1.6) if event.button == 1 else None
            self.perform(
                self._remove if event.button == 3 else self._add if self.held is None else self.redraw
            )

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1 and self.held is not None:
            self._dragged = True
            self.perform(lambda: self._point_at(event))

    def on_mouse_up(self) -> None:
        if self.held is not None and not self._dragged and self.problem.classes:
            self.perform(self._relabel)
        self.held = None
        self.redraw()
