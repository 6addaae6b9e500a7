"""The Bayesian regression lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import gaussian
from algorithms.regression.bayesian import Belief, round_prior, sequential, update
from algorithms.regression.least_squares import compress, factorise
from algorithms.regression.square_root_filter import absorb, needs_square_roots, square_root_filter
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Integer,
    Lab,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.linear_regression.belief import hill, noise_level, seen_so_far, weight_axes
from lessons.linear_regression.design import (
    TRUE_LINE,
    arrivals,
    line_table,
    require_few_columns,
    require_one_feature,
    wave_table,
)
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

TAU = Number("tau", 0.7, "The standard deviation τ of the prior N(0, τ²I)", 1e-9, 1e9)
SIGMA = Number("sigma", 0.2, "The standard deviation σ of the noise; estimated for your own data", 1e-9, 1e9)
BASIS = Choice("basis", "line", "The model: a line, or nine Gaussian bumps", ("line", "gaussian"))
TRUTH = Choice("truth", "line", "Where the made-up samples come from", ("line", "wave"))
SAMPLES = Integer("samples", 20, "Made-up samples", 1, 1000)
RULE = r"S^{-1} \leftarrow S^{-1} + \phi\phi^\top/\sigma^2"
MOVE = r"y \leftarrow y + (t - y)\, v/(v + \sigma^2)"
TOTAL = r"\sigma^2 + \phi^\top S \phi"
PRESETS = [
    Preset(
        "A wave",
        "With Gaussian bumps, the band pinches at each sample and stays wide where there is none.",
        {"basis": "gaussian", "truth": "wave"},
        lambda run: run.result["rmse"] < 0.25 and (np.diff(run.end.values("doubt")) < 0).all(),
    ),
    Preset(
        "A stubborn prior",
        "τ = 0.03 insists that the weights are tiny. Twenty samples do not get them half way to the truth.",
        {"tau": 0.03},
        lambda run: (run.result["w"] / TRUE_LINE < 0.5).all(),
    ),
    Preset(
        "The wrong model",
        "A line cannot follow a wave, yet its band still narrows: the posterior never doubts the model.",
        {"truth": "wave", "samples": 60},
        lambda run: run.result["rmse"] > 0.4 and run.end.values("doubt")[-1] < 0.004,
    ),
]


def made_up(setup: Setup) -> Table:
    make = line_table if setup[TRUTH] == "line" else wave_table
    return make(setup[SAMPLES], setup[SIGMA], setup.rng())


def far_beyond(Phi: Matrix, t: Vector, sigma: float) -> float:
    """A τ that dwarfs every least-squares weight and standard error, so that the prior has next to no say."""
    U, B = factorise(Phi)
    return 100 * float(max(np.abs(B @ (U.T @ t)).max(), sigma * np.linalg.norm(B, axis=1).max()))


class BayesianRegression(Lab[Belief]):
    title = "Bayesian linear regression"
    params = [TAU, SIGMA, BASIS, TRUTH, SAMPLES, INTERCEPT, POINTS]
    rules = [update]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup)
        data = own or made_up(setup)
        self.bumpy, self.view = setup[BASIS] == "gaussian", FitView(data)
        (require_one_feature if self.bumpy else require_few_columns)(data)
        self.view.y = Axis.around(data.target, data.t, margin=0.25)
        self.model = Linear(setup, data.X)
        self.Phi, self.t, self.counts = self._basis(data.X), data.t, arrivals(len(data.t))
        self.limit, self.subject, self.notes = len(self.counts), data.name, data.notes
        self.tau, self.sigma = setup[TAU], setup[SIGMA]
        if own:
            self._suit_defaults_to_data(setup)
        self.adjusted, self.editable = {"tau": self.tau, "sigma": self.sigma}, self.view.editable
        M = self.Phi.shape[1]
        self.prior = round_prior(M, self.tau)
        self.delicate = needs_square_roots(self.Phi, self.sigma, self.tau)
        self.loops = [square_root_filter, absorb] if self.delicate else [sequential]
        self.final = absorb(self.prior, self.Phi, self.t, self.sigma)
        self.axes = weight_axes(np.zeros(M), max(2 * self.tau, 1.2), self.model)
        if own:
            self.axes = weight_axes(self.final.mean, 10 * np.sqrt(np.diag(self.final.S)[:2]), self.model)
        self.truth_is_known = own is None and setup[TRUTH] == "line"
        self.across = self.view.x.across(50 if self.bumpy else 24)
        self.grid = (
            self._basis(self.across[:, None]) if self.view.simple else self.Phi[:: len(self.t) // 200 + 1]
        )
        self.luck = setup.rng(1).normal(size=(M, 4))  # the same at every step, so that the draws glide

    def _suit_defaults_to_data(self, setup: Setup) -> None:
        if "sigma" not in setup.given:
            self.sigma = noise_level(self.Phi, self.t)
            self.notes = (*self.notes, f"σ = {num(self.sigma)} was estimated from the data.")
        if "tau" not in setup.given:
            scale = (
                np.abs(self.t).max() if self.bumpy else far_beyond(*compress(self.Phi, self.t), self.sigma)
            )
            self.tau = float(f"{max(scale, self.sigma):.1g}")
            wide = f"The prior is wide in the data's units, τ = {num(self.tau)}; set tau to state your own."
            self.notes = (*self.notes, wide)

    def _basis(self, X: Matrix) -> Matrix:
        if not self.bumpy:
            return self.model.design(X)
        centres = self.view.x.across(9)
        return self.model.design(gaussian(X[:, 0], centres, centres[1] - centres[0])[:, 1:])

    def _mean_doubt(self, belief: Belief) -> float:
        return float(belief.doubt(self.grid).mean())

    def steps(self, rng: Generator) -> Iterator[Belief]:
        method = square_root_filter if self.delicate else sequential
        return method(self.prior, self.Phi, self.t, self.sigma, self.counts)

    def picture(self, moment: Moment[Belief]) -> list[Chart]:
        now = moment.now or self.prior
        draws = now.mean[:, None] + now.spread @ self.luck
        if self.bumpy:
            return [self._predictions(now, draws), self._variances(moment)]
        spots: list[Mark] = [Points(draws[0], draws[:2][-1], "draws", 3, "○")]
        if self.truth_is_known:
            spots.append(Points(TRUE_LINE[0], TRUE_LINE[1], "truth", "text", "✚"))
        density = hill("Posterior" if now.N else "Prior", self.axes, now.mean, now.R, spots)
        return [self._predictions(now, draws), density, self._variances(moment)]

    def _predictions(self, now: Belief, draws: Matrix) -> Plot:
        y, reach = self.grid @ now.mean, 2 * np.sqrt(self.sigma**2 + now.doubt(self.grid))
        curves: list[Mark] = [Curve(self.across, self.grid @ w, colour=3, dotted=True) for w in draws.T]
        curves.append(Curve(self.across, y, "mean ± 2 sd", 0, low=y - reach, high=y + reach))
        return seen_so_far(self.view, "Predictions", now.N, lambda X: self._basis(X) @ now.mean, curves)

    def _variances(self, moment: Moment[Belief]) -> Plot:
        ends = self._mean_doubt(self.prior), self._mean_doubt(self.final), self.sigma**2
        return Plot(
            "The two variances",
            Axis("samples", 0, len(self.t), whole=True),
            Axis("variance", min(ends) / 2, max(ends) * 2, log=True),
            [Rule(y=self.sigma**2, label="noise σ²"), moment.curve("doubt", "mean φᵀSφ", against="N")],
        )

    def opening(self) -> str:
        return f"The prior is N(0, τ²I) with τ = {num(self.tau)}. Each pink draw is a model that it finds plausible."

    def _arrived(self, moment: Moment[Belief]) -> int:
        return moment.step.N - (moment.before or self.prior).N

    def _at_row(self, belief: Belief | None, N: int) -> tuple[float, float]:
        """The mean prediction y at the Nth row, and the doubt v there."""
        belief, phi = belief or self.prior, self.Phi[N - 1 : N]
        return (phi @ belief.mean)[0], belief.doubt(phi)[0]

    def narration(self, moment: Moment[Belief]) -> str:
        now, arrived, noise = moment.step, self._arrived(moment), self.sigma**2
        if arrived > 1:
            return f"{count(arrived, 'row')} arrive together, {now.N:,} in all. w is now {num(now.mean)}."
        _, v = self._at_row(moment.before, now.N)
        return (
            f"At sample {now.N} the doubt v = φᵀSφ was {num(v)} and the noise σ² is {num(noise)}, so the mean "
            f"prediction y there moves {v / (v + noise):.0%} of the way to t."
        )

    def _move(self, moment: Moment[Belief]) -> Calc:
        N = moment.step.N
        y, v = self._at_row(moment.before, N)
        values = {"y": y, "v": v, "s": self.sigma, "t": self.t[N - 1]}
        return Calc(MOVE, "y + (t - y)*v/(v + s^2)", self._at_row(moment.step, N)[0], values, "y")

    def working(self, moment: Moment[Belief]) -> Working:
        _, v = self._at_row(moment.step, moment.step.N)
        total = Calc(TOTAL, "s^2 + v", self.sigma**2 + v, {"s": self.sigma, "v": v}, "predictive variance")
        return [RULE if self._arrived(moment) > 1 else self._move(moment), total]

    def question(self, moment: Moment[Belief]) -> Questions:
        if self._arrived(moment) > 1:
            return []
        y, _ = self._at_row(moment.before, moment.step.N)
        ask = "At the next input y = @y, v = φᵀSφ = @v and σ = @s. Then t = @t arrives. What is the new y?"
        return [Predict(ask, self._move(moment), y)]

    def track(self, step: Belief | None) -> Tracked:
        belief = step or self.prior
        return {"N": belief.N, "doubt": self._mean_doubt(belief)}

    def result(self, end: Moment[Belief]) -> Result:
        belief = end.now or self.prior
        return {
            "w": belief.mean,
            "sd": np.sqrt(np.diag(belief.S)),
            "covariance": belief.S,
            "lambda": self.sigma**2 / self.tau**2,
            "rmse": np.sqrt(np.mean((self.Phi @ belief.mean - self.t) ** 2)),
        }
