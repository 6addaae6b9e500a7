"""Reads a lesson's written questions and essays from its TOML file."""

import re
import tomllib
from functools import cache
from typing import Literal, NamedTuple

import msgspec

from lessons.questions import Choose, Compute, Mistake, Option, Order, Part, Question, flatten
from tutor.course.contents import Lesson, find_lesson

Kind = Literal[
    "choice",
    "multi",
    "true-false",
    "number",
    "vector",
    "order",
    "chart",
    "snippet",
    "parts",
    "story",
    "derivation",
]
Value = float | list[float | list[float]]
SOUND = "The code is sound."


class ContentError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class WrittenOption(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    right: bool = False
    why: str = ""


class WrittenMistake(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    value: Value
    why: str


class WrittenPart(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    prompt: str
    options: list[WrittenOption] = []
    several: bool = False
    steps: list[str] = []
    answer: Value | None = None
    working: str = ""  # arithmetic in the question's own numbers, which must give the answer
    decimals: int = 2
    whole: bool = False
    either_sign: bool = False
    also: list[Value] = []
    leeway: float | None = None
    mistakes: list[WrittenMistake] = []


class Written(WrittenPart, kw_only=True):
    id: str
    kind: Kind
    explanation: str = ""
    hint: str = ""
    verdict: bool | None = None  # of a true-false statement; its options are the reasons
    parts: list[WrittenPart] = []
    figure: str = ""
    code: str = ""
    faulty: int = 0  # the line at fault, from 1; 0 when the code is sound
    fix: str = ""  # that line, corrected
    setup: str = ""  # hidden code that a test runs before the snippet
    proof: str = ""  # and after it: assertions that only sound code passes


class Essay(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    kind: Literal["describe", "compare", "derive"]
    prompt: str
    answer: str
    rubric: list[str]
    lesson: str = ""


class Bank(NamedTuple):
    written: list[Written]
    questions: list[Question]
    essays: list[Essay]
    lines: dict[str, list[int]]  # where each question and each essay starts in the file


def _part(part: WrittenPart, prompt: str, several: bool = False) -> Part:
    if part.options:
        options = [Option(option.text, option.right, option.why) for option in part.options]
        return Choose(prompt, options, several or part.several)
    if part.steps:
        return Order(prompt, part.steps)
    if part.answer is None:
        raise ValueError("it needs options, steps or an answer")
    mistakes = [Mistake(mistake.name, mistake.value, mistake.why) for mistake in part.mistakes]
    decimals = None if part.whole else part.decimals
    leeway = () if part.leeway is None else (part.leeway,) * len(flatten(part.answer))
    return Compute(prompt, part.answer, decimals, mistakes, part.also, part.either_sign, leeway)


def _snippet(written: Written) -> Choose:
    lines = written.code.strip("\n").split("\n")
    if not 0 <= written.faulty <= len(lines) or bool(written.faulty) != bool(written.fix):
        raise ValueError("`faulty` must be a line of the code, and go with a `fix`")
    options = [
        Option(f"{number:>2}  {line}", number == written.faulty, "That line does its job.")
        for number, line in enumerate(lines, 1)
    ]
    options.append(Option(SOUND, not written.faulty, "One line is at fault."))
    return Choose("Pick the faulty line, if there is one.", options, shuffle=False, literal=True)


def _question(written: Written, lesson: str) -> Question:
    prompt, explanation = written.prompt.strip(), written.explanation.strip()
    parts: list[Part]
    if written.figure:
        prompt += f"\n\n```figure\n{written.figure}\n```"
    if written.kind == "true-false":
        if written.verdict is None:
            raise ValueError("a true-false statement needs a `verdict`")
        why = f"The statement is {str(written.verdict).lower()}."
        verdicts = [Option(str(verdict), verdict == written.verdict, why) for verdict in (True, False)]
        parts = [Choose("True or false?", verdicts, shuffle=False), _part(written, "Why?")]
    elif written.kind == "snippet":
        parts = [_snippet(written)]
        if written.fix and explanation:
            explanation += f"\n\nLine {written.faulty} should read:\n\n```python\n{written.fix.strip()}\n```"
    elif written.parts:
        parts = [_part(part, part.prompt) for part in written.parts]
    else:
        parts = [_part(written, "", written.kind == "multi")]
    return Question(prompt, parts, explanation, written.hint, None, written.id, written.kind, lesson)


@cache
def _bank(name: str) -> Bank:
    text = (find_lesson(name).folder / "questions.toml").read_text("utf-8")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        raise ContentError(int(place[1]) if place else 1, str(error)) from error
    bank = Bank([], [], [], {})
    for key, entries in document.items():
        if key not in ("question", "essay"):
            raise ContentError(1, f"unknown table '{key}'")
        starts = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith(f"[[{key}]]")]
        for line, entry in zip(starts, entries, strict=True):
            try:
                if key == "essay":
                    bank.essays.append(msgspec.convert({**entry, "lesson": name}, Essay))
                else:
                    bank.written.append(msgspec.convert(entry, Written))
                    bank.questions.append(_question(bank.written[-1], name))
            except (msgspec.ValidationError, ValueError) as error:
                raise ContentError(line, str(error)) from error
        bank.lines[key] = starts
    return bank


def bank_of(lesson: Lesson) -> Bank:
    return _bank(lesson.id)
