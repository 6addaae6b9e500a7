"""A fault in the course, and how to find the line that it is on."""

import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tutor.course.contents import ROOT


class Fault(NamedTuple):
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path.relative_to(ROOT.parent).as_posix()}:{self.line}: {self.message}"


def line_of(path: Path, *clues: str) -> int:
    """The first line that holds the first of these texts to occur; 1 if none does."""
    text = path.read_text("utf-8")
    return next((text.count("\n", 0, text.index(clue)) + 1 for clue in clues if clue in text), 1)


def caught(faults: Iterable[Fault], otherwise: Path) -> Iterator[Fault]:
    """The faults, and then any exception that finding them raised, at the last line of a lesson that ran."""
    try:
        yield from faults
    except Exception as error:  # a lesson's code can fail in any way, and each is a fault in it
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        ours = [(Path(name), line or 1) for name, line in places if Path(name).is_relative_to(ROOT)]
        authored = [place for place in ours if not place[0].is_relative_to(ROOT / "kit")]
        yield Fault(*(authored[-1] if authored else (otherwise, 1)), f"{type(error).__name__}: {error}")
