"""The ids under which the present course stores progress, so that moved and removed items are known."""

from collections.abc import Mapping
from functools import cache

from tutor.course.contents import Lesson, all_lessons
from tutor.course.written import bank_of
from tutor.progress.store import ItemState, Store
from tutor.progress.summary import Summary, summarise
from tutor.quiz.sitting import items_of


@cache
def _written_items(name: str) -> list[str]:
    bank = bank_of(all_lessons()[name])
    questions = [item for each in bank.questions for item in items_of(each.id, each.kind, len(each.parts))]
    return questions + [
        item for essay in bank.essays for item in items_of(essay.id, "essay", len(essay.rubric))
    ]


def _items(lesson: Lesson, history: Mapping[str, ItemState]) -> list[str]:
    # A drill's parts are known only by drawing it, so the ones that have been answered stand for them.
    drilled = [item for item in history if item.partition("/")[0] in lesson.drills]
    return [*_written_items(lesson.id), *lesson.labs, *drilled]


def current_items(history: Mapping[str, ItemState]) -> dict[str, list[str]]:
    """The items of each lesson. Only the lessons in the history are read, unless an item has moved."""
    lessons = all_lessons()
    met = {state.lesson for state in history.values()} & set(lessons)
    items = {name: _items(lessons[name], history) for name in met}
    if set(history) - {item for each in items.values() for item in each}:
        items = {name: _items(lesson, history) for name, lesson in lessons.items()}
    return items


def current_summary(store: Store) -> Summary:
    return summarise(store, current_items(store.items()))
