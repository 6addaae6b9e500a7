"""What the ridge and lasso labs fit, and the values of λ that they pass through."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import polynomial
from algorithms.regression.least_squares import compress, fit
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import Choice, Number, Setup, subscript
from lessons.linear_regression.design import power_names, require_few_columns, wave_table
from lessons.views.fit import own_table
from lessons.views.linear import Linear

LAMBDA = Number("lambda", 2, "The penalty λ at which the path ends; the intercept is exempt", 0, 1e12)
PROBLEM = Choice(
    "problem",
    "pair",
    "Six powers of x, two features, six features of cars, or nine powers",
    ("zigzag", "pair", "cars", "wave"),
    role="problem",
)
SCALING = Choice(
    "scaling", "none", "Penalise the features as they are, or standardised", ("none", "standard")
)
CAR_FEATURES = ("weight", "year", "horsepower", "displacement", "cylinders", "acceleration")
PAIR = Table(
    "two features",
    np.array([[-2.0, -1], [-1, 1], [0, 0], [1, -1], [2, 1]]),
    np.array([-1.5, 1.5, 3, 3.5, 8.5]),
    ("x₁", "x₂"),
    "t",
)
ZIGZAG = Table(
    "a noisy line",
    np.array([[-1], [-0.7], [-0.3], [0], [0.3], [0.7], [1]]),
    np.array([-0.8, -1.3, 0.2, 0.3, -0.3, 1.3, 0.8]),
    ("x",),
    "t",
)
DEGREES = {"zigzag": 6, "wave": 9}
LAST_LAMBDAS = {"zigzag": 1, "pair": 24}
# The steps, as shares of the last λ. Powers are nearly dependent, so a tiny λ already shrinks their weights.
SHARES, SHARES_FOR_POWERS = (0.125, 0.25, 0.5, 0.75, 1), (0.001, 0.003, 0.01, 0.03, 0.1, 1)


def _made_up(setup: Setup) -> Table:
    if setup[PROBLEM] == "cars":
        return replace(bundled("auto_mpg", "regression", "mpg", CAR_FEATURES), name="Auto MPG")
    if setup[PROBLEM] == "wave":
        return wave_table(10, 0.3, setup.rng(), even=True)
    return PAIR if setup[PROBLEM] == "pair" else ZIGZAG


class Problem:
    """X and t are centred if the model has an intercept, which takes that out of the penalty's reach."""

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup)
        self.table = table = own or _made_up(setup)
        require_few_columns(table)
        self.kind = "" if own else setup[PROBLEM]
        self.degree = DEGREES.get(self.kind, 1)
        self.names = power_names(table, self.degree, intercept=False)
        if table is PAIR:
            self.names = [f"w{subscript(j)}" for j in (1, 2)]
        features = self._features(table.X)
        self.model = Linear(setup, features, scaled=True)
        if setup[SCALING] == "none":
            self.model.scaling = self.model.scaling._replace(spread=np.ones(len(self.names)))
        self.level = table.t.mean() if self.model.intercept else 0.0
        self.X, self.t = compress(self.model.scaling.apply(features), table.t - self.level)
        self.free, self.least = fit(self.X, self.t)
        self.defaults = {"lambda": LAST_LAMBDAS[self.kind]} if self.kind in LAST_LAMBDAS else {}
        shares = np.array(SHARES_FOR_POWERS if self.degree > 1 else SHARES)
        last = setup.with_defaults(self.defaults)[LAMBDA]
        self.lambdas: Vector = np.unique(last * shares)
        # Solutions between the steps let a drawn path bend where the true one does.
        between = np.arange(1, 24) / 24 if self.kind in ("pair", "cars") else shares
        self.solved_at: Vector = np.unique(last * np.append(shares, between))

    def _features(self, X: Matrix) -> Matrix:
        if self.degree == 1:
            return X
        x = 2 * X[:, 0] - 1 if self.kind == "wave" else X[:, 0]
        return polynomial(x, self.degree)[:, 1:]

    def predict(self, w: Vector, X: Matrix) -> Vector:
        return np.asarray(self.level + self.model.scaling.apply(self._features(X)) @ w)

    def rss(self, w: Vector) -> float:
        """An RSS that is only rounding error is 0."""
        rss = float(((self.t - self.X @ w) ** 2).sum())
        return rss if rss > 1e-24 * float(self.t @ self.t) else 0.0

    def terms(self, w: Vector, j: int) -> dict[str, float]:
        """Feature j times what the other features leave unexplained, and its sum of squares."""
        x = self.X[:, j]
        return {"rho": float(x @ (self.t - self.X @ w + w[j] * x)), "z": float(x @ x)}

    def raw(self, w: Vector) -> Vector:
        """The same model in the data's own units, the intercept first."""
        return self.model.raw(np.append(self.level, w) if self.model.intercept else w)
