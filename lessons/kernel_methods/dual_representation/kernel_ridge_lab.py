"""The kernel ridge lab."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.dual_ridge import (
    DualFit,
    dual_coefficients,
    dual_prediction,
    kernel_ridge,
    nadaraya_watson,
    require_resolvable,
    weighted_mean,
)
from algorithms.kernels.functions import diagonal, polynomial_features
from algorithms.regression.ridge import ridge
from lessons.data.table import Table
from lessons.kernel_methods.problem import SAMPLES, SINGLY, Problem
from lessons.kit import (
    POINTS,
    Calc,
    Chart,
    Curve,
    Grid,
    Lab,
    Mark,
    Moment,
    Number,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    Working,
    count,
    subscript,
)
from lessons.views.kernels import (
    DEGREE,
    KERNEL,
    LARGE_TERM,
    SCALING,
    SIGMA,
    chosen_width,
    named_kernel,
    uneven_spreads,
)

LAMBDA = Number("lambda", 0.1, "The ridge penalty λ, on every weight", 1e-6, 1e6)
RULE = r"a = (K + \lambda I)^{-1} t, \quad y(x) = k(x)^\top a"
SHOWN, MOST_FEATURES = 20, 100


PRESETS = [
    Preset(
        "Same curve twice",
        "Degree 5 has six weights; the dual has ten coefficients. The primal's rings sit on the dual's curve.",
        {"degree": 5},
        lambda run: run.result["primal_dual_gap"] < 1e-8,
    ),
    Preset(
        "Endless features",
        "A Gaussian kernel has no primal to solve. Nadaraya–Watson only averages, and misses the peaks.",
        {"kernel": "gaussian", "sigma": 0.6},
        lambda run: run.result["mse"] < 0.03 and "primal_dual_gap" not in run.result,
    ),
    Preset(
        "Too narrow",
        "With σ = 0.07, K is almost the identity: each sample gets a spike, and between them the fit is 0.",
        {"kernel": "gaussian", "sigma": 0.07, "lambda": 0.001},
        lambda run: np.allclose(run.end.step.K, np.eye(10), atol=1e-6),
    ),
]


def _needs_scaling(setup: Setup, table: Table) -> bool:
    """Whether the table's own units would hide a feature from the kernel, or swamp λ with rounding."""
    if setup[KERNEL] == "gaussian":
        return "sigma" not in setup.given and uneven_spreads(table)
    large = diagonal(named_kernel(setup, 1), table.X).max() > LARGE_TERM
    return bool(large or (setup[KERNEL] == "polynomial" and uneven_spreads(table)))


