"""A column of a sheet as numbers."""

import math

import numpy as np

from algorithms.arrays import Vector
from lessons.data.numerals import NO_NUMBER, decimal_marks, is_quantity, readings, reads_two_ways
from lessons.data.sheet import Sheet
from lessons.data.words import quoted

# Squares and higher powers of anything larger soon overflow.
MAX_VALUE = 1e30


def numbers(sheet: Sheet, column: int, fractions: bool = False) -> Vector:
    """The column's values, with NaN for each blank cell."""
    values = sheet.stored[column].floats(_usual_mark(sheet))
    if values is None:
        values = _convert_each(sheet, column, fractions)
    if (huge := np.abs(values) > MAX_VALUE).any():
        row = int(huge.argmax())
        cell = quoted(sheet.cells(column)[row])
        raise sheet.error(row, column, f"{cell} is too large, as values must lie within ±{MAX_VALUE:g}")
    return values


def _usual_mark(sheet: Sheet) -> str | None:
    marks = sheet.decimal_marks
    if not marks:
        # Semicolons are the sign of a country where 1.250 may be over a thousand.
        return None if sheet.separator == ";" else "."
    return next(iter(marks)) if len(marks) == 1 else None


def _convert_each(sheet: Sheet, column: int, fractions: bool) -> Vector:
    cells = sheet.cells(column)
    distinct = dict.fromkeys(cells, math.nan)
    marks: set[str] | None = None
    for cell in distinct:
        if cell.lower() in NO_NUMBER:
            continue
        found = readings(cell)
        if len(found) == 2 and reads_two_ways(cell):
            if marks is None:
                # Between comma separators, a quoted `1,1` elsewhere may be a square of a grid and proves nothing.
                marks = decimal_marks(distinct) or sheet.decimal_marks - {sheet.separator}
            if len(marks) == 1:
                found = {mark: found[mark] for mark in marks}
            elif "," in cell or _usual_mark(sheet) != ".":
                small, large = sorted(found.values(), key=abs)
                fault = (
                    f"{quoted(cell)} could mean {small:g} or {large:g}, so write it as {cell}0 or {large:g}"
                )
                raise sheet.error(cells.index(cell), column, fault)
        value = next(iter(found.values()), _fraction(cell) if fractions else None)
        if value is None:
            raise sheet.error(cells.index(cell), column, f"{quoted(cell)} is not a number{_advice(cell)}")
        distinct[cell] = value
    return np.array([distinct[cell] for cell in cells])


def _advice(cell: str) -> str:
    if not is_quantity(cell):
        return ""
    if cell.startswith("(") or cell.endswith("-"):
        return ", so write a negative number with a minus sign in front"
    return ", so write it in plain digits with no unit"


def _fraction(cell: str) -> float | None:
    above, _, below = (cell[:-1] + "/100" if cell.endswith("%") else cell).partition("/")
    top, bottom = (set(readings(part.strip()).values()) for part in (above, below))
    if len(top) != 1 or len(bottom) != 1 or bottom & {0, math.inf, -math.inf}:
        return None
    return top.pop() / bottom.pop()
