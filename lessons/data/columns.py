"""One column of a sheet, read as numbers or as names."""

import math
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from algorithms.arrays import Mask, Vector
from lessons.data.numerals import NO_NUMBER, decimal_marks, is_number, is_quantity, readings, reads_two_ways
from lessons.data.sheet import Sheet
from lessons.data.words import counted, listed, natural, plain, quoted
from lessons.kit.errors import InputError

# Squares and higher powers of anything larger soon overflow.
MAX_VALUE = 1e30
_SAMPLE_CELLS = 200


def is_blank(sheet: Sheet, column: int) -> bool:
    return all(cell.lower() in NO_NUMBER for cell in sheet.columns[column])


def is_text(sheet: Sheet, column: int) -> bool:
    """Whether the column holds words, as opposed to numbers with the odd word among them."""
    cells = sheet.columns[column]
    cells = cells[cells != ""] if cells[0] == "" else cells
    sample = cells[:: 1 + len(cells) // _SAMPLE_CELLS].tolist()
    filled = [cell for cell in sample if cell.lower() not in NO_NUMBER]
    # Erring towards numbers costs a message; erring towards text would lose a feature.
    wanted = len(filled) / 5
    for cell in filled:
        wanted -= is_quantity(cell)
        if wanted <= 0:
            return False
    return bool(filled)


def numbers(sheet: Sheet, column: int, fractions: bool = False) -> Vector:
    """The column's values, with NaN for each blank cell."""
    values = _convert_at_once(sheet, column)
    if values is None:
        values = _convert_each(sheet, column, fractions)
    if (huge := np.abs(values) > MAX_VALUE).any():
        row = int(huge.argmax())
        cell = quoted(sheet.columns[column][row])
        raise sheet.error(row, column, f"{cell} is too large, as values must lie within ±{MAX_VALUE:g}")
    return values


def _convert_at_once(sheet: Sheet, column: int) -> Vector | None:
    """NumPy's conversion, when the column has nothing in it that needs a closer look."""
    cells = sheet.columns[column].tolist()
    joined = "\0".join(cells)
    if "_" in joined or ("." in joined and _usual_mark(sheet) != "."):
        return None
    if "," in joined and (_usual_mark(sheet) != "," or "." in joined):
        return None
    if "," in joined or "−" in joined:
        cells = joined.replace(",", ".").replace("−", "-").split("\0")
    try:
        return np.array(cells, dtype=np.float64)
    except ValueError:
        pass
    try:
        return np.array([math.nan if cell.lower() in NO_NUMBER else float(cell) for cell in cells])
    except ValueError:
        return None


def _usual_mark(sheet: Sheet) -> str | None:
    marks = sheet.decimal_marks
    if not marks:
        # Semicolons are the sign of a country where 1.250 may be over a thousand.
        return None if sheet.separator == ";" else "."
    return next(iter(marks)) if len(marks) == 1 else None


def _convert_each(sheet: Sheet, column: int, fractions: bool) -> Vector:
    cells: list[str] = sheet.columns[column].tolist()
    distinct = dict.fromkeys(cells, math.nan)
    # Between comma separators, a quoted `1,1` elsewhere may be a square of a grid and proves nothing.
    marks = decimal_marks(distinct) or sheet.decimal_marks - {sheet.separator}
    for cell in distinct:
        if cell.lower() in NO_NUMBER:
            continue
        found = readings(cell)
        if len(found) == 2 and reads_two_ways(cell):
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
            advice = ", so write it in plain digits with no unit" if is_quantity(cell) else ""
            raise sheet.error(cells.index(cell), column, f"{quoted(cell)} is not a number{advice}")
        distinct[cell] = value
    return np.array([distinct[cell] for cell in cells])


def _fraction(cell: str) -> float | None:
    above, _, below = (cell[:-1] + "/100" if cell.endswith("%") else cell).partition("/")
    top, bottom = (set(readings(part.strip()).values()) for part in (above, below))
    if len(top) != 1 or len(bottom) != 1 or bottom & {0, math.inf, -math.inf}:
        return None
    return top.pop() / bottom.pop()


def names(sheet: Sheet, *columns: int, blank: frozenset[str] = frozenset()) -> list[list[str]]:
    """Columns that share one set of names, with "" for each blank cell. `1` and `1.0` are one name."""
    spelling: dict[str, str] = {}
    seen: dict[str | float, str] = {}
    cells = [sheet.columns[column].tolist() for column in columns]
    for column, entries in zip(columns, cells):
        for cell in dict.fromkeys(entries):
            name = "" if cell.lower() in blank else plain(cell)
            # Only whole numbers are merged: the states `1,1` and `1,10` of a grid are different.
            whole, _, zeros = name.replace("−", "-").replace(",", ".").partition(".")
            if (
                zeros in ("", "0", "00")
                and len(whole) < 16
                and whole.lstrip("+-").isdecimal()
                and is_number(whole)
            ):
                spelling[cell] = seen.setdefault(float(whole), name)
                continue
            # Single letters are exempt: `a` and `A` are often meant to differ.
            if len(name) > 1 and (other := seen.setdefault(_loosely(name), name)) != name:
                fault = f"{quoted(name)} looks like {quoted(other)}, so spell them alike or rename one"
                raise sheet.error(entries.index(cell), column, fault)
            spelling[cell] = name
    return [[spelling[cell] for cell in entries] for entries in cells]


def _loosely(name: str) -> str:
    return normalize("NFKC", name).casefold().removesuffix(".")


def in_order(labels: Sequence[str]) -> tuple[str, ...]:
    """The distinct labels: by value if all are numbers, otherwise alphabetically with 2 before 10."""
    distinct = sorted(set(labels), key=natural)
    if all(map(is_number, distinct)):
        distinct.sort(key=lambda label: min(readings(label).values(), key=abs))
    return tuple(distinct)


def left_out(sheet: Sheet, complete: Mask, used: Sequence[int]) -> tuple[str, ...]:
    """The note on the rows that are not complete, provided that some are."""
    lines = sheet.lines[~complete].tolist()
    if not complete.any():
        for column in used:
            if is_blank(sheet, column):
                raise InputError(f"Column {quoted(sheet.header[column])} of {sheet.name} has no values.")
        raise InputError(f"Every row of {sheet.name} has a blank cell, so there are no rows to use.")
    if not lines:
        return ()
    return (f"Left out {counted(len(lines), 'row')} with a blank cell ({listed('line', lines)}).",)
