"""The models among which cross-validation chooses."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.scaling import Scaling
from algorithms.regression.basis import polynomial
from algorithms.selection.candidates import best_features, polynomials, ridges
from algorithms.selection.validation import Trainer, leave_one_out, ridge_leave_one_out
from lessons.data.table import RowLimit, Table
from lessons.kit import InputError, count, num
from lessons.model_selection.limits import require_small

HIGHEST_DEGREE = 10
LAMBDAS = np.geomspace(1e-3, 1e4, 20)
MOST_CELLS, MOST_FEATURES = 5_000_000, 100
MOST_REFITTED = 25_000_000  # rows, over all the folds
WHY = "every fold refits every candidate"
ROWS = RowLimit(MOST_CELLS // 25, WHY)


class Candidates(NamedTuple):
    name: str
    values: Vector
    train: Trainer
    shortcut: Vector | None  # leave-one-out errors from one fit, where a formula gives them

    def called(self, index: int) -> str:
        value = self.values[index]
        if self.name == "features":
            return count(value, "feature")
        return f"λ = {num(value)}" if self.name == "lambda" else f"degree {value}"

    def to_follow(self, degree: int) -> int:
        """The one to draw fold by fold: this degree, the λ that the shortcut favours, or the most features."""
        if self.name == "degree":
            return min(degree, len(self.values)) - 1
        return len(self.values) - 1 if self.shortcut is None else int(self.shortcut.argmin())


def _fewest_inputs(x: Vector, k: int) -> int:
    """The fewest distinct inputs in a training set. An input is lost when one fold holds all its rows."""
    _, first, which = np.unique(x, return_index=True, return_inverse=True)
    fold = np.arange(len(x)) % k
    elsewhere = np.bincount(which, fold != fold[first][which]) > 0
    return len(first) - int(np.bincount(fold[first][~elsewhere], minlength=1).max())


def degrees_or_penalties(table: Table, k: int) -> Candidates:
    """Degrees for a single feature, and ridge penalties for several."""
    N, M = table.X.shape
    require_small(table, MOST_CELLS // max(M, 25), MOST_FEATURES, WHY)
    if k * N > MOST_REFITTED:
        raise InputError(
            f"With {N:,} rows, k can be at most {MOST_REFITTED // N:,}, since every fold refits."
        )
    Z = Scaling.standard(table.X).apply(table.X)
    if M > 1:
        return Candidates("lambda", LAMBDAS, ridges(LAMBDAS), ridge_leave_one_out(Z, table.t, LAMBDAS))
    # Every training set must have enough distinct inputs to settle the highest degree.
    degrees = range(1, min(HIGHEST_DEGREE, _fewest_inputs(Z[:, 0], k) - 1) + 1)
    if not degrees:
        raise InputError("Without one of the folds, too few distinct inputs are left to fit a line.")
    shortcut = np.array([leave_one_out(polynomial(Z[:, 0], d), table.t) for d in degrees])
    return Candidates("degree", np.array(degrees), polynomials(degrees), shortcut)


def feature_counts(table: Table, leaks: bool) -> Candidates:
    """From 1 to 10 of the best features. To rank them on the whole table is to leak."""
    sizes = range(1, 11)
    train = best_features(sizes, (table.X, table.t) if leaks else None)
    return Candidates("features", np.array(sizes), train, None)
