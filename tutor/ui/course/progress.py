"""The progress screen."""

from functools import partial

from tutor.progress.store import Store
from tutor.quiz.items import current_summary
from tutor.render.progress import progress_lines, weakest
from tutor.ui.common.page import Key
from tutor.ui.common.requests import OpenQuiz
from tutor.ui.common.text_page import TextPage


class ProgressPage(TextPage):
    def __init__(self, store: Store) -> None:
        self.summary = current_summary(store)
        super().__init__("Progress", partial(progress_lines, self.summary))

    def keys(self) -> list[Key]:
        quizzes = [
            Key(str(rank), "", partial(self.tutor.back, partial(self.tutor.open, OpenQuiz(name))))
            for rank, name in enumerate(weakest(self.summary), 1)
        ]
        first = [key._replace(label=f"1–{len(quizzes)}", short="quiz a weak lesson") for key in quizzes[:1]]
        return [*first, *quizzes[1:], *super().keys()]
