"""The likelihood lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.least_squares import factorise
from algorithms.regression.likelihood import Estimate, log_likelihood, maximum_likelihood, noise_variances
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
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
    Versus,
    Working,
    count,
    num,
)
from lessons.linear_regression.belief import hill, noise_level, seen_so_far, weight_axes
from lessons.linear_regression.design import TRUE_LINE, arrivals, line_table, require_few_columns
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

SIGMA = Number("sigma", 0.3, "The standard deviation σ of the noise; estimated for your own data", 1e-9, 1e9)
SAMPLES = Integer("samples", 30, "Samples of the line", 1, 1000)
OUTLIERS = Integer("outliers", 0, "Samples on the right that are 12σ too high", 0, 10)
RULE = r"\ell = -\tfrac{N}{2} \ln(2\pi\sigma^2) - \text{RSS}/(2\sigma^2)"
PRESETS = [
    Preset(
        "Four samples",
        "The line bends towards its own noise, so RSS/N is only half of the unbiased estimate of σ².",
        {"samples": 4},
        lambda run: np.isclose(2 * run.result["sigma2_ml"], run.result["sigma2_unbiased"]),
    ),
    Preset(
        "Less noise",
        "With a third of the noise the hill is a third as wide, and its peak three times as near the truth.",
        {"sigma": 0.1},
        lambda run: np.allclose(3 * (run.result["w"] - TRUE_LINE), run.other.result["w"] - TRUE_LINE),
        Versus({"sigma": 0.3}),
    ),
    Preset(
        "Outliers",
        "Gaussian noise all but rules out huge errors, so three of them drag the peak far from the truth.",
        {"outliers": 3},
        lambda run: run.result["w"][1] - TRUE_LINE[1] > 0.6,
    ),
]


def made_up(setup: Setup) -> Table:
    line = line_table(setup[SAMPLES], setup[SIGMA], setup.rng())
    t = line.t.copy()
    t[np.argsort(-line.X[:, 0])[: setup[OUTLIERS]]] += 12 * setup[SIGMA]
    return replace(line, t=t)


def variances(step: Estimate | None) -> dict[str, float]:
    biased, unbiased = noise_variances(step.rss, step.N, step.dfe) if step else (0.0, np.nan)
    return {"sigma2_ml": biased, "sigma2_unbiased": unbiased}


class Likelihood(Lab[Estimate]):
    title = "Maximum likelihood"
    params = [SIGMA, SAMPLES, OUTLIERS, INTERCEPT, POINTS]
    rules, loops = [log_likelihood, noise_variances], [maximum_likelihood]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup)
        data = own or made_up(setup)
        require_few_columns(data)
        self.model, self.view, self.truth_is_known = Linear(setup, data.X), FitView(data), own is None
        self.Phi, self.t, self.counts = self.model.design(data.X), data.t, arrivals(len(data.t))
        self.M, self.sigma = self.Phi.shape[1], setup[SIGMA]
        self.limit, self.subject, self.notes = len(self.counts), data.name, data.notes
        if own and "sigma" not in setup.given:
            self.sigma = noise_level(self.Phi, self.t)
            self.notes = (*data.notes, f"σ = {num(self.sigma)} was estimated from the data.")
        if own:
            U, B = factorise(self.Phi)
            errors = self.sigma * np.linalg.norm(B[:2], axis=1)
            self.axes = weight_axes(B @ (U.T @ self.t), 10 * np.where(errors > 0, errors, 1), self.model)
        else:
            reach = (6 if setup[OUTLIERS] else 3) * max(self.sigma, 0.3)
            self.axes = weight_axes(TRUE_LINE[-self.M :], reach, self.model)
        self.roots: dict[int, Matrix] = {0: np.zeros((1, self.M))}  # of ΦᵀΦ on the first N rows, once drawn
        self.adjusted, self.editable = {"sigma": self.sigma}, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Estimate]:
        return maximum_likelihood(self.Phi, self.t, self.sigma, self.counts)

    def picture(self, moment: Moment[Estimate]) -> list[Chart]:
        now = moment.now
        N, w = (now.N, now.w) if now else (0, np.zeros(self.M))
        spots: list[Mark] = []
        if self.truth_is_known:
            spots.append(Points(TRUE_LINE[0], TRUE_LINE[1], "truth", "text", "✚"))
        if now and now.N - now.dfe == self.M:
            spots.append(Points(w[:1], w[1:2], "peak", "warning", "●"))
        if N not in self.roots:
            self.roots[N] = np.asarray(np.linalg.qr(self.Phi[:N], mode="r"))
        likelihood = hill("Likelihood of the weights", self.axes, w, self.roots[N] / self.sigma, spots)
        return [likelihood, self._samples(N, w), self._estimates(moment)]

    def _samples(self, N: int, w: Vector) -> Plot:
        across = self.view.x.across(2)
        lines: list[Mark] = []
        if N and self.view.simple:
            y = self.model.design(across[:, None]) @ w
            lines.append(Curve(across, y, "fit ± σ", 1, low=y - self.sigma, high=y + self.sigma))
        if self.truth_is_known:
            lines.append(Curve(across, TRUE_LINE[0] + TRUE_LINE[1] * across, "truth", 2, dotted=True))
        return seen_so_far(self.view, "The samples", N, lambda X: self.model.design(X) @ w, lines)

    def _estimates(self, moment: Moment[Estimate]) -> Plot:
        return Plot(
            "Estimates of σ²",
            Axis("samples", 0, len(self.t), whole=True),
            Axis("σ²", 0, max(2.5 * self.sigma**2, 1.2 * moment.values("sigma2_ml").max())),
            [
                Rule(y=self.sigma**2, label="σ²"),
                moment.curve("sigma2_ml", "ML", 1, against="N"),
                moment.curve("sigma2_unbiased", "unbiased", 0, against="N"),
            ],
        )

    def opening(self) -> str:
        return "With no sample yet, all weights are equally likely."

    def narration(self, moment: Moment[Estimate]) -> str:
        now, M = moment.step, self.M
        seen = count(now.N, "sample")
        if now.N - now.dfe < M:
            return f"{seen} cannot fix all {M} weights here: the likelihood is a ridge, with no single peak."
        words = f"After {seen} the peak is at w = {num(now.w)}, the least-squares fit. "
        if not now.dfe:
            return words + "It meets every sample, so no residual is left to measure the noise."
        biased, unbiased = noise_variances(now.rss, now.N, now.dfe)
        return (
            words + f"For σ², RSS/N gives {num(biased)} and the unbiased RSS/(N − {M}) gives {num(unbiased)}."
        )

    def _peak(self, step: Estimate) -> Calc:
        values = {"N": step.N, "s": self.sigma, "rss": step.rss}
        return Calc(RULE, "-N/2*ln(2*pi*s^2) - rss/(2*s^2)", step.peak, values, "ℓ")

    def working(self, moment: Moment[Estimate]) -> Working:
        return [self._peak(moment.step)]

    def question(self, moment: Moment[Estimate]) -> Questions:
        ask = "With N = @N samples the best fit has RSS = @rss, and σ = @s. What is its log-likelihood?"
        return [Predict(ask, self._peak(moment.step))]

    def track(self, step: Estimate | None) -> Tracked:
        return {"N": step.N if step else 0, **variances(step)}

    def result(self, end: Moment[Estimate]) -> Result:
        now = end.now
        w, rss, peak = (now.w, now.rss, now.peak) if now else (np.zeros(self.M), 0, 0)
        return {"w": w, "rss": rss, "log_likelihood": peak, **variances(now)}
