"""Which columns of a table are its features, and how a model is given their values."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from algorithms.arrays import Mask, Vector
from lessons.data.columns import is_blank
from lessons.data.conversion import numbers
from lessons.data.meaning import MOST_LEVELS, Column, as_categories, holds_words, interpret, is_called_id
from lessons.data.sheet import Sheet
from lessons.data.words import key, quoted
from lessons.errors import InputError

# indicators: one for each level but the first, whose effect is in a linear model's intercept.
# one-hot: one for each level, so that no level is special; two levels need only one.
# codes: one column, which holds the place of each row's level.
Encoding = Literal["indicators", "one-hot", "codes"]
_CLASS_NAMES = {"class", "diagnosis", "label", "outcome", "species", "survived", "target"}
MISSING = "(missing)"


def named_feature(sheet: Sheet, place: int) -> Column:
    """A column that the learner asked for, even if it looks like an identifier."""
    name = sheet.header[place]
    try:
        column = Column(name, numbers(sheet, place))
    except InputError:
        if not holds_words(sheet, place):
            raise
        column = as_categories(sheet, place)
    if len(column.levels) > MOST_LEVELS:
        raise InputError(
            f"Column {quoted(name)} holds {len(column.levels):,} different texts, and a feature has at most "
            f"{MOST_LEVELS} categories; choose other columns with --features."
        )
    return column


def usual_features(
    sheet: Sheet, places: Sequence[int], rows: Mask, prefer_numbers: bool
) -> tuple[list[Column], dict[str, str]]:
    """The features among `places`, and why each other column is not one. `rows` are those with a target."""
    features: list[Column] = []
    left_out: dict[str, str] = {}
    for place in places:
        try:
            kind, column = interpret(sheet, place)
        except InputError as error:
            fault = str(error).removesuffix(".")
            raise InputError(f"{fault}; or leave the column out with --without.") from None
        if column is None or kind == "identifier":
            left_out[sheet.header[place]] = kind
        elif len(column.levels) == 1:
            left_out[column.name] = "one value only"
        else:
            features.append(column)
    if prefer_numbers and not all(column.levels for column in features):
        left_out |= {column.name: "categories" for column in features if column.levels}
        features = [column for column in features if not column.levels]

    features = with_missing_category(features, rows)
    too_empty = dict(list(_emptiest(features, rows, bearable=0.5).items())[: len(features) - 1])
    left_out |= {name: f"{share:.0%} blank" for name, share in too_empty.items()}
    return [column for column in features if column.name not in too_empty], left_out


def with_missing_category(features: Sequence[Column], rows: Mask) -> list[Column]:
    """Blank categories become one of their own where they would cost over a tenth of the rows.

    A few blanks just cost their rows, since a category of two or three rows is easily fitted perfectly,
    and logistic regression then has no finite weights.
    """
    costly = _emptiest([column for column in features if column.levels], rows, bearable=0.1)
    return [
        Column(name, np.nan_to_num(values, nan=len(levels)), (*levels, MISSING))
        if name in costly
        else Column(name, values, levels)
        for name, values, levels in features
    ]


def _emptiest(columns: Sequence[Column], rows: Mask, bearable: float) -> dict[str, float]:
    """The emptiest columns with their shares of blanks, until the rest cost a bearable share of the rows."""
    blanks = {column.name: np.isnan(column.values) & rows for column in columns}
    shares: dict[str, float] = {}
    while blanks and np.any(list(blanks.values()), axis=0).sum() > bearable * rows.sum():
        name = max(blanks, key=lambda name: blanks[name].sum())
        shares[name] = blanks.pop(name).sum() / rows.sum()
    return shares


def usual_target(sheet: Sheet, without: Sequence[int], classes: bool) -> int:
    """The last column, unless the classes are plainly in the first."""
    places = [place for place in range(len(sheet.header)) if place not in without]
    # With no column to spare, an empty one is a target that was never filled in.
    while len(places) > 2 and is_blank(sheet, places[-1]):
        places.pop()
    if not places:
        raise InputError(f"No column of {sheet.name} is left; leave out fewer with --without.")
    last = places[-1]
    if classes and key(sheet.header[last]) not in _CLASS_NAMES and len(set(sheet.sample(last))) > 2:
        first = next((place for place in places if not is_called_id(sheet.header[place])), last)
        if key(sheet.header[first]) in _CLASS_NAMES:
            return first
    return last


def only_rows(column: Column, rows: Mask) -> Column:
    """The column in these rows, without the levels that they lack."""
    values = column.values if rows.all() else column.values[rows]
    if not column.levels:
        return Column(column.name, values)
    present, codes = np.unique(values, return_inverse=True)
    return Column(column.name, codes.astype(float), tuple(column.levels[int(code)] for code in present))


def encoded(column: Column, encoding: Encoding) -> list[tuple[str, Vector]]:
    """The columns that a model is given for this feature, each with its name."""
    if not column.levels or encoding == "codes":
        return [(column.name, column.values)]
    every_level = len(column.levels) == 1 or (encoding == "one-hot" and len(column.levels) > 2)
    return [
        (f"{column.name}={level}", (column.values == code).astype(float))
        for code, level in enumerate(column.levels)
        if code or every_level
    ]
