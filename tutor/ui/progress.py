"""The progress screen."""

from functools import partial
from typing import TYPE_CHECKING

from tutor.course.items import current_summary
from tutor.render.progress import progress_lines, weakest
from tutor.ui.page import Key
from tutor.ui.simple import TextPage

if TYPE_CHECKING:
    from tutor.ui.app import Tutor


class ProgressPage(TextPage):
    def __init__(self, tutor: "Tutor") -> None:
        self.summary = current_summary(tutor.store)
        super().__init__("Progress", partial(progress_lines, self.summary))

    def keys(self) -> list[Key]:
        quizzes = [
            Key(str(rank), "", partial(self.tutor.back, partial(self.tutor.open_quiz, name)))
            for rank, name in enumerate(weakest(self.summary), 1)
        ]
        first = [key._replace(label=f"1–{len(quizzes)}", short="quiz a weak lesson") for key in quizzes[:1]]
        return [*first, *quizzes[1:], *super().keys()]


def show(tutor: "Tutor") -> None:
    tutor.open(ProgressPage(tutor))
