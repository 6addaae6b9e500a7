"""The working of a step: its formula in symbols and in numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Calc:
    """A formula, then the same formula in this step's numbers.

    `expression` is arithmetic over the names in `values`: + - * / ^, sqrt, ln, log2, exp, abs, max, min,
    sigmoid, tanh, sign, floor and ceil. Vectors are taken entry by entry. `result` comes from the
    algorithm, never from the expression, so the shared tests can check the one against the other.
    """

    symbols: str  # LaTeX; may be empty when the line above has said it
    expression: str
    result: ArrayLike
    values: Mapping[str, ArrayLike] = field(default_factory=dict)
    label: str = ""  # literal text to the left of the numbers, such as 'V(low)'
    colours: Mapping[str, int | str] = field(default_factory=dict)  # of values, by name, and of 'result'


def num(value: ArrayLike, digits: int = 3) -> str:
    """A number or a vector for people: a few significant digits and a true minus sign."""
    if np.ndim(value):
        entries = np.ravel(value)
        shown = [num(entry, digits) for entry in entries[:6]]
        return "(" + ", ".join([*shown, "…"] if len(entries) > 6 else shown) + ")"
    number = float(value)  # type: ignore[arg-type]
    if not np.isfinite(number):
        return "undefined" if np.isnan(number) else "∞" if number > 0 else "−∞"
    text = f"{number:.0f}" if 10**digits <= abs(number) + 0.5 < 1e9 else f"{number + 0.0:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789-", "₀₁₂₃₄₅₆₇₈₉₋"))


def numbered(name: str, values: ArrayLike) -> dict[str, float]:
    """Values for a Calc that sums over them: x0, x1, …"""
    return {f"{name}{index}": float(value) for index, value in enumerate(np.ravel(values))}


def tex(value: ArrayLike, digits: int = 6) -> str:
    """A number, a vector (as a row in brackets) or a matrix in LaTeX, for a drill's text."""
    array = np.asarray(value, dtype=float)
    if array.ndim == 0:
        return f"{round(float(array), 12) + 0.0:.{digits}g}"
    if array.ndim == 1:
        return "(" + ", ".join(tex(entry, digits) for entry in array) + ")"
    rows = (" & ".join(tex(entry, digits) for entry in row) for row in array)
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


def factor(value: float, digits: int = 6) -> str:
    """A number in LaTeX that can follow an operator: in brackets when it is negative."""
    text = tex(value, digits)
    return f"({text})" if text.startswith("-") else text
