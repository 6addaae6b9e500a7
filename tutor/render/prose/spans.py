"""The inside of a paragraph: emphasis, code spans, links and inline maths."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.segment import Segment
from rich.style import Style

from tutor.render.lines import Line, span
from tutor.render.maths import inline_lines
from tutor.render.maths.tree import MathsError
from tutor.render.palette import Palette
from tutor.render.wrap import GLUE, wrap

if TYPE_CHECKING:
    from markdown_it.token import Token

_TARGET = re.compile("(lab|lesson):[a-z0-9-]+")
_EMPHASIS = {"strong_open": Style(bold=True), "em_open": Style(italic=True)}
_PUNCTUATION = 2  # columns kept for a bracket or a full stop that touches a formula


def paragraph(tokens: Sequence[Token], width: int, palette: Palette, style: Style) -> list[Line]:
    """Inline tokens, wrapped to the width."""
    lines: list[Line] = [[]]
    styles = [style]
    for token in tokens:
        style = styles[-1]
        if token.nesting > 0:
            styles.append(style + (_EMPHASIS.get(token.type) or _link(str(token.attrs["href"]), palette)))
        elif token.nesting < 0:
            styles.pop()
        elif token.type == "hardbreak":
            lines.append([])
        elif token.type == "softbreak":
            lines[-1].append(Segment(" ", style))
        elif token.type == "code_inline":
            lines[-1].append(span(token.content, style + palette.ink(on="panel")))
        elif token.type.startswith("math_inline"):
            lines[-1] += _formula(token.content, width, palette, style)
        else:
            lines[-1].append(span(token.content.replace("\t", " "), style))
    return [row for line in lines for row in wrap(line, width)]


def unreadable(latex: str, palette: Palette) -> Line:
    """A formula that does not parse is shown as it was written, so the rest of the page survives."""
    return [span(" ".join(latex.split()), palette.ink("bad"))]


def _link(target: str, palette: Palette) -> Style:
    # Textual runs the action, so nothing but a plain id may reach it.
    action = {"@click": f"screen.follow('{target}')"} if _TARGET.fullmatch(target) else None
    return palette.ink("accent") + Style(underline=True, meta=action)


def _formula(latex: str, width: int, palette: Palette, style: Style) -> Line:
    """A formula as one unbreakable word, or as several when no line could hold it."""
    # Bold marks a vector, so a formula does not take it from the text around it.
    ink = style + palette.ink("maths")
    ink = ink + Style(bold=False, italic=False) if ink.bold or ink.italic else ink
    try:
        parts = inline_lines(latex, width, ink)
        if len(parts) > 1:
            parts = inline_lines(latex, width - _PUNCTUATION, ink)
    except MathsError:
        return unreadable(latex, palette)
    line: Line = []
    for part in parts:
        line += [Segment(" ", ink), *(Segment(text.replace(" ", GLUE), style) for text, style, _ in part)]
    return line[1:]
