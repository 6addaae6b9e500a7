"""What is worth loading before it is asked for."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from tutor.course.contents import Lesson, all_lessons
from tutor.render.palette import DARK

MODULES = (
    "tutor.ui.lesson",
    "numpy",
    "tutor.render.figure",
    "tutor.ui.lab",
    "tutor.ui.quiz",
    "tutor.ui.search",
    "fsrs",
)


def _read_questions(lesson: Lesson) -> None:
    import_module("tutor.course.written").bank_of(lesson)


def preloads() -> Iterator[Callable[[], object]]:
    """Small pieces of work, the soonest needed first."""
    yield lambda: import_module("tutor.render.prose").prose("$x$", 10, DARK)
    yield from (partial(import_module, module) for module in MODULES)
    yield lambda: import_module("tutor.render.charts.curves").warm_up()
    yield lambda: import_module("tutor.course.lookup").search("x")
    yield from (partial(_read_questions, lesson) for lesson in all_lessons().values())
