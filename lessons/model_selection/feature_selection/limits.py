"""How large a table each search takes."""

from math import comb

from lessons.data.columns import is_blank, is_text
from lessons.data.meaning import is_called_id
from lessons.data.sheet import Sheet, read_sheet
from lessons.data.table import RowLimit, Table
from lessons.kit import InputError, Setup, count
from lessons.model_selection.limits import require_small

MOST_CELLS, MOST_FEATURES, MOST_EXHAUSTIVE = 5_000_000, 20, 12
WHY = "the search fits many models"


def require_searchable(table: Table, method: str) -> None:
    N, M = table.X.shape
    require_small(table, _most_rows(method, M), _most_features(method), WHY)
    if N < M + 2:
        raise InputError(f"Scoring {count(M, 'feature')} needs {M + 2} rows, and {table.name} has {N}.")


def file_limit(setup: Setup, method: str) -> RowLimit | None:
    """A limit that the learner's file is plainly over, seen before its cells are converted."""
    if not setup.data:
        return None
    sheet = read_sheet(setup.data)
    M = min(
        (len(setup.features or ()) or _number_columns(sheet) - 1) - len(setup.without), _most_features(method)
    )
    # One column may yet prove to be a row number, so a file near the limit waits for the exact check.
    if M < 2 or sheet.rows <= _most_rows(method, M - 1):
        return None
    return RowLimit(_most_rows(method, M), f"{WHY} of up to {M} features")


def _number_columns(sheet: Sheet) -> int:
    return sum(
        not (is_called_id(name) or is_blank(sheet, place) or is_text(sheet, place))
        for place, name in enumerate(sheet.header)
    )


def _most_features(method: str) -> int:
    return MOST_EXHAUSTIVE if method == "exhaustive" else MOST_FEATURES


def _most_rows(method: str, M: int) -> int:
    """The limit follows from how many columns the search's costliest step fits, over all its subsets."""

    def fits(size: int) -> int:
        return {"forward": M - size + 1, "backward": size + 1, "exhaustive": comb(M, size)}.get(method, 1)

    return MOST_CELLS // max(fits(size) * (size + 1) for size in range(M + 1))
