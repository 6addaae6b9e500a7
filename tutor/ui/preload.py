"""What is worth loading before it is asked for."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from tutor.course.contents import Lesson, all_lessons
from tutor.render.palette import DARK


def _lessons() -> None:
    import tutor.ui.course.lesson  # noqa: F401


def _maths() -> None:
    from tutor.render.prose.blocks import prose

    prose("$x$", 10, DARK)


def _labs() -> None:
    import tutor.render.figure
    import tutor.ui.lab.screen  # noqa: F401


def _quizzes() -> None:
    import tutor.ui.quiz.screen  # noqa: F401


def _charts() -> None:
    from tutor.render.charts.curves import warm_up

    warm_up()


def _search() -> None:
    import tutor.ui.course.search  # noqa: F401
    from tutor.course.lookup import search

    search("x")


def _questions(lesson: Lesson) -> None:
    from tutor.course.written import bank_of

    bank_of(lesson)


def preloads() -> Iterator[Callable[[], object]]:
    """Small pieces of work, the soonest needed first."""
    yield from (_maths, _lessons, partial(import_module, "numpy"), _labs, _quizzes)
    yield from (partial(import_module, "fsrs"), _charts, _search)
    yield from (partial(_questions, lesson) for lesson in all_lessons().values())
