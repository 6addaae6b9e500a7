"""Finds labs and drills in the lessons' modules, importing only the one that is needed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lessons.errors import unknown
from tutor.course.contents import Lesson, all_lessons, drill_lessons, lab_lessons

if TYPE_CHECKING:
    from lessons.kit.drill import Drill
    from lessons.kit.lab import Lab


def labs_of(lesson: Lesson) -> "dict[str, type[Lab[Any]]]":
    return {name: find_lab(name) for name in lesson.labs}


def drills_of(lesson: Lesson) -> "dict[str, Drill]":
    drills = import_module(f"{lesson.module}.drills").DRILLS if lesson.drills else []
    return {drill.id: drill for drill in drills}


def find_lab(name: str) -> "type[Lab[Any]]":
    if name.lower() not in lab_lessons():
        lesson = all_lessons().get(name.lower())
        raise unknown("lab", name, lesson.labs if lesson and lesson.labs else lab_lessons())
    module = f"{lab_lessons()[name.lower()].module}.{name.lower()}_lab".replace("-", "_")
    from lessons.kit.lab import Lab  # NumPy comes with it, and the home screen must not wait for that

    for value in vars(import_module(module)).values():
        if isinstance(value, type) and issubclass(value, Lab) and getattr(value, "id", "") == name.lower():
            return value
    raise ImportError(f"{module} defines no subclass of Lab")


def find_drill(name: str) -> "Drill":
    return drills_of(drill_lessons()[name])[name]
