"""The likelihood lab."""

from dataclasses import replace
from functools import cache

import numpy as np

from algorithms.arrays import Matrix
from algorithms.regression.least_squares import factorise
from algorithms.regression.likelihood import Estimate, log_likelihood, maximum_likelihood, noise_variances
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Curve,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.belief import hill, noise_level, seen_so_far, weight_axes
from lessons.linear_regression.design import TRUE_LINE, arrivals, line_table, require_few_columns
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

SIGMA = Number("sigma", 0.3, "The standard deviation σ of the noise; estimated for your own data", 1e-9, 1e9)
SAMPLES = Integer("samples", 30, "Samples of the line", 1, 1000)
OUTLIERS = Integer("outliers", 0, "Samples on the right that are 12σ too high", 0, 10)
RULE = r"\ell = -\tfrac{N}{2} \ln(2\pi\sigma^2) - \text{RSS}/(2\sigma^2)"


def made_up(setup: Setup) -> Table:
    line = line_table(setup[SAMPLES], setup[SIGMA], setup.rng())
    t = line.t.copy()
    t[np.argsort(-line.X[:, 0])[: setup[OUTLIERS]]] += 12 * setup[SIGMA]
    return replace(line, t=t)


def narrate(now: Estimate, M: int) -> str:
    if now.N == 0:
        return "With no sample yet, all weights are equally likely."
    seen = count(now.N, "sample")
    if now.N - now.dfe < M:
        return f"{seen} cannot fix all {M} weights here: the likelihood is a ridge, with no single peak."
    words = f"After {seen} the peak is at w = {num(now.w)}, the least-squares fit. "
    if not now.dfe:
        return words + "It meets every sample, so no residual is left to measure the noise."
    biased, unbiased = noise_variances(now.rss, now.N, now.dfe)
    return words + f"For σ², RSS/N gives {num(biased)} and the unbiased RSS/(N − {M}) gives {num(unbiased)}."


def start(setup: Setup) -> Run[Estimate]:
    own = own_table(setup)
    data = own or made_up(setup)
    require_few_columns(data)
    model = Linear(setup, data.X)
    Phi, t, view = model.design(data.X), data.t, FitView(data)
    estimated = own is not None and "sigma" not in setup.given
    sigma = noise_level(Phi, t) if estimated else setup[SIGMA]
    counts, M = arrivals(len(t)), Phi.shape[1]
    if own:
        U, B = factorise(Phi)
        errors = sigma * np.linalg.norm(B[:2], axis=1)
        axes = weight_axes(B @ (U.T @ t), 10 * np.where(errors > 0, errors, 1), model)
    else:
        axes = weight_axes(TRUE_LINE[-M:], (6 if setup[OUTLIERS] else 3) * max(sigma, 0.3), model)
    across = view.x.across(2)

    def variances(step: Estimate) -> dict[str, float]:
        return dict(zip(("sigma2_ml", "sigma2_unbiased"), noise_variances(step.rss, step.N or 1, step.dfe)))

    def show(moment: Moment[Estimate]) -> View:
        now, w = moment.now, moment.now.w
        y = model.design(across[:, None]) @ w if view.simple else across
        lines: list[Mark] = [Curve(across, y, "fit ± σ", 1, low=y - sigma, high=y + sigma)] * (now.N > 0)
        spots: list[Mark] = [Points(w[:1], w[1:2], "peak", "warning", "●")] * (now.N - now.dfe == M)
        if own is None:
            lines.append(Curve(across, TRUE_LINE[0] + TRUE_LINE[1] * across, "truth", 2, dotted=True))
            spots.insert(0, Points(TRUE_LINE[0], TRUE_LINE[1], "truth", "text", "✚"))
        root = roots(now.N) / sigma
        charts = [
            hill("Likelihood of the weights", axes, w, root, spots),
            seen_so_far(view, "The samples", now.N, lambda X: model.design(X) @ w, lines),
            Plot(
                "Estimates of σ²",
                Axis("samples", 0, len(t), whole=True),
                Axis("σ²", 0, max(2.5 * sigma**2, 1.2 * moment.values("sigma2_ml").max())),
                [
                    Rule(y=sigma**2, label="σ²"),
                    moment.curve("sigma2_ml", "ML", 1, against="N"),
                    moment.curve("sigma2_unbiased", "unbiased", 0, against="N"),
                ],
            ),
        ]
        if moment.n == 0:
            return View(charts, [RULE], narrate(now, M))
        values = {"N": now.N, "s": sigma, "rss": now.rss}
        peak = Calc(RULE, "-N/2*ln(2*pi*s^2) - rss/(2*s^2)", now.peak, values, "ℓ")
        ask = "With N = @N samples the best fit has RSS = @rss, and σ = @s. What is its log-likelihood?"
        return View(charts, [peak], narrate(now, M), Predict(ask, peak))

    @cache
    def roots(N: int) -> Matrix:
        return np.asarray(np.linalg.qr(Phi[:N], mode="r")) if N else np.zeros((1, M))

    return Run(
        first=Estimate(0, np.zeros(M), 0, 0, 0),
        steps=lambda rng: maximum_likelihood(Phi, t, sigma, counts),
        limit=len(counts),
        show=show,
        result=lambda end: (
            {"w": end.now.w, "rss": end.now.rss, "log_likelihood": end.now.peak} | variances(end.now)
        ),
        track=lambda step: {"N": step.N} | variances(step),
        subject=data.name,
        notes=(*data.notes, *[f"σ = {num(sigma)} was estimated from the data."] * estimated),
        adjusted={"sigma": sigma},
        editable=view.editable,
    )


LAB = old_lab(
    "likelihood",
    "Maximum likelihood",
    [SIGMA, SAMPLES, OUTLIERS, INTERCEPT, POINTS],
    start,
    [maximum_likelihood, log_likelihood, noise_variances],
    [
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
    ],
    file="table",
)
