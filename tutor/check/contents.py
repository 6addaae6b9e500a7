"""Finds what is wrong in the table of contents."""

import re
import tomllib
from collections.abc import Iterator
from typing import Annotated

import msgspec

from tutor.check.faults import Fault, line_of
from tutor.course.contents import ROOT, chapters

CONTENTS = ROOT / "course.toml"


class _Lesson(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    title: str
    sections: Annotated[list[str], msgspec.Meta(min_length=1)]
    labs: list[str]
    drills: list[str]


class _Chapter(msgspec.Struct, forbid_unknown_fields=True):
    number: int
    id: str
    title: str
    lessons: list[dict[str, object]]
    exam: dict[str, int] = {}


def unreadable() -> list[Fault]:
    """Slips that stop the course from loading at all."""
    try:
        entries = tomllib.loads(CONTENTS.read_text("utf-8")).get("chapter", [])
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        return [
            Fault(CONTENTS, int(line[1]) if line else CONTENTS.read_text("utf-8").count("\n"), str(error))
        ]
    faults = []
    for chapter in entries:
        for entry, shape in [
            (chapter, _Chapter),
            *((lesson, _Lesson) for lesson in chapter.get("lessons", [])),
        ]:
            try:
                msgspec.convert(entry, shape)
            except msgspec.ValidationError as error:
                clues = (f'"{value}"' for value in (entry.values() if isinstance(entry, dict) else [entry]))
                faults.append(Fault(CONTENTS, line_of(CONTENTS, *clues), str(error)))
    return faults


def repeated_ids() -> Iterator[Fault]:
    lessons = [lesson for chapter in chapters() for lesson in chapter.lessons]
    labs = [name for lesson in lessons for name in lesson.labs]
    drills = [name for lesson in lessons for name in lesson.drills]
    quizzes = [*(lesson.id for lesson in lessons), *(chapter.id for chapter in chapters()), *drills]
    for names in (labs + drills, quizzes):
        for name in dict.fromkeys(name for name in names if names.count(name) > 1):
            last = CONTENTS.read_text("utf-8").rpartition(f'"{name}"')[0].count("\n") + 1
            yield Fault(CONTENTS, last, f"{name}: this id is used twice")
