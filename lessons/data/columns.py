"""One column of a sheet, read as names, and what kind of column it is."""

from collections.abc import Sequence
from unicodedata import normalize

from algorithms.arrays import Mask
from lessons.data.numerals import NO_NUMBER, is_number, is_quantity, readings
from lessons.data.sheet import Sheet
from lessons.data.words import counted, listed, natural, plain, quoted
from lessons.errors import InputError


def is_blank(sheet: Sheet, column: int) -> bool:
    if any(cell.lower() not in NO_NUMBER for cell in sheet.sample(column)):
        return False
    return all(cell.lower() in NO_NUMBER for cell in sheet.cells(column))


def is_text(sheet: Sheet, column: int) -> bool:
    """Whether the column holds words, as opposed to numbers with the odd word among them."""
    filled = [cell for cell in sheet.sample(column) if cell.lower() not in NO_NUMBER]
    # Erring towards numbers costs a message; erring towards text would lose a feature.
    wanted = len(filled) / 5
    for cell in filled:
        wanted -= is_quantity(cell)
        if wanted <= 0:
            return False
    return bool(filled)


def names(sheet: Sheet, *columns: int, blank: frozenset[str] = frozenset()) -> list[list[str]]:
    """Columns that share one set of names, with "" for each blank cell. `1` and `1.0` are one name."""
    spelling: dict[str, str] = {}
    seen: dict[str | float, str] = {}
    cells = [sheet.cells(column) for column in columns]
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
