"""Sitting a mock paper: its front page with the clock, and its exercises. Nothing is marked here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic

from lessons.questions import Choose, Order
from tutor.exam.exercise import Exercise
from tutor.exam.paper import Paper
from tutor.exam.printing import save_markdown
from tutor.quiz.marking import mark, read_picks, write_picks
from tutor.render.lines import Line, span
from tutor.render.markdown import markdown
from tutor.render.question import given_answer
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.margins import text_width
from tutor.ui.common.menu import text_row
from tutor.ui.common.menu_page import MenuPage
from tutor.ui.common.page import Key, Page
from tutor.ui.common.text_page import NoticePage
from tutor.ui.exam.essay import WritingPage
from tutor.ui.exam.report import ReportPage
from tutor.ui.quiz.answering import AnsweringPage

TICK = 5  # seconds


class PaperPage(ListPage):
    leaving = "pause"
    widest = 80

    def __init__(self, paper: Paper) -> None:
        super().__init__()
        self.paper, self._since = paper, monotonic()
        self._list()

    def on_mount(self) -> None:
        self.tutor.store.put("paper", self.paper.stored.key)
        self.save()
        self.set_interval(TICK, self._tick)

    def on_unmount(self) -> None:
        self.save()

    def save(self) -> None:
        now, stored = monotonic(), self.paper.stored
        if not stored.handed_in:
            if stored.timed:
                # A long gap is a suspended machine, not time spent on the paper.
                stored.seconds += min(now - self._since, 4 * TICK)
            self._since = now
            self.paper.save(self.tutor.store)

    def _tick(self) -> None:
        answers = dict(self.paper.stored.answers)
        self.save()
        stored = self.paper.stored
        if self in self.app.screen_stack and (
            stored.handed_in or (stored.timed and not self.paper.remaining)
        ):
            while (page := self.app.screen) is not self:
                (page.leave if isinstance(page, WritingPage | ExercisePage) else self.tutor.back)()
            notice = "This paper was handed in elsewhere." if stored.handed_in else "Time is up."
            self._hand_in()
            self.tutor.open(NoticePage(f"{notice} Everything you wrote is saved, and your marks are ready."))
        elif isinstance(self.app.screen, Page):
            if self.paper.stored.answers != answers:  # another window has the paper open
                self._list()
            self.app.screen.redraw()

    def _state(self, exercise: Exercise) -> str:
        if exercise.withdrawn:
            return "not marked"
        if exercise.essay:
            return f"{len(self.paper.stored.answers.get(exercise.essay.id, '').split())} words"
        slots = [(question, part) for question in exercise.questions for part in range(len(question.parts))]
        return f"{sum(bool(self.paper.answer_to(*slot)) for slot in slots)}/{len(slots)} answered"

    def on_screen_resume(self) -> None:
        self._list()

    def _list(self) -> None:
        rows = [
            text_row(
                f"{index + 1}  {each.title:<17}{each.marks} marks",
                self._state(each),
                partial(self.open, index),
            )
            for index, each in enumerate(self.paper.exercises)
        ]
        self.menu.fill(
            [*rows, text_row(""), text_row("Hand in", "nothing is marked until then", self._confirm)]
        )

    def paint(self, width: int, height: int) -> list[Line]:
        return [self.title_bar(f"Mock paper {self.paper.stored.seed}", width, self.paper.clock)]

    def heading(self, index: int) -> str:
        exercise = self.paper.exercises[index]
        return f"{index + 1}. {exercise.title} · {exercise.marks} marks · {self.paper.clock}"

    def open(self, index: int) -> None:
        """An exercise; past either end, the front page."""
        self.menu.go_to(index)
        if not 0 <= index < len(self.paper.exercises):
            return
        exercise, answers = self.paper.exercises[index], self.paper.stored.answers
        if essay := exercise.essay:
            shown = answers.get(essay.id, "")

            def keep(text: str) -> None:
                nonlocal shown
                self.paper.write_essay(store, essay, shown, text)
                shown = text

            store, onward = (
                self.tutor.store,
                Key("tab", "tab", partial(self.open, index + 1), "next exercise"),
            )
            heading = partial(self.heading, index)
            self.tutor.open(WritingPage(heading, essay.prompt, shown, keep, onward))
        elif exercise.withdrawn:
            self.tutor.open(NoticePage(self.paper.withdrawal(exercise)))
        else:
            self.tutor.open(ExercisePage(self, index))

    def _confirm(self) -> None:
        entries = [
            ("Hand in", "The answers can no longer be changed.", self._hand_in),
            ("Go on", "", self.redraw),
        ]
        self.tutor.open(MenuPage("Hand in the paper?", entries))

    def _hand_in(self) -> None:
        self.save()
        self.paper.hand_in(self.tutor.store)
        self.tutor.back(partial(self.tutor.open, ReportPage(self.paper)))

    def _switch_clock(self) -> None:
        self.save()
        self.paper.stored.timed = not self.paper.stored.timed
        self.save()

    def _print(self) -> None:
        path = Path(f"mock-paper-{self.paper.stored.seed}.md")
        save_markdown(self.paper, path)
        self.say(f"Saved the paper and its key as {path.resolve()}.", "good")

    def keys(self) -> list[Key]:
        return [
            *self.menu.keys(),
            Key("h", "h", self._confirm, "hand in"),
            Key("c", "c", self._switch_clock, "clock on/off"),
            Key("w", "w", self._print, "save", "Save the paper and its key as Markdown"),
            *(
                Key(str(index + 1), "", partial(self.open, index))
                for index in range(len(self.paper.exercises))
            ),
        ]


class ExercisePage(AnsweringPage):
    leaving = "all exercises"

    def __init__(self, front: PaperPage, index: int) -> None:
        super().__init__()
        self.front, self.paper, self.index, self.slot = front, front.paper, index, 0
        self.questions = self.paper.exercises[index].questions
        self.slots = [(question, part) for question in self.questions for part in range(len(question.parts))]

    def on_mount(self) -> None:
        self._go(0)

    def _go(self, slot: int) -> None:
        if not 0 <= slot < len(self.slots):
            self.tutor.back(partial(self.front.open, self.index + (1 if slot > 0 else -1)))
            return
        self.slot, (question, part) = slot, self.slots[slot]
        picked = isinstance(question.parts[part], Choose | Order)
        self.ask(
            question.parts[part], (self.paper.answer_to if picked else self.paper.written)(question, part)
        )
        if part == 0:
            self.scroll.top, self.follow = 0, False

    def _keep(self, text: str) -> None:
        if text != self.paper.written(*self.slots[self.slot]):
            self.paper.answer(*self.slots[self.slot], text)
            self.front.save()

    def perform(self, action: Callable[[], object]) -> None:
        """Whatever has been typed or ticked is stored at once."""
        super().perform(action)
        if self.typing or self.picks or (isinstance(self.part, Choose) and self.part.several):
            self._keep(self.box.value if self.typing else write_picks(self.picks))

    def typed(self, text: str) -> None:
        self._keep(text)

    def answered(self, text: str) -> None:
        question, part = self.slots[self.slot]
        mark(question.parts[part], text)  # only to see that it can be read
        self._keep(text)
        self.picks = read_picks(self.part, text) if isinstance(self.part, Choose | Order) else []
        self._go(self.slot + 1)

    def _skip(self, change: int) -> None:
        if self.typing and self.box.value.strip() and change > 0:
            self.submit()
        else:
            self._go(self.slot + change)

    def paint(self, width: int, height: int) -> list[Line]:
        (question, part), room, palette = self.slots[self.slot], text_width(width), self.palette
        lines = [*markdown(question.prompt, room, palette), []]
        for index, earlier in enumerate(question.parts[:part]):
            lines += markdown(earlier.prompt, room, palette)
            lines += [*given_answer(earlier, self.paper.answer_to(question, index), room, palette), []]
        focus = self.add_open_part(lines, room) if self.part else (0, 0)
        if answer := self.paper.answer_to(question, part):
            lines += [[], [span(f"Your answer so far: {answer}", palette.ink("muted"))]]
        elif not self.typing:
            lines += [[], [span("Not answered yet.", palette.ink("muted"))]]
        title = self.title_bar(
            self.front.heading(self.index), width, f"part {self.slot + 1} of {len(self.slots)}"
        )
        return [title, [], *self.windowed(lines, focus, width, height - 2)]

    def keys(self) -> list[Key]:
        return [
            *self.answer_keys(),
            Key("tab", "tab", partial(self._skip, 1), "next", "The next part, answered or not"),
            Key("shift+tab", "shift+tab", partial(self._skip, -1), "previous", "The previous part"),
        ]
