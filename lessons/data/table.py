"""A table of features and a target, for regression, classification, clustering and PCA."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.data.classes import another_target, positive_last
from lessons.data.columns import is_text, left_out
from lessons.data.conversion import numbers
from lessons.data.features import (
    MISSING,
    Encoding,
    encoded,
    named_feature,
    only_rows,
    usual_features,
    usual_target,
    with_missing_category,
)
from lessons.data.meaning import Column, as_categories, is_called_id
from lessons.data.numerals import is_word
from lessons.data.sheet import MAX_CELLS, Sheet, read_sheet
from lessons.data.words import listed, quoted
from lessons.errors import InputError
from lessons.kit.setup import Setup
from lessons.kit.usage import Usage

Task = Literal["regression", "classification", "unsupervised"]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    X: Matrix
    t: Vector
    """The target, or its place in `classes`. Empty when the task is unsupervised."""
    features: tuple[str, ...]
    """A name for each column of X. An indicator is named like `shelf=good`."""
    target: str
    classes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The categories of each column of the file that holds some."""
    usage: Usage | None = None

    @cached_property
    def indicators(self) -> dict[int, tuple[str, str]]:
        """For each column of X that is an indicator, the file's column and the category that it marks."""
        named = {f"{name}={level}": (name, level) for name, found in self.levels.items() for level in found}
        return {j: named[feature] for j, feature in enumerate(self.features) if feature in named}


class RowLimit(NamedTuple):
    rows: int
    why: str  # completes "since …"

    def check(self, name: str, rows: int) -> None:
        if rows > self.rows:
            raise InputError(
                f"This lab takes at most {self.rows:,} rows, since {self.why}; {name} has {rows:,}, "
                "so save a random sample of them as a new file."
            )


def chosen_table(
    setup: Setup, task: Task, limit: RowLimit | None = None, encoding: Encoding = "indicators"
) -> Table:
    """The learner's file, with the columns that they chose. The run reports what it used."""
    assert setup.data is not None
    sheet = read_sheet(setup.data)
    if limit:
        limit.check(sheet.name, sheet.rows)
    table = to_table(sheet, task, setup.target, setup.features or (), setup.without, setup.positive, encoding)
    assert table.usage is not None
    setup.report(table.usage)
    return table


def chosen_target(setup: Setup) -> Table:
    """The target of the learner's file, with no features, so that no other column can cost a row."""
    assert setup.data is not None
    sheet = read_sheet(setup.data)
    _refuse_positive(setup.positive, "regression")
    aim = _aim(sheet, "regression", setup.target, [sheet.find(name) for name in setup.without])
    assert aim is not None
    _named(sheet, setup.features or (), aim)  # a misspelt name is still a mistake
    column = _target(sheet, aim, "regression")
    known = ~np.isnan(column.values)
    notes = sheet.notes + left_out(sheet, known, [aim])
    t = column.values[known]
    unused = {name: "" for name in sheet.header if name != column.name}
    usage = Usage(sheet.name, len(t), sheet.rows, column.name, left_out=unused)
    setup.report(usage)
    return Table(sheet.name, np.empty((len(t), 0)), t, (), column.name, notes=notes, usage=usage)


def read_table(
    path: Path, task: Task, target: str | None = None, features: Sequence[str] | None = None
) -> Table:
    """The target defaults to the last column, and the features to the other numbers and categories.

    An unsupervised task has no target; naming one keeps that column out of the features.
    """
    return to_table(read_sheet(path), task, target, tuple(features or ()))


