"""An exercise as it was set. It is stored whole, so that no change to the course can reach it."""

import re
from functools import cached_property
from typing import Any, get_args

import msgspec

from lessons.band import Band
from lessons.questions import LabLink, Part, Question, Satisfy
from tutor.course.written import Essay
from tutor.render.lines import text_of
from tutor.render.markdown import markdown
from tutor.render.palette import DARK

TITLES = {
    "essay": "Essay",
    "snippet": "Code snippet",
    "true-false": "True or false",
    "story": "Model the story",
    "drill": "Computation",
}
PART_TYPES = {part.__name__: part for part in get_args(Part)}
Fields = dict[str, Any]


class Topic(msgspec.Struct):
    """A lesson, and its place in the course when the paper was set."""

    title: str
    chapter: str
    chapter_title: str
    chapter_number: int


class Exercise(msgspec.Struct, dict=True):
    kind: str
    marks: int
    asked: list[Fields] = []  # the questions, as `fields_of` gives them
    essay: Essay | None = None
    withdrawn: list[str] = []  # the ids of questions whose wording was never stored

    @property
    def title(self) -> str:
        return TITLES.get(self.kind, self.kind.capitalize())

    @cached_property
    def questions(self) -> list[Question]:
        return [question_from(fields) for fields in self.asked]


def fields_of(question: Question) -> Fields:
    """The question as JSON values, with the type of each part."""
    fields: Fields = msgspec.json.decode(msgspec.json.encode(question, enc_hook=lambda array: array.tolist()))
    for part, stored in zip(question.parts, fields["parts"]):
        stored["type"] = type(part).__name__
    return fields


def question_from(fields: Fields) -> Question:
    return Question(
        fields["prompt"],
        [_part_from(part) for part in fields["parts"]],
        fields["explanation"],
        hint=fields["hint"],
        lab=msgspec.convert(fields["lab"], LabLink | None),
        id=fields["id"],
        kind=fields["kind"],
        lesson=fields["lesson"],
    )


def _part_from(fields: Fields) -> Part:
    if fields["type"] == "Satisfy":
        return Satisfy(fields["prompt"], fields["example"], Band(**fields["holds"]))
    part: Part = msgspec.convert(fields, PART_TYPES[fields["type"]])
    return part


def with_figures_drawn(value: Any) -> Any:
    """A figure names a lab, which may change, so every text in the value gets the picture in its place."""
    if isinstance(value, list):
        return [with_figures_drawn(each) for each in value]
    if isinstance(value, dict):
        return {name: with_figures_drawn(each) for name, each in value.items()}
    if not isinstance(value, str):
        return value

    def picture(figure: re.Match[str]) -> str:
        return f"```\n{text_of(markdown(figure[0], 72, DARK._replace(depth='none')))}\n```"

    return re.sub(r"```figure\n.*?```", picture, value, flags=re.DOTALL)
