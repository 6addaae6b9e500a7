"""A paper's marks, by exercise and by chapter, with the way to what lies behind each loss."""

from functools import partial

from lessons.questions import Question
from tutor.course.contents import all_lessons
from tutor.course.written import Essay
from tutor.exam.paper import Paper
from tutor.exam.stored_paper import Marked
from tutor.render.lines import Line, meter, span, spread
from tutor.render.palette import Palette
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import Row, text_row
from tutor.ui.common.page import Key
from tutor.ui.common.requests import ChooseLab, OpenLab, OpenLesson, OpenQuiz
from tutor.ui.common.text_page import NoticePage
from tutor.ui.exam.essay import RubricPage
from tutor.ui.quiz.screen import QuizPage


def _marks(text: str, earned: float, worth: float, width: int, palette: Palette) -> list[Line]:
    sign, colour = ("✓", "good") if earned == worth else ("◐", "warning") if earned else ("✗", "bad")
    figures = span(f"{earned:.3g}/{worth:.3g} ".rjust(11), palette.ink())
    right = [*meter(earned / worth, 10, palette, colour), figures]
    return [spread([span(f"{sign} ", palette.ink(colour)), span(text, palette.ink())], right, width, palette)]


class AnswerPage(QuizPage):
    """One question of a paper, with the answers and the verdicts that were stored."""

    def __init__(self, question: Question, marked: Marked) -> None:
        super().__init__("Your answer", [question])
        self.sitting.answers, self.sitting.verdicts = marked.answers, marked.verdicts

    def keys(self) -> list[Key]:
        if self.sittings[0].question.lesson in all_lessons():
            return super().keys()
        return [Key("enter", "enter", self.leave, "done"), *self.answer_keys()]


class ReportPage(ListPage):
    def __init__(self, paper: Paper) -> None:
        super().__init__()
        self.paper = paper
        self._items: list[Question | Essay | None] = []  # of each row above the chapters
        self._list()

    def on_mount(self) -> None:
        self.paper.keep_marks(self.tutor.store)  # the first release stored none

    def _list(self) -> None:
        paper, rows, self._items = self.paper, [], []
        for number, exercise in enumerate(paper.exercises, 1):
            if exercise.withdrawn:
                explain = partial(self._explain, paper.withdrawal(exercise))
                rows.append(text_row(f"– {number} {exercise.title}", "not marked", explain))
                self._items.append(None)
            for item, earned, worth in paper.shares(exercise):
                text = f"{number} {exercise.title} · {paper.stored.topics[item.lesson].title}"
                if isinstance(item, Essay) and item.id not in paper.stored.ticked:
                    rows.append(text_row(f"? {text}", "enter: mark it yourself", partial(self._look, item)))
                else:
                    rows.append(Row(partial(_marks, text, earned, worth), partial(self._look, item)))
                self._items.append(item)
        rows += [text_row(""), text_row("By chapter")]
        for topic, earned, worth in paper.by_chapter():
            draw = partial(_marks, f"{topic.chapter_number} {topic.chapter_title}", earned, worth)
            rows.append(Row(draw, partial(self._quiz, topic.chapter)))
        self.menu.fill(rows)

    def _explain(self, text: str) -> None:
        self.tutor.open(NoticePage(text))

    def _quiz(self, chapter: str) -> None:
        self.tutor.open(OpenQuiz(chapter))

    def _look(self, item: Question | Essay) -> None:
        paper = self.paper
        if isinstance(item, Essay):

            def marked(ticked: list[int]) -> None:
                paper.mark_essay(self.tutor.store, item, ticked)
                self._list()

            page = RubricPage(item, paper.stored.answers.get(item.id, ""), range(len(item.rubric)), marked)
            page.ticked = set(paper.stored.ticked.get(item.id, []))
            self.tutor.open(page)
        else:
            self.tutor.open(AnswerPage(item, paper.marked(item)))

    def paint(self, width: int, height: int) -> list[Line]:
        (marked, possible), (essays, worth) = self.paper.total(essays=False), self.paper.total(essays=True)
        title = f"Mock paper {self.paper.stored.seed}: {marked + essays:.3g} of {possible + worth:g}"
        split = f"marked {marked:.3g}/{possible:g} · self-marked {essays:.3g}/{worth:g}"
        return [self.title_bar(title, width, split)]

    def keys(self) -> list[Key]:
        if self.menu.index >= len(self._items):
            return self.menu.keys("chapter quiz")
        item, tutor = self._items[self.menu.index], self.tutor
        if item is None or item.lesson not in all_lessons():
            return self.menu.keys("see the answer")
        lesson, link = all_lessons()[item.lesson], item.lab if isinstance(item, Question) else None
        return [
            *self.menu.keys("see the answer"),
            Key("b", "b", partial(tutor.open, OpenLesson(lesson, 0)), "lesson"),
            Key(
                "l",
                "l",
                partial(tutor.open, OpenLab(link)) if link else partial(tutor.open, ChooseLab(lesson)),
                "lab",
            ),
        ]
