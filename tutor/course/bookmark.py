"""Where the learner is in the course, as the store remembers it."""

from tutor.course.contents import Lesson, all_lessons
from tutor.progress.store import Store


def last_place(store: Store) -> tuple[Lesson, int] | None:
    """The lesson and page last open, if they are still in the course."""
    match store.get("place"):
        case [str(name), int(page)] if name in all_lessons():
            return all_lessons()[name], page
    return None


def remember_place(store: Store, lesson: Lesson, page: int, last: bool) -> None:
    store.put("place", [lesson.id, page])
    if last:
        store.put(f"read:{lesson.id}", 1)


def finished(store: Store) -> set[str]:
    """The lessons that have been read to their last page."""
    return {key.removeprefix("read:") for key in store.keys("read:")}
