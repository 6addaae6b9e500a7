"""Predict: the learner supplies the next step's result, and then sees the step."""

from functools import partial

from lessons.errors import InputError
from lessons.questions import Choose, Compute
from tutor.course.contents import lab_lessons
from tutor.playback.session import Session
from tutor.progress.store import Attempt
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import LETTERS, Verdict, instruction, mark, model_answer, write_picks
from tutor.quiz.prediction import as_part
from tutor.render.lab.frame import commentary, lab_frame
from tutor.render.lines import Line, span, width_of
from tutor.render.maths import inline
from tutor.render.wrap import sentence, wrap
from tutor.ui.common.page import Key
from tutor.ui.lab.base import SessionPage

LOOK_AHEAD = 100


def _next_question(session: Session) -> tuple[Choose | Compute, str]:
    """The next step that has a question, and its formula. Moves to just before it."""
    player = session.player
    for n in range(session.n + 1, session.n + LOOK_AHEAD):
        if player.reach(n) != n:
            break
        view = player.view(n)
        if part := as_part(next(iter(player.questions(n)), None)):
            session.head_for(n - 1)
            session.work()
            formulas = (entry if isinstance(entry, str) else entry.symbols for entry in view.working)
            return part, next(filter(None, formulas), "")
    if moves := session.recipe.lab.moves:
        raise InputError(f"Make a few moves first ({moves.keys}); then home goes back, to predict them.")
    raise InputError("There is nothing more to predict from here; home goes back to step 0.")


class PredictPage(SessionPage):
    leaving = "stop"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.part, self._formula = _next_question(session)
        self.verdict: Verdict | None = None
        self._cursor = self._right = self._asked = 0

    def on_mount(self) -> None:
        self._begin()

    def _begin(self) -> None:
        self.verdict, self._cursor = None, 0
        if isinstance(self.part, Compute):
            self.start_typing(placeholder=instruction(self.part))

    def _question(self, width: int) -> list[Line]:
        palette = self.palette
        lines = wrap(inline(self._formula, palette.ink("maths")), width) if self._formula else []
        if isinstance(self.part, Compute):
            return lines + sentence(f"{self.part.prompt} {instruction(self.part)}", width, palette)
        lines += [*sentence(self.part.prompt, width, palette), []]
        for index, option in enumerate(self.part.options):
            on = "panel" if index == self._cursor else "background"
            entry = [
                span(
                    f"{'▸' if index == self._cursor else ' '}{write_picks([index])} ",
                    palette.ink("accent", on=on),
                ),
                span(f"{option.text}  ", palette.ink(on=on)),
            ]
            if lines[-1] and width_of(lines[-1] + entry) > width:
                lines.append([])
            lines[-1] += entry
        return lines

    def _feedback(self, verdict: Verdict, width: int) -> list[Line]:
        if isinstance(self.part, Compute):
            answer = model_answer(self.part)
        else:
            answer = " or ".join(option.text for option in self.part.options if option.right)
        read = f" Yours read as {verdict.read_as}." if verdict.read_as else ""
        text = f"✓ Right: {answer}.{read}" if verdict.right else f"✗ It is {answer}.{read} {verdict.why}"
        lines = sentence(text, width, self.palette, "good" if verdict.right else "bad")
        return lines + commentary(self.session, width, self.palette)

    def paint(self, width: int, height: int) -> list[Line]:
        room = max(width - 2, 1)
        below = self._feedback(self.verdict, room) if self.verdict else self._question(room)
        state = f"{self._right}/{self._asked} right" if self._asked else "predict"
        return lab_frame(self.session, width, height, self.palette, state=state, below=below)

    def submitted(self, text: str) -> None:
        try:
            verdict = mark(self.part, text)
        except Unreadable as error:
            raise InputError(str(error)) from error
        lab = self.session.recipe.lab.id
        self.tutor.store.record(
            Attempt(lab, lab_lessons()[lab].id, "prediction", verdict.right, verdict.mistake)
        )
        self.verdict, self._right, self._asked = verdict, self._right + verdict.right, self._asked + 1
        self.stop_typing()
        self.go_to(self.session.n + 1)

    def _again(self) -> None:
        self.part, self._formula = _next_question(self.session)
        self._begin()

    def _move(self, change: int, count: int) -> None:
        self._cursor = (self._cursor + change) % count

    def keys(self) -> list[Key]:
        if self.verdict:
            return [Key("enter p right", "enter", self._again, "predict the next step")]
        if isinstance(self.part, Compute):
            return [Key("enter", "enter", self.submit, "answer")]
        count = len(self.part.options)
        return [
            Key("enter", "enter", lambda: self.submitted(write_picks([self._cursor])), "answer"),
            Key(
                "right down",
                "←→",
                partial(self._move, 1, count),
                "choose",
                "Choose; or press an option's letter",
            ),
            Key("left up", "", partial(self._move, -1, count)),
            *(Key(letter, "", partial(self.submitted, letter)) for letter in LETTERS[: min(count, 16)]),
        ]
