"""A table as naive Bayes sees it, and the row that the learner asks it to classify."""

import csv
from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from lessons.data.classes import find_level
from lessons.data.meaning import MOST_LEVELS
from lessons.data.numerals import readings
from lessons.data.table import Table
from lessons.data.words import key, listed, quoted
from lessons.kit import InputError, count, unknown

NOT_KNOWN = ("", "?")


def with_counted_numbers(table: Table, every_column: bool) -> Table:
    """The table with its two-valued numbers, or all its numbers, turned into categories."""
    X, levels = table.X.copy(), dict(table.levels)
    for j, name in enumerate(table.features):
        values = np.unique(X[:, j])
        if np.isin(values, (0, 1)).all():  # both can occur, even if the file shows only one
            values = np.array([0.0, 1.0])
        if name in levels or (len(values) != 2 and not every_column):
            continue
        if len(values) > MOST_LEVELS:
            raise InputError(
                f"Column {quoted(name)} holds {len(values):,} different numbers, and a feature has at most "
                f"{MOST_LEVELS} categories; set numbers=gaussian, or leave it out with --without."
            )
        X[:, j], levels[name] = np.searchsorted(values, X[:, j]), tuple(f"{value:.12g}" for value in values)
    return replace(table, X=X, levels=levels)


def written(table: Table, j: int, value: float) -> str:
    levels = table.levels.get(table.features[j])
    return levels[int(value)] if levels else f"{value:.12g}"


def as_query(table: Table, x: Vector) -> str:
    cells = ["?" if np.isnan(value) else written(table, j, value) for j, value in enumerate(x)]
    return ",".join('"' + cell.replace('"', '""') + '"' if "," in cell else cell for cell in cells)


def read_query(text: str, table: Table) -> Vector:
    """Values in the order of the features, or as name=value. One that is not given is NaN."""
    cells = [cell.strip() for cell in next(csv.reader([" ".join(text.split())], skipinitialspace=True))]
    places = {key(name): j for j, name in enumerate(table.features)}
    # A category may itself hold the sign, as `<=30` does.
    if "=" in cells[0] and key(cells[0].partition("=")[0]) in places:
        pairs = [cell.partition("=") for cell in cells]
        cells = [""] * len(table.features)
        for name, _, value in pairs:
            if key(name) not in places:
                raise unknown("feature", name, table.features)
            cells[places[key(name)]] = value.strip()
    if len(cells) != len(table.features):
        raise InputError(
            f"query needs {count(len(table.features), 'value')}, for the {listed('feature', table.features)}, "
            f"and has {len(cells)}; write ? for one that is not known."
        )
    return np.array([_value(cell, name, table) for cell, name in zip(cells, table.features)])


def _value(cell: str, name: str, table: Table) -> float:
    if cell in NOT_KNOWN:
        return np.nan
    if name in table.levels:
        return find_level(cell, table.levels[name], f"{quoted(name)} value")
    number = next(iter(readings(cell).values()), np.inf)
    if abs(number) > 1e30:
        raise InputError(f"query needs a number within ±1e30 for {quoted(name)}, not {quoted(cell)}.")
    return number
