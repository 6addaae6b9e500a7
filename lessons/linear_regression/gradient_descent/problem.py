"""What the gradient-descent lab descends on: the data, and the units that the steps are taken in."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.scaling import with_intercept
from algorithms.regression.whitening import too_narrow, whitening
from lessons.data.table import Table
from lessons.kit import Choice, Number, Numbers, Setup
from lessons.linear_regression.gradient_descent.bowl import Bowl
from lessons.views.fit import auto_mpg, own_table
from lessons.views.linear import INTERCEPT, Linear

DATASET = Choice("dataset", "five-points", "The data to fit", ("five-points", "auto-mpg"))
LAMBDA = Number("lambda", 0, "The ridge penalty λ; the intercept is exempt", 0, 100)
SCALING = Choice("scaling", "standard", "Standardise the features first, or not", ("standard", "none"))
W0 = Numbers("w0", (), "Starting weights in the data's units, the intercept first", "10,2")
STANDARDISED = (
    "The steps use standardised features (scaling=none gives raw ones); the result is in the file's units."
)
WHITENED = (
    "The features are strongly correlated, so the steps use whitened ones; the result is in the file's units."
)
FIVE_POINTS = Table(
    "five points", np.array([[-0.5], [0], [0.5], [1], [1.5]]), np.array([0.5, 0.5, 2, 2.5, 4.5]), ("x",), "t"
)


class Problem:
    """The weights act on raw, standardised or whitened features. Only `raw` leaves those units."""

    def __init__(self, setup: Setup, full_batches: bool) -> None:
        own = own_table(setup)
        self.data = data = own or (auto_mpg() if setup[DATASET] == "auto-mpg" else FIVE_POINTS)
        self.unused = {"dataset": "the data are your own"} if own else {}
        self.defaults: dict[str, object] = {}
        if data is FIVE_POINTS:
            start = (0.0, -2.0) if setup[INTERCEPT] == "yes" else (-2.0,)
            self.defaults = {"scaling": "none", "w0": start, "size": 2}
            setup = setup.with_defaults(self.defaults)
        # With a file, α, λ and w0 mean what they would on paper, unless the learner asks for scaling.
        on_paper = setup.data is not None and "scaling" not in setup.given
        self.scaled = setup[SCALING] == "standard" and not (on_paper and setup.given & {"alpha", "w0"})
        self.defaults["scaling"] = "standard" if self.scaled else "none"
        self.model = Linear(setup, data.X, self.scaled)
        self.Phi, spread = self.model.design(data.X), self.model.scaling.spread
        self.penalty = self.model.penalties(setup[LAMBDA] / (spread**2 if on_paper else np.ones_like(spread)))
        self.start = self.model.starting(setup[W0])
        self.axes: Matrix = np.eye(len(self.start))
        self.notes = data.notes
        if on_paper and self.scaled and full_batches and too_narrow(self.Phi, self.penalty):
            self.axes, self.penalty = whitening(self.Phi, self.penalty)
            self.Phi = self.Phi @ self.axes
            self.notes = (*data.notes, WHITENED)
        elif setup.data and self.scaled:
            self.notes = (*data.notes, STANDARDISED)
        self.bowl = Bowl(self.Phi, data.t, self.penalty)

    def scaled_data(self) -> Table:
        """The data in the units of the steps, so that a line drawn over them has the weights w."""
        names = [f"standardised {name}" if self.scaled else name for name in self.data.features]
        return replace(self.data, X=self.model.scaling.apply(self.data.X), features=tuple(names))

    def predict(self, w: Vector, scaled_X: Matrix) -> Vector:
        Phi = with_intercept(scaled_X) if self.model.intercept else scaled_X
        return Phi @ (self.axes @ w)

    def raw(self, w: Vector) -> Vector:
        """The same model in the data's own units."""
        return self.model.raw(self.axes @ w)
