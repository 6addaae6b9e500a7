"""Numbers as people write them, with either decimal mark and with grouped thousands."""

import re
from collections.abc import Iterable

# A dash or `None` is a gap among numbers, but can be the name of a class.
NO_LABEL = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
NO_NUMBER = NO_LABEL | {"none", "-", "--", "–", "—", "."}

_SIGNS = str.maketrans("−–－．’\u00a0\u202f\u2009", "---.'   ")
_TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}([{other} '])\d{{3}}(?:\1\d{{3}})*)"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_INFINITE = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE | re.ASCII)
_DECORATED = re.compile(r"[-+−(<>~'$€£¥ ]{0,4}\d[\d.,' \u00a0\u202f]*(?:/\d+|[^\d\s]{0,4})")
_NUMBERED_LABEL = re.compile(r"\d+(st|nd|rd|th|\. .+)", re.IGNORECASE)


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number."""
    if not cell.isascii():
        cell = cell.translate(_SIGNS)
    if _INFINITE.fullmatch(cell):
        return dict.fromkeys(_FORMS, float(cell.replace("∞", "inf")))
    return {
        mark: float((cell.replace(match[1], "") if match[1] else cell).replace(",", "."))
        for mark, form in _FORMS.items()
        if (match := form.fullmatch(cell))
    }


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not is_number(cell)


def is_quantity(cell: str) -> bool:
    """Whether the cell is a number, bare or dressed as in `12%`, `$5` and `3 kg`, unlike `1st` and `2. No`."""
    return is_number(cell) or bool(_DECORATED.fullmatch(cell) and not _NUMBERED_LABEL.fullmatch(cell))


def reads_two_ways(cell: str) -> bool:
    """Whether the cell is like `1,250`, which is a thousand times more in London than in Rome."""
    return bool(_TWO_WAYS.fullmatch(cell.translate(_SIGNS)))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell cannot be read without."""
    marks: set[str] = set()
    for cell in cells:
        if ("," in cell or "." in cell) and len(found := readings(cell)) == 1:
            marks.update(found)
    return marks
