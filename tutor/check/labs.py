"""Holds a lab to every rule."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tutor.check import inputs, settings, soundness, teaching
from tutor.check.faults import Fault, caught, line_of
from tutor.check.trials import Rule
from tutor.course.contents import lab_lessons
from tutor.course.modules import find_lab

RULES: list[Rule] = [*soundness.RULES, *teaching.RULES, *settings.RULES, *inputs.RULES]


def lab_file(name: str) -> Path:
    return lab_lessons()[name].folder / f"{name}_lab.py".replace("-", "_")


def lab_faults(name: str, rules: Sequence[Rule] = RULES) -> list[Fault]:
    path = lab_file(name)

    def broken(rule: Rule) -> Iterator[Fault]:
        for clue, message in rule(find_lab(name)):
            yield Fault(path, line_of(path, clue, "class "), message)

    return list(dict.fromkeys(fault for rule in rules for fault in caught(broken(rule), path)))
