"""A table of features and a target, for regression, classification, clustering and PCA."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Literal

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.data.columns import in_order, is_blank, is_text, left_out, names
from lessons.data.conversion import numbers
from lessons.data.numerals import NO_LABEL, is_word
from lessons.data.sheet import Sheet, read_sheet
from lessons.data.words import listed, quoted
from lessons.kit.errors import InputError

Task = Literal["regression", "classification", "unsupervised"]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    X: Matrix
    t: Vector
    """The target, or its place in `classes`. Empty when the task is unsupervised."""
    features: tuple[str, ...]
    target: str
    classes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def read_table(
    path: Path, task: Task, target: str | None = None, features: Sequence[str] | None = None
) -> Table:
    """The target defaults to the last column and the features to the other numeric ones.

    An unsupervised task has no target; naming one keeps that column out of the features.
    """
    return to_table(read_sheet(path), task, target, tuple(features or ()))


@lru_cache(maxsize=2)
def to_table(sheet: Sheet, task: Task, target: str | None, features: tuple[str, ...]) -> Table:
    aim = sheet.find(target) if target else None if task == "unsupervised" else len(sheet.header) - 1
    if aim is not None and task == "regression" and is_text(sheet, aim):
        row, cell = next((row, cell) for row, cell in enumerate(sheet.columns[aim]) if is_word(cell))
        fault = f"{quoted(cell)} is text and a regression predicts numbers, so choose another target"
        raise sheet.error(row, aim, fault)
    chosen, notes = (_named(sheet, features, aim), ()) if features else _numeric(sheet, aim)
    X = np.column_stack([numbers(sheet, column) for column in chosen])
    complete = np.asarray(~np.isnan(X).any(axis=1))

    t: Vector = np.empty(0)
    classes: tuple[str, ...] = ()
    if aim is not None and task == "regression":
        t = numbers(sheet, aim)
        complete &= ~np.isnan(t)
        t = t[complete]
    elif aim is not None and task == "classification":
        (labels,) = names(sheet, aim, blank=NO_LABEL)
        complete &= np.array([bool(label) for label in labels])
        labels = list(compress(labels, complete))
        classes = in_order(labels)
        number = {label: place for place, label in enumerate(classes)}
        t = np.array([number[label] for label in labels], dtype=np.float64)

    X = X[complete]
    # Every restart of a lab is handed these same arrays.
    X.flags.writeable = t.flags.writeable = False
    return Table(
        sheet.name,
        X,
        t,
        tuple(sheet.header[column] for column in chosen),
        "" if aim is None or task == "unsupervised" else sheet.header[aim],
        classes,
        sheet.notes + notes + left_out(sheet, complete, chosen if aim is None else [*chosen, aim]),
    )


def _named(sheet: Sheet, features: tuple[str, ...], aim: int | None) -> list[int]:
    chosen = [sheet.find(feature) for feature in features]
    for column in chosen:
        title = quoted(sheet.header[column])
        if column == aim:
            raise InputError(f"Column {title} is the target, so it cannot also be a feature.")
        if chosen.count(column) > 1:
            raise InputError(f"Column {title} is named twice among the features.")
    return chosen


def _numeric(sheet: Sheet, aim: int | None) -> tuple[list[int], tuple[str, ...]]:
    chosen: list[int] = []
    ignored: dict[str, list[str]] = {}
    for column, title in enumerate(sheet.header):
        if column == aim:
            continue
        if is_blank(sheet, column):
            ignored.setdefault("empty column", []).append(quoted(title))
        elif is_text(sheet, column):
            ignored.setdefault("text column", []).append(quoted(title))
        else:
            chosen.append(column)
    if not chosen:
        besides = "" if aim is None else f" besides the target, {quoted(sheet.header[aim])}"
        advice = "; separate columns with commas, semicolons or tabs" if len(sheet.header) == 1 else ""
        raise InputError(f"{sheet.name} has no column of numbers{besides}{advice}.")
    return chosen, tuple(f"Ignored the {listed(kind, titles)}." for kind, titles in ignored.items())
