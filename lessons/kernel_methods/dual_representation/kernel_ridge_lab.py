"""The kernel ridge lab."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import replace
from math import comb
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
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
from lessons.kernel_methods.dual_representation.bumps import BUMP, FIT, MOST_BUMPS, Bumps, heights
from lessons.kernel_methods.dual_representation.charts import first_samples
from lessons.kernel_methods.dual_representation.presets import PRESETS
from lessons.kernel_methods.problem import SAMPLES, SINGLY, Problem
from lessons.kit import (
    POINTS,
    Calc,
    Chart,
    Choice,
    Curve,
    Knob,
    Lab,
    Mark,
    Moment,
    Number,
    Pick,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Setup,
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
MOST_FEATURES = 100
DATASET = Choice("dataset", "six-points", "The samples to fit", ("six-points", "sine"), role="problem")
SIX_POINTS = "3,2; 9,-1.5; 5,2; 2,0.3; 12,1.5; 7,-1.5"  # each lies well off the fit to those before it


def _needs_scaling(setup: Setup, table: Table) -> bool:
    """Whether the table's own units would hide a feature from the kernel, or swamp λ with rounding."""
    if setup[KERNEL] == "gaussian":
        return "sigma" not in setup.given and uneven_spreads(table)
    large = diagonal(named_kernel(setup, 1), table.X).max() > LARGE_TERM
    return bool(large or (setup[KERNEL] == "polynomial" and uneven_spreads(table)))


def _old(moment: Moment[DualFit]) -> Vector:
    return moment.before.a if moment.before else np.empty(0)


def _bump_sum(step: DualFit) -> Calc:
    """The fit at the newest sample: its own bump, which peaks there, plus the tails of the others."""
    n, (K, a) = subscript(len(step.a)), step
    values = {"own": a[-1], "others": K[-1, :-1] @ a[:-1]}
    colours = {"own": "now", "others": BUMP, "result": FIT}
    label = f"y(x{n}) = a{n} + other bumps"
    if abs(values["others"]) < 1e-4 * abs(a[-1]):  # too small to show in the sum
        values["others"] = 0
    return Calc("", "own + others", dual_prediction(K, a)[-1], values, label, colours)


class KernelRidge(Lab[DualFit]):
    title = "Kernel ridge regression"
    params = [
        replace(KERNEL, default="gaussian"),
        replace(DEGREE, default=3),
        *(SIGMA, LAMBDA, SCALING, DATASET, replace(SAMPLES, when={"dataset": "sine"}), POINTS),
    ]
    knob = Knob(SIGMA, "σ", (0.1, 0.3, 0.6, 1, 1.5, 2, 3))
    colours = {"bumps": BUMP}
    rules, loops = [dual_coefficients, dual_prediction, weighted_mean], [kernel_ridge, nadaraya_watson]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        six = not (setup[POINTS] or setup.data) and setup[DATASET] == "six-points"
        if six:
            setup = replace(
                setup, values=ChainMap({"points": SIX_POINTS}, cast(dict[str, Any], setup.values))
            )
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
        few = self.name == "gaussian" and problem.view.simple and len(self.t) <= MOST_BUMPS
        self.bumps = Bumps(problem, self.k, self.kernel(self.X, self.X)) if few else None
        self.limit, self.notes = len(problem.sizes), problem.notes
        self.subject = "six-points" if six else problem.table.name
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
        fit = self.problem.plot(f"The fit to {count(n, 'sample')}", n, y, *beside, dual)
        gram, coefficients = first_samples(K, a, len(self.t))
        if self.bumps is None:
            return [fit, gram, coefficients]
        return [self._bumps_plot(self.bumps, moment), *heights(a, _old(moment)), gram, fit]

    def _bumps_plot(self, bumps: Bumps, moment: Moment[DualFit], *extra: Mark) -> Plot:
        if moment.now is None:
            return bumps.start()
        a = moment.now.a
        return bumps.end(a, *extra) if moment.stopped else bumps.step(a, _old(moment), *extra)

    def _rival(self, n: int) -> Mark:
        x = self.problem.queries[:, 0]
        if self.name == "gaussian":
            y = nadaraya_watson(self.X[:n], self.t[:n], self.sigma, self.Z)
            return Curve(x, y, "Nadaraya–Watson", 2, dotted=True)
        return Points(x[2::7], self._primal(n)[2::7], "primal", 2, "○")

    def opening(self) -> str:
        return "With no samples the fit is 0. Each one will bring a coefficient of its own."

    def narration(self, moment: Moment[DualFit]) -> str:
        n = len(moment.step.a)
        if self.bumps and moment.stopped:
            return "The dual has one unknown for each sample: the height of its bump. The fit is the sum of the bumps."
        if self.bumps:
            return f"Sample {n} brings a bump of its own, which pulls the fit towards it. " + (
                "All the heights are solved again, so any bumps near it change too."
                if n > 1
                else "The penalty λ keeps the bump a little smaller than the target."
            )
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
        return [RULE, _bump_sum(moment.step) if self.bumps else self._entry(moment.step)[1]]

    def question(self, moment: Moment[DualFit]) -> Questions:
        bumps, a = self.bumps, moment.step.a
        if bumps is None:
            return [Predict(*self._entry(moment.step))]
        n, calc = len(a), _bump_sum(moment.step)
        others = float(np.asarray(calc.values["others"]))
        unclear = abs(bumps.miss(_old(moment))) < 0.05 * np.ptp(self.t)
        sign = Pick(
            f"The ringed sample gets a bump of height a{subscript(n)}. What is its sign?",
            ["Positive", "Negative"],
            [0, 1] if unclear or not a[-1] else [int(a[-1] < 0)],
            why="The bump goes up if the sample is above the old fit, and down if it is below.",
            picture=bumps.arriving(_old(moment)),
        )
        value = Predict(
            "What is the new fit y(x) at the ringed sample?",
            calc,
            seen={"own": float(f"{a[-1]:.3g}"), "others": float(f"{others:.3g}")},
            picture=bumps.unsummed(a, others),
            with_guess=lambda guess: self._bumps_plot(
                bumps, moment, Points(bumps.x[n - 1], guess[0], "yours", "guess", "◆")
            ),
        )
        return [sign, value]

    def result(self, end: Moment[DualFit]) -> Result:
        if end.now is None:
            return {"alpha": [], "mse": None}
        K, a = end.now
        found = {"alpha": a, "mse": np.mean((dual_prediction(K, a) - self.t[: len(a)]) ** 2)}
        if self.name != "gaussian" and self.M <= MOST_FEATURES:
            found["primal_dual_gap"] = np.abs(self._primal(len(a)) - self._dual(a)).max()
        return found
