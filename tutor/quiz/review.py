"""What is due for review."""

from random import Random
from typing import NamedTuple

from lessons.questions import Question
from tutor.course.contents import all_lessons
from tutor.course.written import Essay, bank_of
from tutor.progress.store import Store
from tutor.quiz.items import current_items
from tutor.quiz.picking import drawn

SITTING = 20  # questions before a pause


class Review(NamedTuple):
    questions: list[Question]
    essays: list[tuple[Essay, list[int]]]  # each with the points of its rubric that are due


def due_now(store: Store) -> Review:
    """The most overdue questions, mixed across lessons. Drills come with new numbers."""
    history = store.items()
    owners = {item: all_lessons()[name] for name, items in current_items(history).items() for item in items}
    due = [item for item in store.due() if item in owners]
    names = {item.partition("/")[0]: owners[item] for item in due if history[item].kind != "essay"}
    random = Random()
    review = Review([drawn(name, lesson, random) for name, lesson in list(names.items())[:SITTING]], [])
    for lesson in {owners[item].id: owners[item] for item in due if history[item].kind == "essay"}.values():
        for essay in bank_of(lesson).essays:
            if points := [point for point in range(len(essay.rubric)) if f"{essay.id}/{point + 1}" in due]:
                review.essays.append((essay, points))
    return review
