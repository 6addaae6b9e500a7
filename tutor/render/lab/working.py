"""Writes a step's formula out in numbers, with enough digits that a calculator gives the result shown."""

import re
from collections.abc import Mapping, Sequence

from lessons.kit.marks import Colour
from lessons.kit.working import Calc
from tutor.quiz.calculator import RESULT_DIGITS, digits_needed, operand
from tutor.render.lab.linking import linked
from tutor.render.lines import Line, indent, span, width_of
from tutor.render.maths import inline
from tutor.render.palette import Palette
from tutor.render.wrap import wrap

_TOKEN = re.compile(r"(\d+\.?\d*(?:e[-+]?\d+)?)|([A-Za-z_]\w*)|(\S)")
_WORDS = {"sqrt": "√", "sigmoid": "σ", "log2": "log₂", "pi": "π"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def numbers(calc: Calc, digits: int) -> list[tuple[str, str]]:
    """The expression with its values put in: each piece of text, with the name of the value that it is."""
    pieces: list[tuple[str, str]] = []
    previous = "("
    for match in _TOKEN.finditer(calc.expression):
        literal, name, sign = match.groups()
        if name in calc.values:
            piece = operand(calc.values[name], digits)
            raised = calc.expression[match.end() :].lstrip().startswith("^")
            if (piece.startswith("−") and (previous not in "(," or raised)) or (raised and "e" in piece):
                piece = f"({piece})"
        elif sign in ("+", "-") and previous not in "(,*/^+-":
            piece = f" {sign} ".replace("-", "−")
        elif sign:
            piece = {"*": " · ", "/": " / ", ",": ", ", "-": "−"}.get(sign, sign)
        else:
            piece = _WORDS.get(name, name or literal)
        if previous == "^" and piece.isdecimal():
            pieces.pop()
            piece = piece.translate(_RAISED)
        pieces.append((piece, name or ""))
        previous = sign or "value"
    return pieces


def _figures(calc: Calc, palette: Palette) -> Line:
    digits = digits_needed(calc)
    pieces, result = numbers(calc, digits), operand(calc.result, min(digits, RESULT_DIGITS))
    line = [span(f"{calc.label} = ".lstrip(), palette.ink())]
    if "".join(text for text, _ in pieces) != result:
        line += [
            span(text, palette.ink(calc.colours.get(name, "text"), bold=name in calc.colours))
            for text, name in pieces
        ]
        line.append(span(" = ", palette.ink()))
    return [*line, span(result, palette.ink(calc.colours.get("result", "text"), bold=True))]


def working_lines(
    working: Sequence[Calc | str], width: int, palette: Palette, colours: Mapping[str, Colour] | None = None
) -> list[Line]:
    """With `colours`, the rest of a formula is plain, so that the terms that name a mark stand out."""
    lines: list[Line] = []
    for entry in working:
        latex = entry if isinstance(entry, str) else entry.symbols
        symbols = inline(latex, palette.ink("text" if colours else "maths")) if latex else []
        symbols = linked(symbols, colours or {}, palette)
        if isinstance(entry, str):
            lines += wrap(symbols, width)
            continue
        figures = _figures(entry, palette)
        gap = span("    " if entry.label else " ", palette.ink())
        if symbols and width_of([*symbols, gap, *figures]) <= width:
            lines.append([*symbols, gap, *figures])
        else:
            lines += wrap(symbols, width) if symbols else []
            lines += indent(wrap(figures, max(width - 2, 1)), [span("  ", palette.ink())])
    return lines
