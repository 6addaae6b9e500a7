"""What the files with named columns share: finding those columns, and reading one of true and false."""

from collections.abc import Sequence
from pathlib import Path

from lessons.data.sheet import Sheet, read_sheet
from lessons.data.words import key, listed, quoted
from lessons.errors import InputError

# The names that gymnasium's documentation and most homework use.
_OTHER_NAMES = {
    "state": ("observation", "obs"),
    "next_state": ("next_observation", "next_obs", "new_state"),
    "probability": ("prob",),
    "terminated": ("terminal",),
}
_FLAGS = {
    **dict.fromkeys(("true", "yes", "1", "1.0", "1,0"), True),
    **dict.fromkeys(("false", "no", "0", "0.0", "0,0", ""), False),
}


def named_columns(
    path: Path, required: Sequence[str], optional: Sequence[str] = ()
) -> tuple[Sheet, dict[str, int], list[str]]:
    """The sheet, the place of each named column that it has, and the notes so far."""
    sheet = read_sheet(path, [name for name in required if name not in _OTHER_NAMES])
    columns = places_of(sheet, (*required, *optional))
    if missing := [quoted(name) for name in required if name not in columns]:
        raise InputError(
            f"{sheet.name} lacks the {listed('column', missing)}; its header must name {', '.join(required)}."
        )
    extra = [quoted(title) for place, title in enumerate(sheet.header) if place not in columns.values()]
    return sheet, columns, [*sheet.notes, *([f"Ignored the {listed('column', extra)}."] if extra else [])]


def places_of(sheet: Sheet, names: Sequence[str]) -> dict[str, int]:
    """The place of each of these columns that the sheet has."""
    titles, columns = [key(title) for title in sheet.header], {}
    for name in names:
        found = [title for title in map(key, (name, *_OTHER_NAMES.get(name, ()))) if title in titles]
        if found:
            columns[name] = titles.index(found[0])
            if titles.count(found[0]) > 1:
                twice = quoted(sheet.header[columns[name]])
                raise InputError(f"{sheet.name} names two columns {twice}; rename one.")
    return columns


def flags(sheet: Sheet, column: int | None) -> list[bool]:
    """A column of true and false. A blank cell is false, and so is all of a column that the file lacks."""
    if column is None:
        return [False] * sheet.rows
    cells = sheet.cells(column)
    for cell in dict.fromkeys(cells):
        if cell.lower() not in _FLAGS:
            raise sheet.error(
                cells.index(cell), column, f"write True or False, or 1 or 0, not {quoted(cell)}"
            )
    return [_FLAGS[cell.lower()] for cell in cells]
