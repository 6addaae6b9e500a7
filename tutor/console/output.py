"""Writes lines and JSON to standard output."""

import json
import math
import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tutor.render.lines import Line


def columns() -> int:
    return max(min(shutil.get_terminal_size().columns, 110), 20)


def print_lines(lines: Iterable["Line"], colour: bool = False) -> None:
    from tutor.render.lines import text_of

    if colour and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.segment import Segment, Segments

        Console().print(
            Segments(segment for line in lines for segment in (*line, Segment.line())), crop=False
        )
    else:
        print(text_of(lines), flush=True)


def jsonable(value: Any) -> Any:
    """Plain data for strict JSON, in which a number that is not finite is null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): jsonable(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(value: object) -> None:
    print(json.dumps(jsonable(value), allow_nan=False, indent=1))
