"""Searches lessons, labs and terms as the learner types."""

from functools import partial

from tutor.course.lookup import Hit, search
from tutor.render.lines import Line
from tutor.ui.common.host import Host
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import text_row
from tutor.ui.common.page import Key
from tutor.ui.common.requests import OpenLab, OpenLesson, OpenQuiz
from tutor.ui.common.typing_page import TypingPage
from tutor.ui.course.sheets import SHEETS


class SearchPage(ListPage, TypingPage):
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
        self.menu.fill(rows or [text_row("Nothing matches.")], from_top=True)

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
        return [self.title_bar("Search", width)]

    def keys(self) -> list[Key]:
        return [Key("enter", "enter", self.submit, "open"), *self.menu.keys(ends=False)[1:]]
