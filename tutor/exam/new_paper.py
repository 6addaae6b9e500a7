"""Draws a mock paper in the shape of the real one, weighted by chapter as the real one is."""

from collections import Counter
from functools import cache
from random import Random
from typing import NamedTuple

import msgspec

from tutor.course.contents import all_lessons, chapters
from tutor.course.modules import find_drill
from tutor.course.written import Essay, bank_of
from tutor.exam.exercise import Exercise, Topic, fields_of, with_figures_drawn
from tutor.exam.stored_paper import StoredPaper
from tutor.quiz.picking import drawn

SHAPE = [("essay", 7), ("essay", 7), ("snippet", 2), ("true-false", 2), ("true-false", 2), ("story", 2)]
SHAPE += [("drill", 4), ("drill", 4)]
STATEMENTS = 4
SERIES = 20  # papers with consecutive seeds avoid one another's items, this many at a time


class Item(NamedTuple):
    lesson: str
    name: str


@cache
def _pool(kind: str) -> dict[str, list[Item]]:
    """The items of one kind, by chapter."""
    pool: dict[str, list[Item]] = {}
    for lesson in all_lessons().values():
        bank = bank_of(lesson)
        names = {"essay": [essay.id for essay in bank.essays], "drill": lesson.drills}.get(kind)
        for name in [each.id for each in bank.questions if each.kind == kind] if names is None else names:
            pool.setdefault(lesson.chapter, []).append(Item(lesson.id, name))
    return pool


def _chapter(kind: str, used: Counter[str], taken: list[Item], random: Random) -> str:
    """By the exam's weights, passing over chapters that this paper has had or that have run dry."""
    pool, had = _pool(kind), {all_lessons()[item.lesson].chapter for item in taken}
    weights = {
        chapter.id: (len(pool[chapter.id]) if kind == "story" else chapter.exam.get(kind, 0) + 1e-6)
        * 0.05 ** min(used[item.name] for item in pool[chapter.id])
        * (0.01 if kind != "true-false" and chapter.id in had else 1)
        for chapter in chapters()
        if chapter.id in pool
    }
    return random.choices(list(weights), list(weights.values()))[0]


def _item(candidates: list[Item], used: Counter[str], taken: list[Item], random: Random) -> Item:
    """The least used; near twins share a lesson, so a lesson that this paper has had comes later."""
    lessons = {item.lesson for item in taken}
    shuffled = random.sample(candidates, len(candidates))
    item = min(shuffled, key=lambda item: (item in taken, used[item.name], item.lesson in lessons))
    used[item.name] += 1
    taken.append(item)
    return item


def _paper(seed: int, used: Counter[str]) -> list[list[Item]]:
    random = Random(f"paper {seed}")
    taken: dict[str, list[Item]] = {kind: [] for kind, _ in SHAPE}
    return [
        [
            _item(_pool(kind)[_chapter(kind, used, taken[kind], random)], used, taken[kind], random)
            for _ in range(STATEMENTS if kind == "true-false" else 1)
        ]
        for kind, _ in SHAPE
    ]


def draw_items(seed: int) -> list[list[Item]]:
    """The items of each exercise."""
    used: Counter[str] = Counter()
    for earlier in range(seed - seed % SERIES, seed):
        _paper(earlier, used)
    exercises, random = _paper(seed, used), Random(seed)
    taken = [item for items in exercises for item in items]
    for (kind, _), items in zip(SHAPE, exercises):
        # A computation has at least two parts, so a short drill is joined by another from its chapter.
        if kind == "drill" and len(find_drill(items[0].name).draw(seed).parts) == 1:
            others = [
                item for item in _pool(kind)[all_lessons()[items[0].lesson].chapter] if item not in taken
            ]
            items += [_item(others, used, taken, random)] if others else []
    return exercises


def _exercise(kind: str, marks: int, items: list[Item], seed: int) -> Exercise:
    if kind == "essay":
        lesson, name = items[0]
        essay = next(each for each in bank_of(all_lessons()[lesson]).essays if each.id == name)
        return Exercise(
            kind, marks, essay=msgspec.convert(with_figures_drawn(msgspec.to_builtins(essay)), Essay)
        )
    questions = [drawn(name, all_lessons()[lesson], Random(f"{seed} {name}")) for lesson, name in items]
    return Exercise(kind, marks, [with_figures_drawn(fields_of(question)) for question in questions])


def draw_paper(seed: int) -> StoredPaper:
    """A blank paper from today's course."""
    items = draw_items(seed)
    lessons = {item.lesson for each in items for item in each}
    topics = {
        lesson.id: Topic(lesson.title, chapter.id, chapter.title, chapter.number)
        for chapter in chapters()
        for lesson in chapter.lessons
        if lesson.id in lessons
    }
    return StoredPaper(seed, [_exercise(*shape, each, seed) for shape, each in zip(SHAPE, items)], topics)
