"""Searches lessons, labs and terms as the learner types."""

from functools import partial

from tutor.course.lookup import Hit, search
from tutor.render.lines import Line
from tutor.ui.common.host import Host
from tutor.ui.common.page import Key
from tutor.ui.common.requests import OpenLab, OpenLesson, OpenQuiz
from tutor.ui.common.scrolling import ClicksMenu, Menu, text_row
from tutor.ui.common.typing_page import TypingPage
from tutor.ui.course.sheets import SHEETS


class SearchPage(ClicksMenu, TypingPage):
    def __init__(self) -> None:
        super().__init__()
        self.menu = Menu()

    def on_mount(self) -> None:
        self.start_typing(placeholder="A lesson, a lab or a term")
        self.typed("")
        self.call_after_refresh(search, "")  # builds the index before the first letter is typed

    def as_typed(self, text: str) -> str:
        return super().as_typed(" ".join(text.split()))

    def typed(self, text: str) -> None:
        rows = [
            text_row(title, "", partial(self.tutor.back, partial(self.tutor.open, sheet)))
            for title, sheet in SHEETS.items()
            if text.strip().lower() in title.lower() and len(text.strip()) not in (1, 2, 3)
        ]
        for hit in search(text) if text.strip() else []:
            place = f"{hit.kind} · {hit.lesson.section} {hit.lesson.title}"
            rows.append(
                text_row(hit.title, place, partial(self.tutor.back, partial(self._go, self.tutor, hit)))
            )
        self.menu = Menu(rows or [text_row("Nothing matches.")])

    @staticmethod
    def _go(tutor: Host, hit: Hit) -> None:
        if hit.kind == "lab":
            tutor.open(OpenLab(hit.name))
        elif hit.kind == "drill":
            tutor.open(OpenQuiz(hit.name))
        else:
            tutor.open(OpenLesson(hit.lesson, hit.page))

    def submitted(self, text: str) -> None:
        self.menu.choose()

    def paint(self, width: int, height: int) -> list[Line]:
        return [
            self.title_bar("Search", width),
            [],
            *self.menu.lines(min(width, 100), height - 2, self.palette),
        ]

    def keys(self) -> list[Key]:
        return [Key("enter", "enter", self.submit, "open"), *self.menu.keys(ends=False)[1:]]

    def scrolled(self, rows: int) -> None:
        self.menu.move(rows // 2)
