"""Writes a step's formula out in numbers, with enough digits that a calculator gives the result shown."""

import re
from collections.abc import Sequence

from lessons.kit.working import Calc
from tutor.quiz.calculator import digits_needed, operand
from tutor.render.lines import Line, indent, span, width_of
from tutor.render.maths import inline
from tutor.render.palette import Palette
from tutor.render.wrap import wrap

_TOKEN = re.compile(r"(\d+\.?\d*(?:e[-+]?\d+)?)|([A-Za-z_]\w*)|(\S)")
_WORDS = {"sqrt": "√", "sigmoid": "σ", "log2": "log₂", "pi": "π"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def numbers(calc: Calc, digits: int) -> str:
    """The expression with its values put in."""
    text, previous = "", "("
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
            text, piece = text.removesuffix("^"), piece.translate(_RAISED)
        text, previous = text + piece, sign or "value"
    return text


def working_lines(working: Sequence[Calc | str], width: int, palette: Palette) -> list[Line]:
    lines: list[Line] = []
    for entry in working:
        latex = entry if isinstance(entry, str) else entry.symbols
        symbols = inline(latex, palette.ink("maths")) if latex else []
        if isinstance(entry, str):
            lines += wrap(symbols, width)
            continue
        digits = digits_needed(entry)
        worked_out, result = numbers(entry, digits), operand(entry.result, min(digits, 4))
        figures = [
            span(
                f"{entry.label} = ".lstrip() + (f"{worked_out} = " if worked_out != result else ""),
                palette.ink(),
            ),
            span(result, palette.ink("accent", bold=True)),
        ]
        gap = span("    " if entry.label else " ", palette.ink())
        if symbols and width_of([*symbols, gap, *figures]) <= width:
            lines.append([*symbols, gap, *figures])
        else:
            lines += wrap(symbols, width) if symbols else []
            lines += indent(wrap(figures, max(width - 2, 1)), [span("  ", palette.ink())])
    return lines
