"""Opens what is due: questions first, then the essay points that were missed."""

from functools import partial
from typing import TYPE_CHECKING

from tutor.quiz.review import due_now
from tutor.ui.essay import practise
from tutor.ui.page import Page
from tutor.ui.quiz import QuizPage

if TYPE_CHECKING:
    from tutor.ui.app import Tutor


def show(tutor: "Tutor") -> None:
    questions, essays = due_now(tutor.store)
    if questions:
        tutor.open(QuizPage("Review", questions, partial(show, tutor)))
    elif essays:
        practise(tutor, *essays[0], then=partial(show, tutor))
    elif isinstance(tutor.screen, Page):
        tutor.screen.say("Nothing is due today. Questions come back after you have taken a quiz.", "good")
