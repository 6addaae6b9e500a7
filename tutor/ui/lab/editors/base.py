"""What the editors share: a draft with undo, which becomes a setting of the lab."""

from functools import partial
from typing import Generic, TypeVar

from lessons.errors import InputError
from lessons.kit.charts import Chart
from tutor.playback.drawn_problems import keep_drawn
from tutor.playback.session import Session
from tutor.render.charts.area import Place
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.chart import paint_chart
from tutor.render.lines import Line, shorten
from tutor.ui.common.page import Key, Page
from tutor.ui.common.requests import OpenEditor

T = TypeVar("T")


class Editor(Page, Generic[T]):
    leaving = ""
    setting = ""

    def __init__(self, session: Session, problem: T) -> None:
        super().__init__()
        self.session, self._drafts = session, [problem]
        self.place: Place | None = None
        self._refused: T | None = None

    @property
    def draft(self) -> T:
        return self._drafts[-1]

    def change(self, draft: T) -> None:
        self._drafts.append(draft)

    def chart(self) -> Chart:
        raise NotImplementedError

    def written(self) -> str:
        raise NotImplementedError

    def status(self) -> str:
        raise NotImplementedError

    def move(self, across: int, down: int) -> None:
        raise NotImplementedError

    def own_keys(self) -> list[Key]:
        raise NotImplementedError

    def paint(self, width: int, height: int) -> list[Line]:
        canvas = Canvas(width, height - 2, self.palette)  # its first row is the title bar's
        [self.place] = paint_chart(self.chart(), canvas.part(1, 1, width - 2, height - 3))
        lines = canvas.lines()[1:]
        status = self.note(self.status(), width)
        title = self.title_bar(f"Modify the problem · {self.session.recipe.lab.title}", width)
        return [title, *lines, *status]

    def _undo(self) -> None:
        """Past the changes made here, it goes on to those made before the editor was opened."""
        if len(self._drafts) > 1:
            self._drafts.pop()
        else:
            self.session.undo()
            self.tutor.back(partial(self.tutor.open, OpenEditor(self.session)))

    def _apply(self) -> None:
        if len(self._drafts) == 1:
            self.tutor.back()
            return
        recipe = self.session.recipe.with_file(None)
        try:
            self.session.restart(recipe.set({self.setting: self.written()}))
        except InputError as error:
            self._refused = self.draft
            raise InputError(f"{error} Change it, or press esc to discard it.") from error
        keep_drawn(self.tutor.store, self.session.recipe)
        self.tutor.back()
        if isinstance(self.app.screen, Page):
            self.app.screen.say(f"{shorten(self.session.recipe.command(), 130)}  (y copies it)", "maths")

    def leave(self) -> None:
        if self._refused is self.draft:
            self.tutor.back()
        else:
            self._apply()

    def keys(self) -> list[Key]:
        return [
            Key("enter", "enter", self._apply, "run", "Restart the lab on this problem"),
            *self.own_keys(),
            Key("u", "u", self._undo, "undo"),
            Key("right", "←↑↓→", partial(self.move, 1, 0), help="Move the cursor"),
            Key("left", "", partial(self.move, -1, 0)),
            Key("up", "", partial(self.move, 0, -1)),
            Key("down", "", partial(self.move, 0, 1)),
        ]
