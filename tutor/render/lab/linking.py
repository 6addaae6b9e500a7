"""Gives a term in the formula, or a word in the narration, the colour of its mark."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from rich.segment import Segment

from lessons.kit.marks import Colour
from tutor.render.lines import Line
from tutor.render.palette import Palette


@lru_cache(maxsize=64)
def _pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    """The longest term wins, and none is found inside a Latin word."""
    options = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    return re.compile(f"(?<![A-Za-z])(?:{options})(?![A-Za-z0-9])|(?=[^A-Za-z])(?:{options})(?![A-Za-z0-9])")


def linked(line: Line, colours: Mapping[str, Colour], palette: Palette) -> Line:
    if not colours:
        return line
    text = "".join(segment.text for segment in line).replace("\xa0", " ")
    matches = list(_pattern(tuple(colours)).finditer(text))
    if not matches:
        return line
    styles = [segment.style for segment in line for _ in segment.text]
    for match in matches:
        styles[match.start() : match.end()] = [palette.ink(colours[match[0]], bold=True)] * len(match[0])
    whole = "".join(segment.text for segment in line)
    cuts = [0, *(at for at in range(1, len(whole)) if styles[at] is not styles[at - 1]), len(whole)]
    return [Segment(whole[start:end], styles[start]) for start, end in pairwise(cuts)]
