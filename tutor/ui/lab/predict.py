"""Predict: the learner says on the picture what the next step will do, and then sees it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from lessons.errors import InputError
from lessons.kit.asking import Pick, Predict
from lessons.kit.charts import Chart, leaves
from lessons.questions import Choose, Compute
from tutor.course.contents import lab_lessons
from tutor.playback.session import Session
from tutor.progress.store import Attempt
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import LETTERS, Verdict, mark
from tutor.quiz.reading import read_numbers
from tutor.render.charts.area import Extent
from tutor.render.charts.pointers import Pointer, nearest, neighbour
from tutor.render.lab.frame import Pointing, commentary, lab_frame
from tutor.render.lab.prediction import Asked, next_question
from tutor.render.lab.question import MOST_LETTERS, number_line, question_lines, verdict_lines
from tutor.render.lines import Line
from tutor.ui.common.page import Key
from tutor.ui.lab.base import SessionPage

DIRECTIONS = {"right": (1, 0), "left": (-1, 0), "up": (0, -1), "down": (0, 1)}


class Answer(NamedTuple):
    asked: Asked
    verdict: Verdict
    given: tuple[float, ...]  # the numbers typed, or the index of the option picked


class PredictPage(SessionPage):
    leaving = "stop"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._right = self._asked = self._cursor = 0
        self._options: list[Extent | None] = []
        self._find_question()

    def _find_question(self) -> None:
        """Moves to the last change before the next step that has a question."""
        n, asked = next_question(self.session.player, self.session.n)
        if not asked and (moves := self.session.recipe.lab.moves):
            raise InputError(f"Make a few moves first ({moves.keys}); then home goes back, to predict them.")
        if not asked:
            raise InputError("There is nothing more to predict from here; home goes back to step 0.")
        self.session.head_for(self.session.player.change_before(n))
        while self.session.busy:
            self.session.work()
        self._picture_before = self.session.view.charts[0]
        self.step, self.parts, self.answers = n, asked, list[Answer]()

    @property
    def current(self) -> Asked | None:
        """None once every part has been answered."""
        return self.parts[len(self.answers)] if len(self.answers) < len(self.parts) else None

    def on_mount(self) -> None:
        self._begin_part()

    def _begin_part(self) -> None:
        self._cursor = 0
        if self.current and isinstance(self.current.part, Compute):
            self.start_typing(placeholder="Your answer")
        else:
            self.stop_typing()

    def _pointing(self) -> Pointing:
        if self.current and isinstance(self.current.ask, Pick):
            return Pointing(self.current.picture, self.current.ask, [Pointer(self._cursor, "guess")])
        pointing = Pointing(self.current.picture if self.current else None)
        for asked, verdict, given in self.answers:
            if isinstance(asked.ask, Pick):
                pointers = [Pointer(int(given[0]), "good", "✓ your pick")]
                if not verdict.right:
                    pointers = [
                        Pointer(min(asked.ask.right), "good", "answer"),
                        Pointer(int(given[0]), "guess", "your pick"),
                    ]
                pointing = pointing._replace(pick=asked.ask, pointers=pointers)
            elif asked.ask.with_guess and not self.current:
                with np.errstate(all="ignore"):
                    pointing = pointing._replace(picture=asked.ask.with_guess(np.array(given)))
        shown = pointing.picture or self.session.view.charts[0]
        return pointing if self._same_layout(shown) else Pointing(pointing.picture)

    def _same_layout(self, picture: Chart) -> bool:
        """Whether the spots of the last pick mean the same in this picture as where it was made."""
        picks = [asked for asked, _, _ in self.answers if isinstance(asked.ask, Pick)]
        made_on = (picks[-1].picture if picks else None) or self._picture_before
        return [type(panel) for panel in leaves(picture)] == [type(panel) for panel in leaves(made_on)]

    def _below(self, width: int) -> list[Line]:
        lines: list[Line] = []
        if self.answers:
            asked, verdict, given = self.answers[-1]
            lines += verdict_lines(asked, verdict, width, self.palette)
            if isinstance(asked.ask, Predict) and not (asked.ask.with_guess or verdict.right):
                lines += number_line(asked.ask, given, width, self.palette)
        if self.current:
            return lines + question_lines(self.session, self.current, self._cursor, width, self.palette)
        return lines + commentary(self.session, width, self.palette)

    def paint(self, width: int, height: int) -> list[Line]:
        state = f"{self._right}/{self._asked} right" if self._asked else "predict"
        below = self._below(max(width - 2, 1))
        frame = lab_frame(
            self.session, width, height, self.palette, state=state, below=below, pointing=self._pointing()
        )
        self._options = frame.options
        return frame.lines

    def submitted(self, text: str) -> None:
        if self.current and isinstance(part := self.current.part, Compute):
            try:
                self._answer(
                    Answer(self.current, mark(part, text), tuple(read_numbers(text, len(part.values))))
                )
            except Unreadable as error:
                raise InputError(str(error)) from error

    def _pick(self, index: int) -> None:
        if self.current and isinstance(part := self.current.part, Choose):
            self._answer(Answer(self.current, Verdict(part.options[index].right), (index,)))

    def _answer(self, answer: Answer) -> None:
        self.answers.append(answer)
        self._right, self._asked = self._right + answer.verdict.right, self._asked + 1
        self._begin_part()
        if not self.current:
            lab, verdicts = self.session.recipe.lab.id, [answer.verdict for answer in self.answers]
            score = sum(verdict.right for verdict in verdicts) / len(verdicts)
            self.tutor.store.record(
                Attempt(lab, lab_lessons()[lab].id, "prediction", score, verdicts[-1].mistake)
            )
            self.go_to(self.step)

    def _again(self) -> None:
        self._find_question()
        self._begin_part()

    def _move(self, across: int, down: int, count: int) -> None:
        """To the nearest option that way; where there is none, to the next or the previous one."""
        ahead = neighbour(self._options, self._cursor, across, down) if len(self._options) == count else None
        self._cursor = (self._cursor + (across + down or 1)) % count if ahead is None else ahead

    def clicked(self, x: int, y: int, button: int) -> None:
        """One click moves the cursor, and a second on the same option answers."""
        if (
            self.current
            and isinstance(self.current.ask, Pick)
            and (index := nearest(self._options, x, y)) is not None
        ):
            if index == self._cursor:
                self._pick(index)
            else:
                self._cursor = index

    def keys(self) -> list[Key]:
        if not self.current:
            return [Key("enter p right", "enter", self._again, "predict the next step")]
        if isinstance(self.current.part, Compute):
            return [Key("enter", "enter", self.submit, "answer")]
        count = len(self.current.part.options)
        moves = [Key(name, "", partial(self._move, *way, count)) for name, way in DIRECTIONS.items()]
        return [
            Key("enter", "enter", lambda: self._pick(self._cursor), "answer"),
            moves[0]._replace(
                label="←↑↓→", short="choose", help="Choose; or click, or press an option's letter"
            ),
            *moves[1:],
            Key("tab", "tab", partial(self._move, 0, 0, count), help="The next option"),
            *(
                Key(letter, "", partial(self._pick, index))
                for index, letter in enumerate(LETTERS[: min(count, MOST_LETTERS)])
            ),
        ]
