"""The table of contents. It is all that the home screen needs, so it imports nothing heavy."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import lessons
from lessons.errors import InputError, unknown

ROOT = Path(lessons.__file__).parent


class Lesson(NamedTuple):
    id: str
    title: str
    chapter: str
    sections: list[str]
    labs: list[str]
    drills: list[str]

    @property
    def module(self) -> str:
        return f"lessons.{self.chapter}.{self.id}".replace("-", "_")

    @property
    def section(self) -> str:
        """The first numbered section of the course that it covers."""
        return next((section for section in self.sections if section[0].isdigit()), self.sections[0])

    @property
    def folder(self) -> Path:
        return ROOT.parent.joinpath(*self.module.split("."))


class Chapter(NamedTuple):
    number: int
    id: str
    title: str
    exam: dict[str, int]  # how often past papers set each kind of exercise on it
    lessons: list[Lesson]


@cache
def chapters() -> list[Chapter]:
    return [
        Chapter(
            entry["number"],
            entry["id"],
            entry["title"],
            entry.get("exam", {}),
            [Lesson(chapter=entry["id"], **fields) for fields in entry["lessons"]],
        )
        for entry in tomllib.loads((ROOT / "course.toml").read_text("utf-8"))["chapter"]
    ]


@cache
def all_lessons() -> dict[str, Lesson]:
    return {lesson.id: lesson for chapter in chapters() for lesson in chapter.lessons}


@cache
def lab_lessons() -> dict[str, Lesson]:
    return {lab: lesson for lesson in all_lessons().values() for lab in lesson.labs}


@cache
def drill_lessons() -> dict[str, Lesson]:
    return {drill: lesson for lesson in all_lessons().values() for drill in lesson.drills}


def find_lesson(name: str) -> Lesson:
    if name.lower() not in all_lessons():
        if owner := lab_lessons().get(name.lower()) or drill_lessons().get(name.lower()):
            raise InputError(f"There is no lesson '{name}'; did you mean '{owner.id}', which teaches it?")
        raise unknown("lesson", name, all_lessons())
    return all_lessons()[name.lower()]
