"""Markdown with maths, rendered to styled lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.segment import Segment

from tutor.render.lines import Line, indent, span, width_of
from tutor.render.maths import display
from tutor.render.maths.tree import MathsError
from tutor.render.palette import Palette
from tutor.render.prose.code import highlight, source_lines
from tutor.render.prose.parser import parse
from tutor.render.prose.spans import paragraph, unreadable
from tutor.render.prose.tables import table
from tutor.render.wrap import chop, wrap

if TYPE_CHECKING:
    from markdown_it.token import Token

Figure = Callable[[str, int], list[Line]]

CALLOUTS = {
    "NOTE": ("Note", "accent"),
    "TRAP": ("Common confusion", "warning"),
    "ERRATUM": ("The notes are wrong here", "bad"),
    "TRY": ("Try it", "good"),
    "EXAM": ("In the exam", "maths"),
}
_CALLOUT = re.compile(rf"\[!({'|'.join(CALLOUTS)})\] *")
_FORMULA_INDENT = 4


def prose(
    markdown: str, width: int, palette: Palette, *, figure: Figure | None = None, flat: bool = False
) -> list[Line]:
    """A document as lines no wider than `width`.

    `figure` draws a fenced block marked `figure`, given its content and the width. `flat` is for
    screen readers and pipes: formulas stay on one row and nothing is drawn with box characters.
    """
    lines = _Page(palette, figure, flat).blocks(parse(markdown), width)
    while lines and not lines[-1]:
        lines.pop()
    # Only a figure, or indentation deeper than a very narrow window, can still be too wide.
    return [part for line in lines for part in chop(line, width)]


def _siblings(tokens: Sequence[Token]) -> Iterator[tuple[Token, Sequence[Token]]]:
    """Each outermost token, with the tokens that it encloses."""
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += token.nesting
        if depth == 0:
            yield tokens[start], tokens[start + 1 : index]
            start = index + 1


@dataclass
class _Page:
    palette: Palette
    figure: Figure | None
    flat: bool

    def blocks(self, tokens: Sequence[Token], width: int, tight: bool = False) -> list[Line]:
        lines: list[Line] = []
        for token, inside in _siblings(tokens):
            drawn = self.block(token, inside, max(width, 1))
            if lines and drawn and not tight:
                lines.append([])
            lines += drawn
        return lines

    def block(self, token: Token, inside: Sequence[Token], width: int) -> list[Line]:
        palette = self.palette
        match token.type:
            case "paragraph_open":
                words = inside[0].children
                return paragraph(words, width, palette, palette.ink()) if words else []
            case "heading_open":
                ink = palette.ink("accent" if token.tag in ("h1", "h2") else "text", bold=True)
                return paragraph(inside[0].children or [], width, palette, ink)
            case "bullet_list_open" | "ordered_list_open":
                return self.items(token, inside, width)
            case "blockquote_open":
                return self.quote(inside, width)
            case "table_open":
                return table(inside, width, palette, self.flat)
            case "math_block" | "math_block_label":
                return self.formula(token.content, token.info, width)
            case "fence" if token.info.strip() == "figure":
                return self.figure(token.content, width) if self.figure else []
            case "fence" | "code_block":
                return self.code(token.content, token.info.strip(), width)
            case "hr" if not self.flat:
                return [[Segment("─" * width, palette.ink("faint"))]]
        return []

    def items(self, token: Token, inside: Sequence[Token], width: int) -> list[Line]:
        items = [content for _, content in _siblings(inside)]
        if token.type == "ordered_list_open":
            first = int(token.attrs.get("start", 1))
            markers = [f"{first + index}. " for index in range(len(items))]
        else:
            markers = ["- " if self.flat else "◦ " if token.level > 1 else "• "] * len(items)
        size = len(markers[-1])
        tight = all(t.hidden for t in inside if t.type == "paragraph_open" and t.level == token.level + 2)
        lines: list[Line] = []
        for marker, content in zip(markers, items):
            if lines and not tight:
                lines.append([])
            lines += indent(
                self.blocks(content, width - size, tight) or [[]],
                [Segment(marker.rjust(size), self.palette.ink("accent"))],
                [Segment(" " * size, self.palette.ink())],
            )
        return lines

    def quote(self, inside: Sequence[Token], width: int) -> list[Line]:
        opens_with_text = bool(inside) and inside[0].type == "paragraph_open"
        found = _CALLOUT.match(inside[1].content) if opens_with_text else None
        title, colour = CALLOUTS[found[1]] if found else ("", "faint")
        if found and (words := inside[1].children):
            words[0].content = _CALLOUT.sub("", words[0].content, count=1)
            while words and words[0].type in ("text", "softbreak", "hardbreak") and not words[0].content:
                del words[0]
            if self.flat:
                words.insert(0, inside[1].copy(type="text", content=f"{title}: ", children=None))
        if self.flat:
            return self.blocks(inside, width)
        ink = self.palette.ink(colour, bold=True)
        heading = wrap([Segment(title, ink)], width - 2) if title else []
        return indent(heading + self.blocks(inside, width - 2), [Segment("▌ ", self.palette.ink(colour))])

    def formula(self, latex: str, name: str, width: int) -> list[Line]:
        ink = self.palette.ink("maths")
        try:
            lines = display(latex, width, ink, flat=self.flat)
        except MathsError:
            lines = wrap(unreadable(latex, self.palette), width)
        size = max(map(width_of, lines), default=0)
        margin = min(_FORMULA_INDENT, (width - size) // 2)
        lines = indent(lines, [Segment(" " * margin, ink)])
        if not name:
            return lines
        label = [span(f"({name})" if self.flat else name, self.palette.ink("muted"))]
        if lines and margin + size + _FORMULA_INDENT + width_of(label) <= width:
            middle = lines[(len(lines) - 1) // 2]
            gap = 2 if self.flat else width - width_of(middle) - width_of(label)
            middle += [Segment(" " * gap, ink), *label]
            return lines
        for part in wrap(label, width - margin):
            lines.append([Segment(" " * (margin if self.flat else width - width_of(part)), ink), *part])
        return lines

    def code(self, code: str, language: str, width: int) -> list[Line]:
        on = "background" if self.flat else "panel"
        ink = self.palette.ink(on=on)
        if language in ("python", "py"):
            lines = highlight(code, self.palette, on=on)
        else:
            lines = [[Segment(line, ink)] for line in source_lines(code)]
        parts = [[Segment(" ", ink), *part] for line in lines for part in chop(line, width - 2)]
        return [[*part, Segment(" " * (width - width_of(part)), ink)] for part in parts]
