"""Writes lines and JSON to standard output."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tutor.playback.results import jsonable

if TYPE_CHECKING:
    from tutor.render.lines import Line
    from tutor.render.palette import Palette


def columns() -> int:
    return max(min(shutil.get_terminal_size().columns, 110), 20)


def _has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def chart_palette() -> "Palette":
    """In a pipe, charts show with textures what they would show with colours."""
    from tutor.render.palette import DARK

    return DARK if _has_colour() else DARK._replace(depth="none")


def print_lines(lines: Iterable["Line"], colour: bool = False) -> None:
    from tutor.render.lines import text_of

    if colour and _has_colour():
        from rich.console import Console
        from rich.segment import Segment, Segments

        Console().print(
            Segments(segment for line in lines for segment in (*line, Segment.line())), crop=False
        )
    else:
        print(text_of(lines), flush=True)


def print_json(value: object) -> None:
    print(json.dumps(jsonable(value), allow_nan=False, indent=1))
