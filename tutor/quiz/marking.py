"""Marks one part of a question. The app, plain mode and the mock paper all come through here."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Any

from lessons.questions import Choose, Compute, Order, Part, Question, Satisfy, flatten
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.reading import read_numbers

LETTERS = "abcdefghijklmnopqrstuvwxyz"
_THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9])")


@dataclass(frozen=True)
class Verdict:
    right: bool
    read_as: str = ""  # how typed numbers were understood
    why: str = ""  # Markdown
    mistake: str = ""


def arranged(question: Question, seed: int) -> Question:
    """The question with its options in a shuffled order that the seed fixes."""
    random = Random(f"{question.id} {seed}")
    parts: list[Part] = []
    for part in question.parts:
        if isinstance(part, Choose) and part.shuffle:
            part = replace(part, options=random.sample(list(part.options), len(part.options)))
        elif isinstance(part, Order):
            shown = list(range(len(part.steps)))
            while len(shown) > 1 and shown == sorted(shown):
                random.shuffle(shown)
            part = replace(part, shown=shown)
        parts.append(part)
    return replace(question, parts=parts)


def choices(part: Choose | Order) -> list[str]:
    """What the learner picks from, as it is shown."""
    if isinstance(part, Choose):
        return [option.text for option in part.options]
    return [part.steps[index] for index in part.shown or range(len(part.steps))]


def right_picks(part: Choose | Order) -> list[int]:
    if isinstance(part, Order):
        shown = list(part.shown or range(len(part.steps)))
        return [shown.index(step) for step in range(len(shown))]
    return [index for index, option in enumerate(part.options) if option.right]


def write_picks(picks: Sequence[int]) -> str:
    return " ".join(LETTERS[index] if index < len(LETTERS) else str(index + 1) for index in picks)


def read_picks(part: Choose | Order, text: str) -> list[int]:
    """Options named by letter or by number, with or without anything between them."""
    names = [choice.lower() for choice in choices(part)]
    text = text.strip().lower()
    if names == ["true", "false"] and text in ("t", "f", "true", "false"):
        return [int(text[0] == "f")]
    words = re.findall(r"[0-9]{1,3}|\S", re.sub(r"\band\b|[,;().>→-]", " ", text[:200]))
    picks = [int(word) - 1 if word.isascii() and word.isdigit() else LETTERS.find(word) for word in words]
    span = f"from a to {write_picks([len(names) - 1])}"
    if isinstance(part, Order):
        if sorted(picks) != list(range(len(names))):
            raise Unreadable(f"Give every letter {span} once, in the right order.")
    elif not picks or not set(picks) <= set(range(len(names))) or (len(picks) > 1 and not part.several):
        raise Unreadable(f"Give {'the letters' if part.several else 'one letter'} {span}.")
    return picks


def _shape(value: Any) -> tuple[int, int]:
    plain = value.tolist() if hasattr(value, "tolist") else value
    matrix = isinstance(plain, list | tuple) and len(flatten(plain[0])) > 1
    return (len(plain), len(flatten(plain[0]))) if matrix else (1, len(flatten(plain)))


def _written(values: Sequence[str], columns: int) -> str:
    rows = [", ".join(values[start : start + columns]) for start in range(0, len(values), columns)]
    return (values[0] if len(values) == 1 else f"({'; '.join(rows)})").replace("-", "−")


def instruction(part: Part) -> str:
    """The form and the precision of the answer. The marker holds the answer to exactly this."""
    if isinstance(part, Choose):
        return "Pick all that apply." if part.several else ""
    if isinstance(part, Order):
        return "Put them in order."
    rows, columns = _shape(part.example if isinstance(part, Satisfy) else part.answer)
    whole = isinstance(part, Compute) and part.decimals is None
    noun = "whole number" if whole else "number"
    form = f"A {noun}" if rows * columns == 1 else f"{columns} {noun}s, separated by commas"
    if rows > 1:
        form = f"A {rows}×{columns} matrix, with ';' between its rows"
    if isinstance(part, Satisfy) or whole:
        return f"{form}."
    if part.places == 0:
        return f"{form}, to the nearest whole number."
    carry = f" Carry at least {part.places + 1} decimals in your working." if part.leeway else ""
    return f"{form}, to {part.places} decimal{'s' if part.places > 1 else ''}.{carry}"


def _rounded(value: float, places: int) -> str:
    """Halves go away from zero, as they do on paper."""
    text = f"{value + math.copysign(1e-9 * 10**-places, value):.{places}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def model_answer(part: Part) -> str:
    """A right answer as it could be typed."""
    if isinstance(part, Compute):
        return _written([_rounded(value, part.places) for value in part.values], _shape(part.answer)[1])
    if isinstance(part, Satisfy):
        return _written([_rounded(value, 6) for value in flatten(part.example)], _shape(part.example)[1])
    picks = right_picks(part)
    return write_picks(picks if isinstance(part, Order) or part.several else picks[:1])


def mark(part: Part, text: str) -> Verdict:
    """Raises Unreadable, with a hint, for an answer that is neither right nor wrong."""
    if isinstance(part, Order):
        return Verdict(read_picks(part, text) == right_picks(part))
    if isinstance(part, Choose):
        picks, right = set(read_picks(part, text)), set(right_picks(part))
        wrong = [part.options[index] for index in sorted(picks - right)]
        why = " ".join(option.why for option in wrong) or "More of them are right."
        if not wrong and (picks == right or not part.several):
            return Verdict(True)
        return Verdict(False, "", why, wrong[0].mistake if wrong else "")
    rows, columns = _shape(part.example if isinstance(part, Satisfy) else part.answer)
    typed = read_numbers(text, rows * columns)
    read_as = _written([f"{value + 0.0:.8g}" for value in typed], columns)
    if isinstance(part, Satisfy):
        try:
            return Verdict(bool(part.holds(typed)), read_as)
        except ArithmeticError:
            return Verdict(False, read_as)
    if part.accepts(typed):
        return Verdict(True, read_as)
    if part.decimals is None and (grouped := _THOUSANDS.search(text)):
        raise Unreadable(f"A whole number is wanted. If {grouped[0]} means thousands, type it with no point.")
    # A wrong method that fits without rounded working is the likelier one.
    for leeway, mistake in product(((), part.leeway), part.mistakes):
        if part.near(typed, mistake.value, leeway):
            return Verdict(False, read_as, mistake.why, mistake.name)
    if part.places and replace(part, decimals=part.places - 1).near(typed, part.answer):
        return Verdict(False, read_as, "Close, but not to the precision asked for.")
    return Verdict(False, read_as)


def score(question: Question, verdicts: Sequence[Verdict | None]) -> float:
    """The share of parts that are right. A verdict without its reason scores nothing, as in the exam."""
    right = sum(bool(verdict and verdict.right) for verdict in verdicts)
    share = right / len(question.parts)
    return float(share == 1) if question.kind == "true-false" else share
