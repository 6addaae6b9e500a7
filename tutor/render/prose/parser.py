"""The lessons' Markdown: CommonMark with tables and dollar maths, and without HTML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

# The block parser would split a table cell at the bars of $|x|$, turn $\|w\|$ into $|w|$, and reject
# a formula named "TD(0)". While it runs, Unicode noncharacters stand in for those marks.
_BAR, _OPEN, _CLOSE = "\ufdd0\ufdd1\ufdd2"
_RESTORED = str.maketrans(_BAR + _OPEN + _CLOSE, "|()")
_SPANS = re.compile(r"\\.|`[^`\n]*`|(\$(?:\\.|[^\\$\n])+\$)")
_NAME = re.compile(r"(\$\$ *\()([^$\n]+)(\) *)$", re.MULTILINE)


def parse(markdown: str) -> list[Token]:
    """The tokens of a document. A named formula is a `math_block_label` whose `info` is the name."""
    return _parser().parse(markdown)


def maths_in(markdown: str) -> Iterator[tuple[int, str, bool]]:
    """Each formula: its line, counted from 1, its LaTeX, and whether it is displayed."""
    line = 1
    for token in parse(markdown):
        line = token.map[0] + 1 if token.map else line
        if token.type.startswith("math_block"):
            yield line, token.content.strip(), True
        for child in token.children or ():
            if child.type.startswith("math_inline"):
                yield line, child.content.strip(), False
            line += child.content.count("\n") + (child.type in ("softbreak", "hardbreak"))


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, label_normalizer=str.strip, double_inline=True, allow_blank_lines=False)
    parser.core.ruler.before("block", "hide_marks", _hide_marks)
    parser.core.ruler.after("block", "restore_marks", _restore_marks)
    parser.block.ruler.before("math_block", "formula_ahead", _formula_ahead, {"alt": ["paragraph"]})
    return parser


def _hide_marks(state: StateCore) -> None:
    if "|" in state.src:
        state.src = _SPANS.sub(lambda found: found[0].replace("|", _BAR) if found[1] else found[0], state.src)
    state.src = _NAME.sub(
        lambda found: found[1] + found[2].replace("(", _OPEN).replace(")", _CLOSE) + found[3], state.src
    )


def _restore_marks(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.translate(_RESTORED)
        token.info = token.info.translate(_RESTORED)


def _formula_ahead(state: StateBlock, line: int, _end: int, looking_ahead: bool) -> bool:
    """Lets a displayed formula end a paragraph with no blank line between them."""
    return looking_ahead and state.src.startswith("$$", state.bMarks[line] + state.tShift[line])
