"""The regression-summary lab."""

from dataclasses import replace
from itertools import islice

import numpy as np

from algorithms.regression.least_squares import compress, least_squares
from algorithms.regression.powers import Powers
from algorithms.regression.projection import independent_columns
from algorithms.regression.summary import Summary, score, summaries, two_sided
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Integer,
    Listing,
    Moment,
    Plot,
    Predict,
    Preset,
    Result,
    Setup,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.design import power_names, require_few_columns
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

CARS = {
    "all": ("horsepower", "weight", "year", "acceleration", "cylinders"),
    "horsepower": ("horsepower",),
    "engine": ("cylinders", "displacement"),
}
COLUMNS = Choice("cars", "all", "Which features of the cars to use", tuple(CARS))
DEGREE = Integer("degree", 1, "The highest power of each feature", 1, 15)
JUNK = Integer("junk", 0, "Extra features of pure noise", 0, 30)
SAMPLES = Integer("samples", 392, "How many of the cars to use, chosen at random", 3, 392)


def problem(setup: Setup) -> Table:
    data = own_table(setup)
    if data is None:
        cars = bundled("auto_mpg", "regression", "mpg", CARS[setup[COLUMNS]])
        rows = np.sort(setup.rng().permutation(len(cars.t))[: setup[SAMPLES]])
        data = replace(cars, name="Auto MPG", X=cars.X[rows], t=cars.t[rows])
    if not setup[JUNK]:
        return data
    junk = setup.rng(1).normal(size=(len(data.t), setup[JUNK]))
    names = tuple(f"junk {k + 1}" for k in range(setup[JUNK]))
    return replace(data, X=np.hstack([data.X, junk]), features=data.features + names)


def figure(value: float, digits: int = 3) -> str:
    return num(value, digits) if np.isfinite(value) else "–"


def p_value(p: float) -> str:
    return "<.001" if p < 0.001 else f"{p:.3f}" if np.isfinite(p) else "–"


def narrate(now: Summary, names: list[str], n: int) -> str:
    scores, j = now.scores, len(now.w) - 1
    if j < 0:
        return f"With no intercept the first prediction is 0, so the TSS is Σt² = {num(scores.rss, 4)}."
    name = names[j]
    if n == 0:
        return f"The intercept alone predicts the mean, {num(now.w[0])}. Its RSS is the TSS, {num(scores.rss, 4)}."
    if j not in now.kept:
        return f"{name} is a combination of earlier columns, so ΦᵀΦ would have no inverse. It is left out, at w = 0."
    if not scores.dfe or not scores.rss:
        return f"With {name} the fit is exact. No residual is left to estimate the noise, so nothing can be tested."
    verdict = "significant" if now.p[j] < 0.05 else "not significant"
    p = "< 0.001" if now.p[j] < 0.001 else f"= {now.p[j]:.3f}"
    change = "rises, since |t| > 1" if abs(now.t[j]) > 1 else "does not rise, since |t| ≤ 1"
    return (
        f"Given the others, {name} is {verdict} at 5% (t = {num(now.t[j])}, p {p}). "
        f"Adjusted R² {change}. The whole model has F = {num(scores.F)}."
    )


