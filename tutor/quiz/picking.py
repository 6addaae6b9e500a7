"""Chooses the questions of a quiz or a review."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from random import Random

from lessons.errors import unknown
from lessons.questions import Question
from tutor.course.contents import Lesson, all_lessons, chapters, drill_lessons, lab_lessons
from tutor.course.modules import find_drill
from tutor.course.written import bank_of
from tutor.progress.store import ItemState
from tutor.quiz.marking import arranged

LESSON_QUIZ, CHAPTER_QUIZ = 5, 10


def drawn(name: str, lesson: Lesson, random: Random) -> Question:
    """A written question or a drill, ready to ask: shuffled, and with fresh numbers."""
    seed = random.getrandbits(32)
    if name in lesson.drills:
        return arranged(replace(find_drill(name).draw(seed), lesson=lesson.id), seed)
    return arranged(next(question for question in bank_of(lesson).questions if question.id == name), seed)


def neediest(names: Iterable[str], history: Mapping[str, ItemState], random: Random) -> list[str]:
    """Unseen items first, then those last missed, then those not seen for longest; otherwise by chance."""
    need: dict[str, tuple[int, date]] = {}
    for item, state in history.items():
        name, mine = item.partition("/")[0], (1 + (state.last_score == 1), state.last_seen)
        need[name] = min(need.get(name, mine), mine)
    shuffled = list(names)
    random.shuffle(shuffled)
    return sorted(shuffled, key=lambda name: need.get(name, (0, date.min)))


def _mixed(
    lessons: Sequence[Lesson], size: int, history: Mapping[str, ItemState], random: Random
) -> list[Question]:
    written = {question.id: lesson for lesson in lessons for question in bank_of(lesson).questions}
    drills = {name: lesson for lesson in lessons for name in lesson.drills}
    computed = neediest(drills, history, random)[: size // 4]
    names = neediest(written, history, random)[: size - len(computed)] + computed
    return [drawn(name, {**written, **drills}[name], random) for name in names]


def quiz_for(name: str, seed: int | None, history: Mapping[str, ItemState]) -> tuple[str, list[Question]]:
    """The title and questions for a lesson, a chapter (by id or number) or a drill.

    A seed gives everyone the same quiz, so the learner's history then plays no part.
    """
    random, history, key = Random(seed), history if seed is None else {}, name.lower()
    by_chapter = {str(label): chapter for chapter in chapters() for label in (chapter.id, chapter.number)}
    if lesson := all_lessons().get(key) or lab_lessons().get(key):
        return lesson.title, _mixed([lesson], LESSON_QUIZ, history, random)
    if chapter := by_chapter.get(key):
        return chapter.title, _mixed(chapter.lessons, CHAPTER_QUIZ, history, random)
    if lesson := drill_lessons().get(key):
        return find_drill(key).title, [drawn(key, lesson, random) for _ in range(LESSON_QUIZ)]
    raise unknown("lesson, chapter or drill", name, [*all_lessons(), *by_chapter, *drill_lessons()])


def of_kind(kind: str, size: int, history: Mapping[str, ItemState]) -> list[Question]:
    """Questions of one kind from the whole course, for exam practice."""
    owners: dict[str, Lesson] = {}
    for lesson in all_lessons().values():
        names = (
            lesson.drills if kind == "drill" else [q.id for q in bank_of(lesson).questions if q.kind == kind]
        )
        owners |= dict.fromkeys(names, lesson)
    random = Random()
    return [drawn(name, owners[name], random) for name in neediest(owners, history, random)[:size]]
