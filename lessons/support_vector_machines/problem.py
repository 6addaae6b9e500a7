"""The problem that an SVM lab works on, and what a machine makes of it."""

from dataclasses import replace
from math import inf, isfinite, isinf, sqrt

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.classification.mistake_bound import mistake_bound
from algorithms.kernels.dual_problem import Dual
from algorithms.kernels.functions import diagonal
from algorithms.kernels.svm import scores, slacks, standing
from algorithms.problems.scaling import Scaling, with_intercept
from lessons.data.table import RowLimit, Table
from lessons.kit import (
    Field,
    InputError,
    Number,
    Result,
    Setup,
    Tracked,
    num,
)
from lessons.views.boundary import BoundaryView, labelled_table
from lessons.views.kernels import KERNEL, LARGE_TERM, SCALING, chosen_width, named_kernel

COST = Number("C", 1, "The price C of each unit of slack; a small C regularises more", 1e-6, 1e6)
STANDARDISED = "The features are standardised; w is in the file's units. scaling=none uses the raw ones."
LARGEST_TERM = 2e12  # of a sum Σαtk, beyond which rounding shows in the second decimal of a score


def signed_table(setup: Setup, limit: RowLimit) -> Table:
    """The lab's table, in which classes that have only numbers are named by their targets."""
    table = labelled_table(setup, limit=limit)
    limit.check(table.name, len(table.t))
    return replace(table, classes=("t=−1", "t=+1")) if table.classes == ("class 0", "class 1") else table


def _needs_scaling(setup: Setup, table: Table, C: float) -> bool:
    """Whether the file's own units would hide a feature from the kernel, or swamp the sums with rounding."""
    X = table.X
    if setup[KERNEL] != "linear":
        spreads = np.delete(X.std(axis=0), list(table.indicators))
        uneven = spreads.any() and spreads.max() > 10 * spreads[spreads > 0].min()
        return bool(uneven or diagonal(named_kernel(setup, 1), X).max() > LARGE_TERM)
    X = X - X.mean(axis=0)
    largest = (X**2).sum(axis=1).max()
    if isfinite(C):
        return bool(C * largest > LARGE_TERM)
    # The perceptron's bound is (R/γ)², so it measures how thin the margin is.
    raw, even = (
        mistake_bound(with_intercept(Z), 2 * table.t - 1, np.zeros(X.shape[1] + 1))
        for Z in (X / np.sqrt(largest or 1), Scaling.standard(X).apply(X))
    )
    return raw > 1e11 > even


class Problem:
    def __init__(self, setup: Setup, C: float, rows: RowLimit) -> None:
        self.table = table = signed_table(setup, rows)
        self.view, self.C, self.t = BoundaryView(table), C, 2 * table.t - 1
        self.linear = setup[KERNEL] == "linear"
        self.local = setup[KERNEL] == "gaussian"  # so its street fills all the plane away from the points
        chosen = (
            bool(setup.data) and not setup.given & {"scaling", "sigma"} and _needs_scaling(setup, table, C)
        )
        self.notes = (*table.notes, STANDARDISED) if chosen else table.notes
        scaling = "standard" if chosen else setup[SCALING]
        self.scaling = Scaling.standard(table.X) if scaling == "standard" else Scaling.none(table.X)
        if self.linear:  # Σαt = 0, so centring changes no α, and it keeps the kernel's values small
            self.scaling = self.scaling._replace(centre=table.X.mean(axis=0))
        self.X = self.scaling.apply(table.X)
        sigma = chosen_width(setup, self.X)
        self.kernel, self.adjusted = named_kernel(setup, sigma), {"sigma": sigma, "scaling": scaling}
        self._check_accuracy(polynomial=setup[KERNEL] == "polynomial")

    def _check_accuracy(self, polynomial: bool) -> None:
        largest = diagonal(self.kernel, self.X).max()
        limit = LARGEST_TERM / self.C if isfinite(self.C) else 1e100
        if largest < limit:
            return
        advice = "set scaling=standard"
        if isfinite(self.C):
            advice += ", or lower C"
        if polynomial:
            advice += ", or lower the degree"
        raise InputError(
            f"The kernel reaches {num(largest)} here, and the sums are accurate only below {num(limit)}; {advice}."
        )

    def weights(self, dual: Dual) -> Vector:
        """b and then w = Σαtx of a linear machine, in the table's units."""
        return self.scaling.raw_weights(np.append(dual.b, dual.beta @ self.X))

    def intercept(self, dual: Dual) -> float:
        return float(self.weights(dual)[0]) if self.linear else dual.b

    def field(self, dual: Dual) -> Field:
        w = self.weights(dual)

        def score(rows: Matrix) -> Vector:
            if self.linear:
                return np.asarray(w[0] + rows @ w[1:])
            blocks = np.array_split(self.scaling.apply(rows), len(rows) // 500 + 1)
            return np.concatenate([scores(self.kernel, self.X, dual, block) for block in blocks])

        return self.view.field(score)

    def progress(self, dual: Dual, C: float) -> Tracked:
        state = standing(dual, self.t, C)
        error = np.count_nonzero(state.margins <= 0) / len(self.t)
        return {"error": error, "dual": state.dual, "primal": state.primal}

    def result(self, dual: Dual, C: float) -> Result:
        state = standing(dual, self.t, C)
        found: dict[str, object] = {"w": self.weights(dual)} if self.linear else {}
        found |= {
            "b": self.intercept(dual),
            "alpha": dual.alpha,
            "support_vectors": int((dual.alpha > 0).sum()),
            "margin": 1 / sqrt(state.norm2) if state.norm2 else inf,
            **self.progress(dual, C),
        }
        return found if isinf(C) else found | {"slack": slacks(state.margins).sum()}
