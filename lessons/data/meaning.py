"""What a column of a table is: numbers, categories, an identifier or free text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from algorithms.arrays import Vector
from lessons.data.columns import in_order, is_text, names
from lessons.data.conversion import numbers
from lessons.data.numerals import NO_LABEL, NO_NUMBER, is_number, is_quantity
from lessons.data.sheet import Sheet
from lessons.errors import InputError

Kind = Literal["numbers", "categories", "identifier", "free text", "mostly blank", "empty"]
MOST_LEVELS = 60
FEW_LEVELS = 5
LONG_NUMBER = 100_000

_ID_WORDS = {"id", "identifier", "uuid", "rownames", "rowname", "rowid"}
_COUNTER_WORDS = {"no", "nr", "num", "number", "code", "row", "obs", "observation", "instant", "serial"}
_COUNTER_WORDS |= {"case", "example", "instance", "sample", "patient", "person", "student", "subject"}


class Column(NamedTuple):
    name: str
    values: Vector  # numbers, or places in `levels`; NaN for a blank cell
    levels: tuple[str, ...] = ()


def interpret(sheet: Sheet, place: int) -> tuple[Kind, Column | None]:
    """The kind of a column, with its values if it holds numbers or categories."""
    name = sheet.header[place]
    try:
        values = numbers(sheet, place)
    except InputError:
        if is_called_id(name):
            return "identifier", None
        filled = [cell for cell in sheet.cells(place) if cell.lower() not in NO_LABEL]
        if 2 * len(filled) < sheet.rows:
            return "mostly blank", None
        if not holds_words(sheet, place):
            raise
        if _is_free_text(filled):
            return "free text", None
        return "categories", as_categories(sheet, place)
    if np.isnan(values).all():
        return "empty", None
    return "identifier" if _numbers_the_rows(sheet, place, values) else "numbers", Column(name, values)


def as_categories(sheet: Sheet, place: int) -> Column:
    (labels,) = names(sheet, place, blank=NO_LABEL)
    return categories(sheet.header[place], labels)


def categories(name: str, labels: Sequence[str]) -> Column:
    levels = in_order([label for label in set(labels) if label])
    number = {level: float(code) for code, level in enumerate(levels)}
    return Column(name, np.array([number.get(label, np.nan) for label in labels]), levels)


def holds_words(sheet: Sheet, place: int) -> bool:
    """Whether the cells that are not numbers belong in the column, and are not typing mistakes."""
    if is_text(sheet, place):
        return True
    cells = Counter(cell for cell in sheet.cells(place) if cell.lower() not in NO_NUMBER)
    words = [cell for cell in cells if not is_number(cell)]
    if 2 * sum(cells[word] for word in words if not is_quantity(word)) > cells.total():
        return True
    # Tickets such as `A/5 211` beside `3734`.
    codes = [word for word in words if re.match(r"[^\W\d].*\d", word) and not is_quantity(word)]
    if len(codes) > 1 and 10 * sum(cells[code] for code in codes) >= cells.total():
        return True
    # A short scale with an open end, such as 0, 1, 2, `3+`.
    return (
        len(words) == 1 and 1 < len(cells) <= FEW_LEVELS + 1 and cells[words[0]] > max(2, cells.total() / 20)
    )


def _is_free_text(cells: Sequence[str]) -> bool:
    """Categories repeat; names, dates and remarks hardly do."""
    distinct = len(set(cells))
    return distinct == len(cells) or distinct > min(max(len(cells) / 2, FEW_LEVELS), MOST_LEVELS)


def _words(name: str) -> list[str]:
    """`CustomerID` and `customer_id` both give customer, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def is_called_id(name: str) -> bool:
    words = _words(name)
    return words[0] in _ID_WORDS or words[-1] in _ID_WORDS


def _numbers_the_rows(sheet: Sheet, place: int, values: Vector) -> bool:
    """The values alone never decide, since a feature `x` may well be 1, 2, 3 and so on."""
    name, width = sheet.header[place].lower(), len(sheet.header)
    last_word = _words(sheet.header[place])[-1]
    if is_called_id(sheet.header[place]):
        return not (values % 1 > 0).any()
    if width <= 2:  # it is the only feature that the table could have
        return False
    if not sheet.has_header:
        return place == 0 and _are_long(values)
    if last_word in _COUNTER_WORDS:
        return _are_long(values) or _are_consecutive(values)
    if name == "index":
        return _tell_rows_apart(values)
    if name == "day":  # it names the rows of a table of classes, and is time in a table of numbers
        return is_text(sheet, width - 1) and _are_consecutive(values)
    return last_word.endswith("id") and _are_consecutive(values)  # `customerid`, but not `paid`


def _tell_rows_apart(values: Vector) -> bool:
    """Whether they are whole numbers, nearly all different: a patient may have been seen twice."""
    distinct = np.unique(values)
    return len(distinct) >= max(0.9 * len(values), 3) and not (distinct % 1 > 0).any()


def _are_long(values: Vector) -> bool:
    return _tell_rows_apart(values) and bool(np.nanmedian(values) >= LONG_NUMBER)


def _are_consecutive(values: Vector) -> bool:
    return _tell_rows_apart(values) and bool((np.diff(np.unique(values)) == 1).all())
