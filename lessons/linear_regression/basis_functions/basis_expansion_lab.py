"""The basis-expansion lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import gaussian, polynomial, sigmoid
from algorithms.regression.least_squares import Fit, compress, fit, growing_fits, normal_equations
from algorithms.regression.powers import Powers
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Integer,
    Lab,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
    subscript,
)
from lessons.linear_regression.design import require_one_feature, wave_table
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

BASIS = Choice("basis", "gaussian", "The family of basis functions", ("gaussian", "polynomial", "sigmoid"))
BUMPS = Integer("bumps", 7, "Gaussians or sigmoids, spread evenly over the inputs", 1, 20)
WIDTH = Number("width", 0.1, "Their width s, as a share of the range of the inputs", 0.005, 2)
DEGREE = Integer("degree", 5, "The highest power of a polynomial", 1, 15, when={"basis": "polynomial"})
SAMPLES = Integer("samples", 25, "Samples of the wave", 2, 500)
FORMULAS = {
    "polynomial": (r"\phi_j(x) = x^j", "x^j"),
    "gaussian": (r"\phi_j(x) = \exp(-(x - \mu_j)^2/(2s^2))", "exp(-((x - mu)^2)/(2*s^2))"),
    "sigmoid": (r"\phi_j(x) = 1/(1 + \exp((\mu_j - x)/s))", "1/(1 + exp((mu - x)/s))"),
}
REACH = {
    "polynomial": "A power is global: its weight moves the curve everywhere but at 0.",
    "gaussian": "A Gaussian is local: its weight moves the curve only near its centre.",
    "sigmoid": "A sigmoid is a step: its weight moves everything to the right of its centre.",
}
PRESETS = [
    Preset(
        "Polynomial",
        "Each new power bends the whole curve. The cubic is the first that can follow the wave.",
        {"basis": "polynomial"},
        lambda run: run.end.values("rss")[3] < run.end.values("rss")[2] / 4,
    ),
    Preset(
        "Sigmoids",
        "Each step lifts or lowers all that lies to its right, and together they build the wave.",
        {"basis": "sigmoid", "width": 0.04},
        lambda run: run.result["rss"] < run.end.values("rss")[0] / 10,
    ),
    Preset(
        "Too narrow",
        "Thin bumps leave gaps that no weight can reach: between them the fit falls back to w₀.",
        {"width": 0.015},
        lambda run: run.result["rss"] > run.end.values("rss")[0] / 2,
    ),
    Preset(
        "Too many",
        "Ten weights for ten samples: the curve meets every point, noise and all.",
        {"basis": "polynomial", "degree": 9, "samples": 10},
        lambda run: run.result["rss"] < 1e-12,
    ),
]


class BasisExpansion(Lab[Fit]):
    title = "Basis functions"
    params = [BASIS, BUMPS, WIDTH, DEGREE, SAMPLES, INTERCEPT, POINTS]
    rules, loops = [normal_equations], [growing_fits, fit, gaussian, polynomial, sigmoid]
    formulas = [r"y(x) = w^\top \phi(x)"]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = own_table(setup) or wave_table(setup[SAMPLES], 0.15, setup.rng(), even=True)
        require_one_feature(data)
        self.kind = "polynomial" if setup.given & {"basis", "degree"} == {"degree"} else setup[BASIS]
        self.curved = self.kind == "polynomial"
        self.view, self.x = FitView(data), data.X[:, 0]
        self.span = float(np.ptp(self.x)) or 1
        self.mu = self.x.min() + self.span * (np.arange(setup[BUMPS]) + 0.5) / setup[BUMPS]
        self.s = self.span * setup[WIDTH]
        self.intercept = Linear(setup, data.X).intercept
        self.skipped = 0 if self.intercept else 1  # the column of ones
        self.powers = Powers(data.X, setup[DEGREE] if self.curved else 1, self.intercept)
        self.Phi, self.t = compress(self._solved_on(data.X), data.t)
        self.baseline = fit(self.Phi[:, : int(self.intercept)], self.t)  # before any function joins
        self.across = np.linspace(self.x.min(), self.x.min() + self.span, 90)
        self.shapes = self._basis(self.across)
        self.limit, self.subject, self.notes = self.Phi.shape[1] - self.intercept, data.name, data.notes
        self.unused = dict.fromkeys(
            ["bumps", "width"] if self.curved else [], "a polynomial has only a degree"
        )
        self.adjusted, self.editable = {"basis": self.kind}, self.view.editable

    def _basis(self, x: Vector) -> Matrix:
        if self.curved:
            return polynomial(x, self.powers.degree)
        return gaussian(x, self.mu, self.s) if self.kind == "gaussian" else sigmoid(x, self.mu, self.s)

    def _solved_on(self, X: Matrix) -> Matrix:
        return self.powers(X) if self.curved else self._basis(X[:, 0])[:, self.skipped :]

    def _weights(self, step: Fit) -> Vector:
        return self.powers.to_raw[: len(step.w), : len(step.w)] @ step.w if self.curved else step.w

    def steps(self, rng: Generator) -> Iterator[Fit]:
        return growing_fits(self.Phi, self.t, int(self.intercept))

    def picture(self, moment: Moment[Fit]) -> list[Chart]:
        j, w = moment.n, (moment.now or self.baseline).w
        functions = [Curve(self.across, self.shapes[:, k], colour="muted") for k in range(self.skipped, j)]
        functions.append(Curve(self.across, self.shapes[:, j], f"φ{subscript(j)}", 2))
        added = Axis("functions added", 0, self.limit, whole=True)
        return [
            self.view.plot(lambda X: self._solved_on(X)[:, : len(w)] @ w),
            Plot("The basis functions", self.view.x, Axis.around("φ", self.shapes, 0), functions),
            Plot("Training error", added, Axis.around("RSS", 0, self.baseline.rss), [moment.curve("rss")]),
        ]

    def opening(self) -> str:
        rss = f"RSS is {num(self.baseline.rss)}."
        if not self.intercept:
            return f"With no intercept and no function yet, the model predicts 0. {rss}"
        return f"With φ₀ = 1 alone, the best fit is the mean target, {num(self._weights(self.baseline)[0])}. {rss}"

    def narration(self, moment: Moment[Fit]) -> str:
        w, N = self._weights(moment.step), len(self.x)
        words = (
            f"φ{subscript(moment.n)} joins with weight {num(w[-1])}, and every weight is refitted. RSS goes from "
            f"{num((moment.before or self.baseline).rss)} to {num(moment.step.rss)}."
        )
        if len(w) < N:
            return f"{words} {REACH[self.kind]}"
        return (
            f"{words} With {count(len(w), 'weight')} for {count(N, 'sample')}, it can fit the noise as well."
        )

    def _value(self, j: int) -> Calc:
        """The jth function, at an input where it is easy to work out."""
        if self.curved:
            values = {"x": float(f"{self.x.min() + 0.8 * self.span:.2g}"), "j": j}
        else:
            values = {
                "x": self.mu[j - 1] + self.s * (0.5, 1, -1, 2)[j % 4],
                "mu": self.mu[j - 1],
                "s": self.s,
            }
        value = self._basis(np.array([values["x"]]))[0, j]
        return Calc(*FORMULAS[self.kind], value, values, f"φ{subscript(j)}({num(values['x'])})")

    def working(self, moment: Moment[Fit]) -> Working:
        return [self._value(moment.n)]

    def question(self, moment: Moment[Fit]) -> Questions:
        function = "the power j = @j" if self.curved else f"a {self.kind} function with μ = @mu and s = @s"
        ask = f"Next comes {function}. What is φ{subscript(moment.n)}(x) at x = @x?"
        return [Predict(ask, self._value(moment.n))]

    def track(self, step: Fit | None) -> Tracked:
        return {"rss": (step or self.baseline).rss}

    def result(self, end: Moment[Fit]) -> Result:
        last = end.now or self.baseline
        shapes = {} if self.curved else {"centres": self.mu[: end.n], "s": self.s}
        return {"w": self._weights(last), "rss": last.rss, **shapes}
