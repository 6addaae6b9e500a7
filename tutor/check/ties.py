"""Checks the numbers of a lesson against the expressions that its comments tie them to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tutor.check.chains import agrees, half_unit
from tutor.course.pages import TIE
from tutor.quiz.arithmetic import Unreadable, evaluate

EACH_ROW = "rows:"
_NUMBER = re.compile(
    r"""
    [_^](?:\{[^{}]*\}|\d) | \]\([^)]*\) | `[^`]*`  # scripts, addresses and code hold no worked numbers
    | (?P<sign>(?<![\w)])[-−])?
      (?: \\t?frac(?:\{(?P<top>\d+)\}\{(?P<bottom>\d+)\}|(?P<digits>\d\d))
        | (?<![^\W_])(?P<plain>\d+/\d+(?!\.?\d) | \d+(?:(?:,|\{,\})\d{3}(?!\d))*(?:\.\d+)?) )
    """,
    re.VERBOSE,
)


class Number(NamedTuple):
    text: str  # as `evaluate` reads it
    start: int
    end: int


def numbers_in(text: str) -> list[Number]:
    """The numbers that a reader sees. A fraction of whole numbers counts as one."""
    numbers = []
    for found in _NUMBER.finditer(text):
        if found["plain"]:
            size = re.sub("[{,}]", "", found["plain"])
        elif found["top"] or found["digits"]:
            size = "/".join(found["digits"] or (found["top"], found["bottom"]))
        else:
            continue
        numbers.append(Number(f"-{size}" if found["sign"] else size, *found.span()))
    return numbers


def entries_of(working: str, names: dict[str, float]) -> list[str]:
    """The expressions between the commas. Each `name = expression;` before them is added to `names`."""
    *definitions, rest = working.split(";")
    for definition in definitions:
        name, _, expression = definition.partition("=")
        names[name.strip()] = evaluate(expression, names)
    entries: list[str] = []
    for piece in rest.split(","):
        if entries and entries[-1].count("(") > entries[-1].count(")"):
            entries[-1] += f",{piece}"
        elif piece.strip():
            entries.append(piece.strip())
    return entries


def _tie_faults(text: str, tie: str, names: dict[str, float]) -> Iterator[str]:
    """A tie of n entries is about the last n numbers in the text before it."""
    entries, numbers = entries_of(tie, names), numbers_in(text)
    if len(entries) > len(numbers):
        yield f"the comment has {len(entries)} entries, but follows {len(numbers)} numbers"
        return
    for entry, number in zip(entries, numbers[len(numbers) - len(entries) :]):
        name, _, expression = (part.strip() for part in entry.rpartition("="))
        if expression == "_":
            continue
        value = evaluate(number.text if expression == "?" else expression, names)
        if not agrees(evaluate(number.text), value, 0 if "/" in number.text else half_unit(number.text)):
            yield f"{expression} is {value:.6g}, not {number.text}"
        if name:
            names[name] = value


def _ties(source: str) -> Iterator[tuple[int, str, str]]:
    """Each tie with its line and the text that it is about. One in a table's header may serve every row."""
    for_rows = ""
    for line, text in enumerate(source.split("\n"), 1):
        if not text.startswith("|"):
            for_rows = ""
        elif for_rows and text.strip("|-: "):
            yield line, TIE.sub("", text), for_rows
        for found in TIE.finditer(text):
            tie = found[1].strip()
            if tie.startswith(EACH_ROW):
                for_rows = tie.removeprefix(EACH_ROW)
            else:
                yield line, TIE.sub("", text[: found.start()]), tie


def tie_faults(source: str) -> Iterator[tuple[int, str]]:
    """Each number that differs from its expression, with its line. Names last to the end of the lesson."""
    names: dict[str, float] = {}
    for line, text, tie in _ties(source):
        try:
            for message in _tie_faults(text, tie, names):
                yield line, message
        except Unreadable as error:
            yield line, f"the comment '{tie.strip()}' cannot be evaluated: {error}"
    for line, text in enumerate(source.split("\n"), 1):
        if "<!--" in TIE.sub("", text):
            yield line, "a comment must end on the line where it starts"
        if not text.startswith("|") and any(tie.strip().startswith(EACH_ROW) for tie in TIE.findall(text)):
            yield line, f"a comment that starts with '{EACH_ROW}' belongs in the header of a table"
