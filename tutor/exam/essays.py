"""Essays: their drafts, and the self-marked points of their rubrics."""

from collections.abc import Collection, Iterable

from tutor.course.contents import all_lessons
from tutor.course.written import Essay, bank_of
from tutor.progress.store import Attempt, Store

SELF_MARKED = "Essays are self-marked, and kept apart from other marks."


def all_essays() -> list[Essay]:
    return [essay for lesson in all_lessons().values() for essay in bank_of(lesson).essays]


def draft_of(store: Store, essay: Essay) -> str:
    return str(store.get(f"draft:{essay.id}", ""))


def save_draft(store: Store, essay: Essay, text: str) -> None:
    store.put(f"draft:{essay.id}", text)


def last_answer(store: Store, essay: Essay) -> str:
    return str(store.get(f"answer:{essay.id}", ""))


def file_draft(store: Store, essay: Essay) -> None:
    """Keeps a marked draft as the last answer, and leaves a clean sheet for next time."""
    if text := draft_of(store, essay):
        store.put(f"answer:{essay.id}", text)
    store.delete(f"draft:{essay.id}")


def record_points(store: Store, essay: Essay, asked: Iterable[int], ticked: Collection[int]) -> None:
    store.record(
        *(Attempt(f"{essay.id}/{point + 1}", essay.lesson, "essay", point in ticked) for point in asked)
    )
