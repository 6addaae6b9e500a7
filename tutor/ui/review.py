"""Opens what is due: questions first, then the essay points that were missed."""

from functools import partial

from tutor.quiz.review import due_now
from tutor.ui.common.host import Host
from tutor.ui.exam.essay import practise
from tutor.ui.quiz.screen import QuizPage


def review(tutor: Host) -> None:
    questions, essays = due_now(tutor.store)
    if questions:
        tutor.open(QuizPage("Review", questions, partial(review, tutor)))
    elif essays:
        practise(tutor, *essays[0], then=partial(review, tutor))
    else:
        tutor.say("Nothing is due today. Questions come back after you have taken a quiz.", "good")
