"""Writes a step's formula out in numbers, with enough digits that a calculator gives the result shown."""

import re
from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Array
from lessons.kit.working import Calc, num
from tutor.quiz.arithmetic import Unreadable, evaluate
from tutor.render.lines import Line, indent, span, width_of
from tutor.render.maths import inline
from tutor.render.palette import Palette
from tutor.render.prose import wrap

_TOKEN = re.compile(r"(\d+\.?\d*(?:e[-+]?\d+)?)|([A-Za-z_]\w*)|(\S)")
_WORDS = {"sqrt": "√", "sigmoid": "σ", "log2": "log₂", "pi": "π"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SHOWN_ENTRIES = 3


def rounded(value: object, digits: int) -> Array:
    entries = np.ravel(np.asarray(value, dtype=float)).tolist()
    return np.array([round(x) if 10**digits <= abs(x) < 1e9 else float(f"{x:.{digits}g}") for x in entries])


def worked(calc: Calc, digits: int, entries: int | None = None) -> Array:
    """What the expression gives when its values are rounded to this many digits. NaN where it fails."""
    values = {
        name: rounded(np.ravel(value)[:entries], digits).tolist() for name, value in calc.values.items()
    }
    results = []
    for index in range(np.ravel(calc.result)[:entries].size):
        try:
            results.append(evaluate(calc.expression, {name: x[index % len(x)] for name, x in values.items()}))
        except Unreadable:
            results.append(np.nan)
    return np.array(results, dtype=float)


def digits_needed(calc: Calc) -> int:
    """The fewest digits for the operands that give the result to within one unit of its third digit."""
    result = np.ravel(np.asarray(calc.result, dtype=float))[:SHOWN_ENTRIES]
    with np.errstate(all="ignore"):
        unit = np.maximum(10 ** (np.floor(np.log10(np.abs(result))) - 2), 1e-7)
        for digits in range(3, 8):
            if not (np.abs(worked(calc, digits, SHOWN_ENTRIES) - result) > 0.5 * unit).any():
                return digits
    return 8


def operand(value: object, digits: int, entries: int = SHOWN_ENTRIES) -> str:
    array = np.asarray(value, dtype=float)
    if not array.ndim:
        return num(array, digits)
    shown = [num(entry, digits) for entry in array.ravel()[:entries]]
    return "(" + ", ".join(shown + ["…"] * (array.size > entries)) + ")"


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
