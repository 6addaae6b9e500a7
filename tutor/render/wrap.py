"""Breaking styled lines to a width."""

import re

from rich.cells import cell_len
from rich.segment import Segment

from tutor.render.lines import Line, span, width_of
from tutor.render.palette import Palette

GLUE = "\xa0"  # shown as a space, but never a place to break
_RUNS = re.compile(" +|[^ ]+")


def sentence(text: str, width: int, palette: Palette, colour: str = "text") -> list[Line]:
    """Literal text, wrapped. Nothing in it is read as Markdown or maths."""
    return [line for part in text.split("\n") for line in wrap([span(part, palette.ink(colour))], width)]


def wrap(line: Line, width: int) -> list[Line]:
    """The line broken at its spaces, and inside a word only when the word is wider than `width`."""
    lines: list[Line] = [[]]
    used = 0
    for spaces, word in _words(line):
        size = width_of(word)
        needed = used + width_of(spaces) + size
        if needed <= width:
            lines[-1] += spaces + word
            used = needed
            continue
        if not lines[-1]:
            lines.pop()
        lines += [word] if size <= width else chop(word, width)
        used = width_of(lines[-1])
    return [list(Segment.simplify(line)) for line in lines]


def chop(line: Line, width: int) -> list[Line]:
    """The line cut wherever it reaches `width`. An accent stays with its letter."""
    width = max(width, 1)
    if width_of(line) <= width:
        return [line]
    lines: list[Line] = [[]]
    for text, style, _ in line:
        for character in text:
            piece = Segment(character if cell_len(character) <= width else "…", style)
            # Measured whole, since a variation selector widens the character before it.
            longer = list(Segment.simplify([*lines[-1], piece]))
            if width_of(longer) <= width:
                lines[-1] = longer
            else:
                lines.append([piece])
    return lines


def _words(line: Line) -> list[tuple[Line, Line]]:
    """Each word, which may change style midway, with the spaces before it."""
    words: list[tuple[Line, Line]] = [([], [])]
    for text, style, _ in line:
        for run in _RUNS.findall(text):
            if run[0] != " ":
                words[-1][1].append(Segment(run.replace(GLUE, " "), style))
            elif words[-1][1]:
                words.append(([Segment(run, style)], []))
            else:
                words[-1][0].append(Segment(run, style))
    return words if words[-1][1] else words[:-1]
