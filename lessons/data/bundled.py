"""The data sets that ship with the course. Their credits are in sets/SOURCES.md."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from lessons.data.columns import is_text
from lessons.data.sheet import Sheet, parse_sheet
from lessons.data.table import Table, Task, to_table
from lessons.errors import unknown

# Each set with the column that it is known for predicting, which is not always its last.
TARGETS = {
    "auto_mpg": "mpg",
    "breast_cancer": "diagnosis",
    "digits": "digit",
    "iris": "species",
    "penguins": "species",
    "wine": "cultivar",
}


def bundled(name: str, task: Task, target: str | None = None, features: Sequence[str] | None = None) -> Table:
    """A bundled set's numbers. Its usual target is the default, so clustering does not see the answer."""
    if name not in TARGETS:
        raise unknown("data set", name, TARGETS)
    if not target and not (task == "unsupervised" and features):
        target = TARGETS[name]
    return _table(name, task, target, tuple(features or ()))


@cache
def _table(name: str, task: Task, target: str | None, features: tuple[str, ...]) -> Table:
    sheet = _sheet(name)
    words = tuple(
        title for place, title in enumerate(sheet.header) if title != target and is_text(sheet, place)
    )
    return to_table(sheet, task, target, features, without=() if features else words)


@cache
def _sheet(name: str) -> Sheet:
    return parse_sheet((Path(__file__).parent / "sets" / f"{name}.csv").read_text("utf-8"), name)
