"""Python source in the palette's colours."""

from functools import cache
from typing import Any

from rich.segment import Segment

from tutor.render.lines import Line, printable
from tutor.render.palette import Palette

# The first prefix that matches a token's type gives its colour.
_COLOURS: dict[str, int | str] = {
    "Token.Comment": "muted",
    "Token.Literal.String.Doc": "muted",
    "Token.Literal.String": 2,
    "Token.Literal.Number": 1,
    "Token.Keyword.Constant": 1,
    "Token.Keyword": 7,
    "Token.Operator.Word": 7,
    "Token.Name.Function": 0,
    "Token.Name.Class": 0,
    "Token.Name.Decorator": 0,
    "Token.Name.Builtin": 5,
}


def source_lines(code: str) -> list[str]:
    return [printable(line.removesuffix("\r").expandtabs(4)) for line in code.removesuffix("\n").split("\n")]


def highlight(code: str, palette: Palette, *, on: str = "background") -> list[Line]:
    """One line for each line of the source."""
    lines: list[Line] = [[]]
    for _, kind, text in _lexer().get_tokens_unprocessed("\n".join(source_lines(code)) + "\n"):
        ink = palette.ink(_colour(kind), on=on)
        for index, part in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if part:
                lines[-1].append(Segment(part, ink))
    return [list(Segment.simplify(line)) for line in lines[:-1]]


@cache
def _lexer() -> Any:
    from rich.syntax import Syntax  # brings in Pygments, which most screens never need

    return Syntax("", "python").lexer


@cache
def _colour(kind: object) -> int | str:
    return next((colour for prefix, colour in _COLOURS.items() if str(kind).startswith(prefix)), "text")