@lru_cache(maxsize=2)
def to_table(
    sheet: Sheet,
    task: Task,
    target: str | None,
    features: tuple[str, ...],
    without: tuple[str, ...] = (),
    positive: str | None = None,
    encoding: Encoding = "indicators",
) -> Table:
    _refuse_positive(positive, task)
    unwanted = [sheet.find(name) for name in without]
    aim = _aim(sheet, task, target, unwanted)
    t = None if aim is None or task == "unsupervised" else _target(sheet, aim, task)
    complete = np.ones(sheet.rows, dtype=bool) if t is None else ~np.isnan(t.values)

    others = [place for place in range(len(sheet.header)) if place != aim and place not in unwanted]
    reasons: dict[str, str] = {}
    if features:
        columns = [named_feature(sheet, place) for place in _named(sheet, features, aim) if place in others]
        columns = with_missing_category(columns, complete)
    else:
        # Without a target, a column of words is usually the label that the method should not see.
        columns, reasons = usual_features(sheet, others, complete, prefer_numbers=t is None)
    if not columns:
        raise _no_features(sheet, aim, reasons)

    for column in columns:
        complete &= ~np.isnan(column.values)
    used = [column.name for column in columns] + ([t.name] if t else [])
    notes = sheet.notes + left_out(sheet, complete, [sheet.header.index(name) for name in used])
    columns = [only_rows(column, complete) for column in columns]
    t = positive_last(only_rows(t, complete), positive) if t else Column("", np.empty(0))
    names, X = _matrix(sheet.name, columns, encoding)
    # Every restart of a lab is handed these same arrays.
    X.flags.writeable = t.values.flags.writeable = False

    unused = reasons | {name: "" for name in sheet.header if name not in used and name not in reasons}
    usage = Usage(
        sheet.name,
        len(X),
        sheet.rows,
        t.name,
        tuple(column.name for column in columns),
        unused,
        t.levels[1] if len(t.levels) == 2 else "",
    )
    levels = {column.name: column.levels for column in columns if column.levels}
    if filled := [quoted(name) for name, found in levels.items() if MISSING in found]:
        notes += (f"A blank cell is the category {MISSING} in the {listed('column', filled)}.",)
    if levels and encoding == "indicators":
        baselines = [f"{name}={found[0]}" for name, found in levels.items()]
        notes += (f"Categories are indicators (0 or 1), compared with the {listed('baseline', baselines)}.",)
    return Table(sheet.name, X, t.values, names, t.name, t.levels, notes, levels, usage)


def _refuse_positive(positive: str | None, task: Task) -> None:
    if positive is not None and task != "classification":
        raise InputError("--positive names a class, and this run predicts no class; leave it out.")


def _aim(sheet: Sheet, task: Task, target: str | None, unwanted: Sequence[int]) -> int | None:
    """The place of the target among the columns."""
    aim = sheet.find(target) if target else None
    if aim is None and task != "unsupervised":
        aim = usual_target(sheet, unwanted, classes=task == "classification")
    if aim is not None and aim in unwanted:
        raise InputError(
            f"Column {quoted(sheet.header[aim])} is the target, so it cannot be left out with --without."
        )
    return aim


def _target(sheet: Sheet, aim: int, task: Task) -> Column:
    if task == "classification":
        return as_categories(sheet, aim)
    if is_text(sheet, aim):
        row, cell = next((row, cell) for row, cell in enumerate(sheet.cells(aim)) if is_word(cell))
        fitting = [
            name
            for place, name in enumerate(sheet.header)
            if not (is_text(sheet, place) or is_called_id(name))
        ]
        fault = f"{quoted(cell)} is text and a regression predicts numbers, so {another_target(fitting)}"
        raise sheet.error(row, aim, fault)
    return Column(sheet.header[aim], numbers(sheet, aim))


def _named(sheet: Sheet, features: tuple[str, ...], aim: int | None) -> list[int]:
    for name in features:
        if name.startswith(("-", "!", "~")) and name not in sheet.header:
            raise InputError(
                f"--features lists the columns to use; to leave one out, write --without {name[1:]}."
            )
    chosen = [sheet.find(feature) for feature in features]
    for column in chosen:
        title = quoted(sheet.header[column])
        if column == aim:
            raise InputError(
                f"Column {title} is the target, so choose another with --target or another feature."
            )
        if chosen.count(column) > 1:
            raise InputError(f"Column {title} is named twice among the features.")
    return chosen


def _no_features(sheet: Sheet, aim: int | None, reasons: Mapping[str, str]) -> InputError:
    fault = f"{sheet.name} has no column of numbers or categories left"
    if aim is not None:
        fault += f" besides the target, {quoted(sheet.header[aim])}"
    if len(sheet.header) == 1:
        return InputError(f"{fault}; separate columns with commas, semicolons, tabs or spaces.")
    if not reasons:
        return InputError(f"{fault}; leave out fewer with --without.")
    skipped = listed("column", [f"{quoted(name)} ({why})" for name, why in reasons.items()])
    return InputError(f"{fault}; to use the {skipped} all the same, choose with --features.")


def _matrix(name: str, columns: Sequence[Column], encoding: Encoding) -> tuple[tuple[str, ...], Matrix]:
    width = len(columns) if encoding == "codes" else sum(len(column.levels) or 1 for column in columns)
    if width * len(columns[0].values) > 2 * MAX_CELLS:
        widest = max(columns, key=lambda column: len(column.levels))
        raise InputError(
            f"The categories of {name} would make more than {2 * MAX_CELLS:,} cells of indicators; "
            f"leave out a column such as {quoted(widest.name)} with --without."
        )
    names, values = zip(*(pair for column in columns for pair in encoded(column, encoding)))
    return names, np.array(values).T
