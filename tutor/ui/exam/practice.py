"""Exam practice: the way in to papers, essays, each kind of exercise, the sheets and the exam date."""

from functools import partial

from tutor.course.contents import all_lessons
from tutor.exam.essays import SELF_MARKED, all_essays
from tutor.exam.paper import Paper
from tutor.exam.plan import set_exam_date
from tutor.exam.stored_paper import StoredPaper, stored_papers
from tutor.quiz.picking import of_kind
from tutor.render.lines import Line, span
from tutor.render.markdown import markdown
from tutor.render.palette import Palette
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import Row, text_row
from tutor.ui.common.page import Key
from tutor.ui.common.typing_page import TypingPage
from tutor.ui.course.sheets import SHEETS
from tutor.ui.exam.essay import practise
from tutor.ui.exam.paper import PaperPage
from tutor.ui.exam.report import ReportPage
from tutor.ui.quiz.screen import QuizPage

SETS = [
    ("True or false", "ten statements, each with its reason", "true-false", 10),
    ("Computations", "five drills, with fresh numbers", "drill", 5),
    ("Code snippets", "find the fault, if there is one", "snippet", 5),
    ("Stories", "turn a story into a learning problem", "story", 5),
    ("Derivations", "choose each next line", "derivation", 3),
]


class PracticePage(ListPage, TypingPage):
    widest = 80

    def __init__(self, ask_for_date: bool = False) -> None:
        super().__init__()
        self._only_date = ask_for_date

    def on_mount(self) -> None:
        self._list()
        if self._only_date:
            self._ask_for_date()

    def on_screen_resume(self) -> None:
        self._list()

    def _list(self) -> None:
        tutor = self.tutor
        rows = [text_row("New mock paper", "eight exercises, 30 marks, two hours", self._new_paper)]
        for stored in sorted(stored_papers(tutor.store), key=lambda each: (each.handed_in, -each.seed)):
            name, state = f"paper {stored.seed}", "" if stored.handed_in else "not handed in"
            row = text_row(
                f"{'Report on' if stored.handed_in else 'Resume'} {name}", state, partial(self._open, stored)
            )
            rows.insert(len(rows) if stored.handed_in else 0, row)
        rows += [
            text_row(""),
            text_row("Essays", "nearly half of the marks", lambda: tutor.open(EssaysPage())),
        ]
        rows += [
            text_row(title, about, partial(self._set, title, kind, size)) for title, about, kind, size in SETS
        ]
        rows += [
            text_row(""),
            *(text_row(title, "", partial(tutor.open, sheet)) for title, sheet in SHEETS.items()),
        ]
        day = str(tutor.store.exam_date() or "set it, to get a daily plan")
        self.menu.fill([*rows, text_row(""), text_row("Exam date", day, self._ask_for_date)])

    def _open(self, stored: StoredPaper) -> None:
        self.tutor.open(ReportPage(Paper(stored)) if stored.handed_in else PaperPage(Paper(stored)))

    def _new_paper(self) -> None:
        self.tutor.open(PaperPage(Paper.following(self.tutor.store)))

    def _set(self, title: str, kind: str, size: int) -> None:
        self.tutor.open(QuizPage(title, of_kind(kind, size, self.tutor.store.items())))

    def _ask_for_date(self) -> None:
        self.menu.move(len(self.menu.rows))
        self.start_typing(placeholder="Year-month-day, or days from today; 'none' removes it")

    def submitted(self, text: str) -> None:
        if text.strip():
            set_exam_date(self.tutor.store, text)
        self._list()
        self.leave()

    def leave(self) -> None:
        if self.typing and not self._only_date:
            self.stop_typing()
        else:
            super().leave()

    def paint(self, width: int, height: int) -> list[Line]:
        return [self.title_bar("Exam practice", width)]

    def keys(self) -> list[Key]:
        return [Key("enter", "enter", self.submit, "set")] if self.typing else self.menu.keys()


class EssaysPage(ListPage):
    def on_mount(self) -> None:
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        history, drafts, rows = self.tutor.store.items(), self.tutor.store.keys("draft:"), []
        for essay in all_essays():
            points = [history.get(f"{essay.id}/{point + 1}") for point in range(len(essay.rubric))]
            marks = [point.last_score for point in points if point]
            state = f" · {sum(marks):g}/{len(points)}" if marks else ""
            if f"draft:{essay.id}" in drafts and self.tutor.store.get(f"draft:{essay.id}"):
                state += " · draft"
            lesson = all_lessons()[essay.lesson]
            label = f"{lesson.section} {lesson.title} · {essay.kind}{state}"
            rows.append(
                Row(
                    partial(self._row, label, essay.prompt), partial(practise, self.tutor, essay), height=None
                )
            )
        self.menu.fill(rows)

    @staticmethod
    def _row(label: str, prompt: str, width: int, palette: Palette) -> list[Line]:
        return [[span(label, palette.ink("accent"))], *markdown(prompt, width, palette)]

    def paint(self, width: int, height: int) -> list[Line]:
        note = [span(f" {SELF_MARKED}", self.palette.ink("muted"))]
        return [self.title_bar("Essays", width), note]

    def keys(self) -> list[Key]:
        return self.menu.keys("write")