def start(setup: Setup) -> Run[Summary]:
    data, degree = problem(setup), setup[DEGREE]
    require_few_columns(data, degree)
    intercept, view, N = Linear(setup, data.X).intercept, FitView(data), len(data.t)
    powers, names = Powers(data.X, degree, intercept), power_names(data, degree, intercept)
    Phi, t = compress(powers(data.X), data.t)
    first = next(summaries(Phi, t, N, powers.to_raw, intercept))
    tss, independent = first.scores.rss, independent_columns(Phi)

    def charts(moment: Moment[Summary]) -> list[Chart]:
        now, scores = moment.now, moment.now.scores
        rows = [
            [name, figure(w), figure(error, 2), figure(statistic), p_value(p)]
            for name, w, error, statistic, p in zip(names, now.w, now.std_err, now.t, now.p)
        ]
        indices = {
            "RSS": figure(scores.rss, 4),
            "RMSE": figure(np.sqrt(scores.rss / N)),
            "dfe": f"{scores.dfe:,}",
            "noise sd": figure(np.sqrt(scores.variance)),
            "R²": figure(scores.r2, 4),
            "adjusted R²": figure(scores.adjusted_r2, 4),
            "F": figure(scores.F),
            "p of F": p_value(scores.p),
        }
        v = least_squares(Phi[:, now.kept], t)
        return [
            Listing("The weights", ["", "w", "std err", "t", "p"], rows, [len(rows) - 1] if rows else []),
            Plot(
                "Variance explained",
                Axis("features", 0, len(names) - intercept, whole=True),
                Axis("R²", 0, 1),
                [moment.curve("r2", "R²"), replace(moment.curve("adjusted_r2", "adjusted", 1), dotted=True)],
            ),
            Listing("The whole model", [], list(indices.items())),
            view.plot(lambda X: powers(X)[:, now.kept] @ v),
        ]

    def show(moment: Moment[Summary]) -> View:
        scores, words = moment.now.scores, narrate(moment.now, names, moment.n)
        rule = r"R^2 = 1 - \text{RSS}/\text{TSS}"
        if moment.n == 0 or not tss:
            return View(charts(moment), [rule], words)
        working = [Calc(rule, "1 - rss/tss", scores.r2, {"rss": scores.rss, "tss": tss}, "R²")]
        if scores.dfe:
            values = {"r2": scores.r2, "N": N, "dfe": scores.dfe}
            formula = "1 - (1 - r2)*(N - 1)/dfe" if intercept else "1 - (1 - r2)*N/dfe"
            working.append(Calc("", formula, scores.adjusted_r2, values, "adjusted R²"))
        ask = "With the next feature RSS becomes @rss, and TSS is @tss. What is R²?"
        return View(charts(moment), working, words, Predict(ask, working[0]))

    def result(end: Moment[Summary]) -> Result:
        now, scores = end.now, end.now.scores
        return {
            "terms": names[: len(now.w)],
            "w": now.w,
            "std_err": now.std_err,
            "t": now.t,
            "p": now.p,
            "r2": scores.r2,
            "adjusted_r2": scores.adjusted_r2,
            "rss": scores.rss,
            "rmse": np.sqrt(scores.rss / N),
            "residual_sd": np.sqrt(scores.variance),
            "dfe": scores.dfe,
            "F": scores.F,
            "F_p": scores.p,
        }

    redundant = [name for j, name in enumerate(names) if j not in independent]
    note = f"Columns that depend on earlier ones are left out, at w = 0: {', '.join(redundant)}."
    return Run(
        first=first,
        steps=lambda rng: islice(summaries(Phi, t, N, powers.to_raw, intercept), 1, None),
        limit=len(names) - intercept,
        show=show,
        result=result,
        track=lambda step: {"r2": step.scores.r2, "adjusted_r2": step.scores.adjusted_r2},
        subject=data.name,
        notes=(*data.notes, note) if redundant else data.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "regression-summary",
    "A regression summary",
    [COLUMNS, DEGREE, JUNK, SAMPLES, INTERCEPT, POINTS],
    start,
    [summaries, score, two_sided],
    [
        Preset(
            "Junk features",
            "Thirty cars, and twenty columns of noise. R² climbs with each; adjusted R² is not fooled for long.",
            {"cars": "horsepower", "junk": 20, "samples": 30},
            lambda run: (
                run.result["r2"] > run.end.values("r2")[1] + 0.15
                and run.result["adjusted_r2"] < run.end.values("adjusted_r2")[1] + 0.05
            ),
        ),
        Preset(
            "Two that overlap",
            "Cylinders and displacement say nearly the same. Together, neither passes its t test, though F does.",
            {"cars": "engine", "samples": 20},
            lambda run: run.result["p"][1:].min() > 0.05 and run.result["F_p"] < 0.001,
            seed=3,
        ),
        Preset(
            "A curve",
            "The square of horsepower earns its place. The cube does not.",
            {"cars": "horsepower", "degree": 3},
            lambda run: np.diff(run.end.values("r2"))[1] > 0.05 and run.result["p"][3] > 0.05,
        ),
    ],
    file="table",
)
