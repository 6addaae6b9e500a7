"""Searches lessons, labs and terms as the learner types."""

from functools import partial
from typing import TYPE_CHECKING

from tutor.course.lookup import Hit, formula_sheet, glossary, search
from tutor.render.lines import Line
from tutor.render.question import markdown
from tutor.ui.page import Key
from tutor.ui.scrolling import ClicksMenu, Menu, text_row
from tutor.ui.simple import TextPage
from tutor.ui.typing_page import TypingPage

if TYPE_CHECKING:
    from tutor.ui.app import Tutor

SHEETS = {"Formula sheet": formula_sheet, "Glossary of symbols": glossary}


def open_sheet(tutor: "Tutor", title: str) -> None:
    tutor.open(TextPage(title, partial(markdown, SHEETS[title]())))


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
            text_row(title, "", partial(self.tutor.back, partial(open_sheet, self.tutor, title)))
            for title in SHEETS
            if text.strip().lower() in title.lower() and len(text.strip()) not in (1, 2, 3)
        ]
        for hit in search(text) if text.strip() else []:
            place = f"{hit.kind} · {hit.lesson.section} {hit.lesson.title}"
            rows.append(
                text_row(hit.title, place, partial(self.tutor.back, partial(self._go, self.tutor, hit)))
            )
        self.menu = Menu(rows or [text_row("Nothing matches.")])

    @staticmethod
    def _go(tutor: "Tutor", hit: Hit) -> None:
        if hit.kind == "lab":
            tutor.open_lab(hit.name)
        elif hit.kind == "drill":
            tutor.open_quiz(hit.name)
        else:
            tutor.open_lesson(hit.lesson, hit.page)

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


def show(tutor: "Tutor") -> None:
    tutor.open(SearchPage())