class KernelRidge(Lab[DualFit]):
    title = "Kernel ridge regression"
    params = [
        replace(KERNEL, default="polynomial", with_file="gaussian"),
        replace(DEGREE, default=3),
        *(SIGMA, LAMBDA, SCALING, SAMPLES, POINTS),
    ]
    rules, loops = [dual_coefficients, dual_prediction, weighted_mean], [kernel_ridge, nadaraya_watson]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = Problem(setup)
        self.name, self.lam = setup[KERNEL], setup[LAMBDA]
        # The linear kernel has no constant feature, so it could not undo a shift.
        problem.scale(setup, _needs_scaling(setup, problem.table), centred=self.name != "linear")
        self.X, self.t, self.Z = problem.X, problem.t, problem.Z
        self.sigma = chosen_width(setup, self.X)
        self.kernel = named_kernel(setup, self.sigma)
        require_resolvable(diagonal(self.kernel, self.X).sum(), self.lam)
        self.degree, self.c = (setup[DEGREE], 1) if self.name == "polynomial" else (1, 0)
        self.M = comb(self.X.shape[1] + self.c + self.degree - 1, self.degree)
        self.k = self.kernel(self.Z, self.X)
        self.limit, self.subject, self.notes = len(problem.sizes), problem.table.name, problem.notes
        self.adjusted = {"sigma": self.sigma, "scaling": problem.scaling}
        self.editable = problem.view.editable

    def steps(self, rng: Generator) -> Iterator[DualFit]:
        return kernel_ridge(self.kernel, self.X, self.t, self.lam, self.problem.sizes)

    def _dual(self, a: Vector) -> Vector:
        return dual_prediction(self.k[:, : len(a)], a)

    def _primal(self, n: int) -> Vector:
        """The same predictions, from weights on the explicit features of the first n samples."""
        w = ridge(polynomial_features(self.X[:n], self.degree, self.c), self.t[:n], self.lam)
        return polynomial_features(self.Z, self.degree, self.c) @ w

    def picture(self, moment: Moment[DualFit]) -> list[Chart]:
        K, a = moment.now or (np.empty((0, 0)), np.empty(0))
        n, y = len(a), self._dual(a)
        beside = [self._rival(n)] if n and self.problem.view.simple else []
        dual = Curve(self.problem.queries[:, 0], y, "dual", 1)
        return [self.problem.plot("Kernel ridge regression", n, y, *beside, dual), *self._first_samples(K, a)]

    def _rival(self, n: int) -> Mark:
        x = self.problem.queries[:, 0]
        if self.name == "gaussian":
            y = nadaraya_watson(self.X[:n], self.t[:n], self.sigma, self.Z)
            return Curve(x, y, "Nadaraya–Watson", 2, dotted=True)
        return Points(x[2::7], self._primal(n)[2::7], "primal", 2, "○")

    def _first_samples(self, K: Matrix, a: Vector) -> list[Chart]:
        """K and a, with room for the samples still to come."""
        n, size = len(a), min(len(self.t), SHOWN)
        K, a, room = K[:size, :size], a[:size], (0, max(size - n, 0))
        reach = float(np.abs(K).max(initial=1e-9))
        part = f" (first {SHOWN})" if len(self.t) > SHOWN else ""
        names = [f"a{subscript(m + 1)}" for m in range(size)]
        K, a = np.pad(K, room, constant_values=np.nan), np.pad(a, room)
        decimals, newest = 1 if reach < 10 else 0, [n - 1] if 0 < n <= size else []
        return [
            Grid(f"Gram matrix K{part}", K, -reach, reach, decimals, caption="blue alike, orange opposed"),
            Tally(f"Coefficients a{part}", names, a, np.abs(a).max() or 1, newest, signed=True),
        ]

    def opening(self) -> str:
        return "With no samples the fit is 0. Each one will bring a coefficient of its own."

    def narration(self, moment: Moment[DualFit]) -> str:
        n = len(moment.step.a)
        grown = f"Sample {n} adds a row and a column to K." if n <= SINGLY else f"K now holds {n:,} samples."
        if self.name == "gaussian":
            return f"{grown} This kernel has infinitely many features, so only the dual can be solved."
        return f"{grown} The dual has {count(n, 'unknown')} and the primal {self.M:,}, yet they give the same fit."

    def _entry(self, step: DualFit) -> tuple[str, Calc]:
        """The question that asks for the first entry of the newest row of K, and that entry."""
        n, entry = len(step.a), step.K[-1, 0]
        x, z, label = self.X[n - 1], self.X[0], f"k(x{subscript(n)}, x₁)"
        if self.name == "gaussian":
            values = {"d": float(np.linalg.norm(x - z)), "sigma": self.sigma}
            ask = f"The next sample is @d away from x₁, and σ = @sigma. What is the Gaussian {label}?"
            return ask, Calc("", "exp(-(d^2)/(2*sigma^2))", entry, values, label)
        p = self.degree
        form, sums = ("xᵀx′", "dot") if self.name == "linear" else (f"(1 + xᵀx′)^{p}", f"(1 + dot)^{p}")
        if len(x) > 1:
            ask = f"The kernel is {form}, and the next sample has xᵀx₁ = @dot. What is {label}?"
            return ask, Calc("", sums, entry, {"dot": x @ z}, label)
        ask = f"The kernel is {form}. The next sample is x = @x, and x₁ = @z. What is {label}?"
        return ask, Calc("", sums.replace("dot", "x*z"), entry, {"x": x[0], "z": z[0]}, label)

    def working(self, moment: Moment[DualFit]) -> Working:
        _, calc = self._entry(moment.step)
        return [RULE, calc]

    def question(self, moment: Moment[DualFit]) -> Questions:
        return [Predict(*self._entry(moment.step))]

    def result(self, end: Moment[DualFit]) -> Result:
        if end.now is None:
            return {"alpha": [], "mse": None}
        K, a = end.now
        found = {"alpha": a, "mse": np.mean((dual_prediction(K, a) - self.t[: len(a)]) ** 2)}
        if self.name != "gaussian" and self.M <= MOST_FEATURES:
            found["primal_dual_gap"] = np.abs(self._primal(len(a)) - self._dual(a)).max()
        return found
