"""An essay: written from memory, then marked by the learner against a model answer."""

from collections.abc import Callable, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult

from lessons.errors import InputError
from tutor.course.written import Essay
from tutor.exam.essays import SELF_MARKED, draft_of, file_draft, last_answer, record_points, save_draft
from tutor.pasting import as_prose
from tutor.render.lines import Line, beside, block, indent, span
from tutor.render.markdown import markdown
from tutor.render.wrap import sentence
from tutor.ui.common.boxes import EssayBox
from tutor.ui.common.host import Host
from tutor.ui.common.page import Key, Page
from tutor.ui.common.scrolling import Scroll

SAVE_AFTER = 0.3  # seconds of typing that a crash can cost


class WritingPage(Page):
    leaving = "keep and leave"

    def __init__(
        self, heading: Callable[[], str], prompt: str, text: str, save: Callable[[str], object], done: Key
    ) -> None:
        super().__init__()
        self.heading, self.prompt, self._save, self._done = heading, prompt, save, done
        self._saved, self._waiting = as_prose(text), False
        self.area = EssayBox(self._saved)
        self.add_class("writing")

    def between(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.set_focus(self.area)
        self.area.move_cursor(self.area.document.end)

    @property
    def editor(self) -> EssayBox:
        return self.area

    def as_typed(self, text: str) -> str:
        return as_prose(text)

    def handle(self, event: events.Key) -> bool:
        if event.key != "enter":
            return super().handle(event)
        self.perform(partial(self.write, "\n"))
        return True

    def edited(self) -> None:
        if not self._waiting:
            self._waiting = True
            self.set_timer(SAVE_AFTER, self.save)

    def on_resize(self) -> None:
        self.redraw()  # the prompt keeps its height, but may have said that the window is too small

    def on_unmount(self) -> None:
        self.save()

    def save(self) -> None:
        self._waiting = False
        if self.area.text != self._saved:
            self._saved = self.area.text
            self._save(self._saved)

    def leave(self) -> None:
        self.save()
        super().leave()

    def _finish(self) -> None:
        self.save()
        self.tutor.back(self._done.action)

    def paint(self, width: int, height: int) -> list[Line]:
        prompt = indent(markdown(self.prompt, width - 2, self.palette), [span(" ", self.palette.ink())])
        return [
            self.title_bar(self.heading(), width, "saved as you type"),
            *([[]] if len(prompt) < 6 else []),
            *prompt,
        ]

    def keys(self) -> list[Key]:
        return [self._done._replace(action=self._finish)]


class RubricPage(Page):
    def __init__(
        self, essay: Essay, text: str, points: Sequence[int], done: Callable[[list[int]], object]
    ) -> None:
        super().__init__()
        self.essay, self.text, self.points, self._done = essay, text, points, done
        self.ticked: set[int] = set()
        self.scroll = Scroll(self)
        self._rows: list[int | None] = []

    def between(self) -> ComposeResult:
        yield from super().between()
        yield self.scroll.bar

    def _tick(self, point: int) -> None:
        self.ticked ^= {point}

    def _answers(self, width: int) -> list[Line]:
        palette, side_by_side = self.palette, width >= 110
        room = width // 2 - 3 if side_by_side else width - 3
        model = [
            [span("Model answer", palette.ink("accent", bold=True))],
            *markdown(self.essay.answer, room, palette),
        ]
        mine = sentence(self.text.strip() or "(nothing written)", max(room, 1), palette)
        mine.insert(0, [span("Your answer", palette.ink("accent", bold=True))])
        if not side_by_side:
            return [*model, [], *mine]
        return beside(
            *(block(lines, width // 2 - 1, max(len(model), len(mine)), palette) for lines in (model, mine))
        )

    def paint(self, width: int, height: int) -> list[Line]:
        palette = self.palette
        rubric = self.note(f"Tick what you said. {SELF_MARKED}", width, "warning")
        owners: list[int | None] = [None] * len(rubric)
        for point in self.points:
            box = span(" ■ " if point in self.ticked else " □ ", palette.ink("good"))
            lines = markdown(self.essay.rubric[point], width - 7, palette)
            rubric += indent(
                lines, [box, span(f"{point + 1} ", palette.ink("accent"))], [span(" " * 5, palette.ink())]
            )
            owners += [point] * len(lines)
        title = self.title_bar("Mark your essay", width, f"{len(self.ticked)} of {len(self.points)}")
        answers = indent(self._answers(width), [span(" ", palette.ink())])
        rule, above = [span("─" * width, palette.ink("faint"))], height - 2 - len(rubric)
        if above < 5:  # no room to keep the rubric in view, so it scrolls too
            shown = self.scroll.window([*rubric, rule, *answers], height - 1)
            self._rows = [None, *owners[self.scroll.top :]]
            return [title, *shown]
        self._rows = [*[None] * (above + 2), *owners]
        return [title, *self.scroll.window(answers, above), rule, *rubric]

    def _save(self, none: bool = False) -> None:
        if not self.ticked and not none:
            raise InputError("Tick the points you made with their numbers, or press 0 if you made none.")
        self.tutor.back(partial(self._done, [] if none else sorted(self.ticked)))

    def keys(self) -> list[Key]:
        ticks = [Key(str(point + 1), "", partial(self._tick, point)) for point in self.points]
        return [
            ticks[0]._replace(label="1–7", short="tick"),
            *ticks[1:],
            Key("enter", "enter", self._save, "save the mark"),
            Key("0", "0", partial(self._save, none=True), "none of them"),
            *self.scroll.keys(),
        ]

    def clicked(self, x: int, y: int, button: int) -> None:
        if y < len(self._rows) and (point := self._rows[y]) is not None:
            self._tick(point)

    def scrolled(self, rows: int) -> None:
        self.scroll.move(rows)


def practise(
    tutor: Host, essay: Essay, points: Sequence[int] = (), then: Callable[[], object] | None = None
) -> None:
    """A whole essay or, in review, the points of it that were missed."""
    asked, store = points or range(len(essay.rubric)), tutor.store

    def marked(ticked: list[int]) -> None:
        record_points(store, essay, asked, ticked)
        file_draft(store, essay)
        if then:
            then()

    def compare() -> None:
        text, earlier = draft_of(store, essay), last_answer(store, essay)
        if earlier:
            text += f"\n\nLast time you wrote:\n{earlier}"
        tutor.open(RubricPage(essay, text, asked, marked))

    prompt = essay.prompt
    if points:
        prompt += f"\n\n*You once missed {len(points)} of its points. Brief notes are enough.*"
    done = Key("tab", "tab", compare, "see the model answer")
    tutor.open(
        WritingPage(lambda: "Essay", prompt, draft_of(store, essay), partial(save_draft, store, essay), done)
    )
