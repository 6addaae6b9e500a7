"""Upgrades a paper from the first release, which stored a seed and ids in place of its questions.

`first_papers.json.gz` holds what that release asked, and must never be made again from a later course: its
essays, its written questions before shuffling, and the drills of papers 0 to 100. A drill on any other
paper cannot be known, so it is withdrawn.
"""

import gzip
from functools import cache
from pathlib import Path
from random import Random

import msgspec

from tutor.exam.exercise import Fields

SHAPE = [("essay", 7), ("essay", 7), ("snippet", 2), ("true-false", 2), ("true-false", 2), ("story", 2)]
SHAPE += [("drill", 4), ("drill", 4)]


class FirstPaper(msgspec.Struct):
    seed: int
    items: list[list[tuple[str, str]]]  # the lesson and the id of each item of each exercise


class Archive(msgspec.Struct):
    topics: dict[str, Fields]
    essays: dict[str, Fields]
    written: dict[str, Fields]
    drills: dict[str, Fields]  # by the paper's seed and the drill's id


@cache
def _archive() -> Archive:
    return msgspec.json.decode(
        gzip.decompress(Path(__file__).with_suffix(".json.gz").read_bytes()), type=Archive
    )


def _question(name: str, seed: int) -> Fields | None:
    """With its options in the order that the stored letters refer to."""
    if name not in _archive().written:
        return _archive().drills.get(f"{seed} {name}")
    question = _archive().written[name]
    random = Random(f"{name} {Random(f'{seed} {name}').getrandbits(32)}")
    parts = [
        part | {"options": random.sample(part["options"], len(part["options"]))}
        if part.get("shuffle")
        else part
        for part in question["parts"]
    ]
    return question | {"parts": parts}


def _exercise(kind: str, marks: int, names: list[str], seed: int) -> Fields:
    found = [_archive().essays.get(name) if kind == "essay" else _question(name, seed) for name in names]
    if not found or None in found:
        return {"kind": kind, "marks": marks, "withdrawn": names}
    return {"kind": kind, "marks": marks} | ({"essay": found[0]} if kind == "essay" else {"asked": found})


def with_questions(fields: Fields) -> Fields:
    first = msgspec.convert(fields, FirstPaper)
    exercises = [
        _exercise(kind, marks, [name for _, name in items], first.seed)
        for (kind, marks), items in zip(SHAPE, first.items)
    ]
    lessons = {lesson for items in first.items for lesson, _ in items}
    topics = {lesson: topic for lesson, topic in _archive().topics.items() if lesson in lessons}
    return fields | {"exercises": exercises, "topics": topics}
