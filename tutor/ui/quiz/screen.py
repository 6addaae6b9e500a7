"""A quiz or a review: one question at a time, each explained at once."""

from collections.abc import Callable, Sequence
from functools import partial

from lessons.questions import Question
from tutor.course.contents import all_lessons
from tutor.quiz.sitting import Sitting
from tutor.render.lines import Line, meter, shorten, span, text_of
from tutor.render.markdown import markdown
from tutor.render.question import KINDS, given_answer, marked_answer
from tutor.ui.common.margins import text_width
from tutor.ui.common.page import Key
from tutor.ui.common.requests import ChooseLab, OpenLab, OpenLesson
from tutor.ui.quiz.answering import AnsweringPage


class QuizPage(AnsweringPage):
    def __init__(
        self, heading: str, questions: Sequence[Question], then: Callable[[], object] | None = None
    ) -> None:
        """`then` is done when the learner goes on from the final score."""
        super().__init__()
        self.heading, self._then = heading, then
        self.sittings, self.index = [Sitting(question) for question in questions], 0

    @property
    def sitting(self) -> Sitting:
        return self.sittings[self.index]

    def on_mount(self) -> None:
        self._show(0)

    def _show(self, index: int) -> None:
        self.index, self.scroll.top = max(index, 0), 0
        self._ask()
        self.follow = False  # a question is read from its top

    def _ask(self) -> None:
        self.ask(None if self.index == len(self.sittings) or self.sitting.done else self.sitting.part)

    def answered(self, text: str) -> None:
        self.sitting.answer(text, self.tutor.store)
        self._ask()

    def _give_up(self) -> None:
        self.sitting.give_up(self.tutor.store)
        self._ask()

    def _hint(self) -> None:
        self.sitting.hinted = self.follow = True

    def _results(self, width: int) -> list[Line]:
        palette, total = self.palette, sum(sitting.score for sitting in self.sittings)
        headline = span(f"{total:.3g} of {len(self.sittings)}  ", palette.ink(bold=True))
        lines = [[headline, *meter(total / len(self.sittings), 30, palette, "good")], []]
        for sitting in self.sittings:
            sign, colour = {1.0: ("✓", "good"), 0.0: ("✗", "bad")}.get(sitting.score, ("◐", "warning"))
            start = text_of(markdown(sitting.question.prompt.split("\n\n")[0], 1000, palette, True)[:1])
            lines.append(
                [span(f"{sign} ", palette.ink(colour)), span(shorten(start, width - 2), palette.ink())]
            )
        return [*lines, [], [span("What you missed comes back in review.", palette.ink("muted"))]]

    def paint(self, width: int, height: int) -> list[Line]:
        room, palette = text_width(width), self.palette
        if self.index == len(self.sittings):
            body = self.windowed(self._results(room), (0, 0), width, height - 2)
            return [self.title_bar(self.heading, width, "finished"), [], *body]
        sitting, question = self.sitting, self.sitting.question
        lines, latest = [*markdown(question.prompt, room, palette), []], 0
        for part, text, verdict in zip(question.parts, sitting.answers, sitting.verdicts):
            latest = len(lines)
            lines += markdown(part.prompt, room, palette) if part.prompt else []
            if sitting.revealed:
                lines += [*marked_answer(part, text, verdict, room, palette), []]
            else:
                lines += [*given_answer(part, text, room, palette), []]
        if sitting.done:
            lines += markdown(question.explanation, room, palette)
            focus = latest, len(lines) - 1
        else:
            if sitting.hinted:
                lines += [*markdown(f"> [!NOTE] {question.hint}", room, palette), []]
            focus = self.add_open_part(lines, room)
            if sitting.answers and not self._cursor:
                focus = latest, len(lines) - 1
        place = (
            f"{KINDS.get(question.kind, question.kind)} · question {self.index + 1} of {len(self.sittings)}"
        )
        return [
            self.title_bar(self.heading, width, place),
            [],
            *self.windowed(lines, focus, width, height - 2),
        ]

    def _onward(self) -> None:
        if self.scroll.at_end:
            self._show(self.index + 1)
        else:
            self.scrolled(self.scroll.height - 2 or 1)

    def keys(self) -> list[Key]:
        earlier = Key("left", "←", partial(self._show, self.index - 1), help="Look at the previous question")
        if self.index == len(self.sittings):
            done = partial(self.tutor.back, self._then)
            return [
                Key("enter", "enter", done, "done"),
                earlier._replace(short="look back"),
                *self.answer_keys(),
            ]
        question, tutor = self.sitting.question, self.tutor
        if not self.sitting.done:
            hint = [Key("tab", "tab", self._hint, "hint", "Show a hint")] if question.hint else []
            skip = Key(
                "shift+tab", "shift+tab", self._give_up, "don't know", "Show the answer; it counts as wrong"
            )
            return [*self.answer_keys(), *hint, skip, *([] if self.typing else [earlier])]
        lesson = all_lessons()[question.lesson]
        lab = (
            partial(tutor.open, OpenLab(question.lab))
            if question.lab
            else partial(tutor.open, ChooseLab(lesson))
        )
        return [
            Key(
                "enter right space",
                "enter",
                self._onward,
                "next",
                "The rest of the explanation, then the next",
            ),
            *self.answer_keys(),
            Key("l", "l", lab, "lab on these numbers" if question.lab else "lab"),
            Key("b", "b", partial(tutor.open, OpenLesson(lesson)), "lesson", "Read the lesson"),
            earlier,
        ]
