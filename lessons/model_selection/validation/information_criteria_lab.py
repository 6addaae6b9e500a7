"""The lab on information criteria."""

from dataclasses import replace
from itertools import islice

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.scaling import Scaling, with_intercept
from algorithms.regression.basis import polynomial
from algorithms.selection.criteria import Scored, Scores, criteria, nested_models
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Curve,
    InputError,
    Integer,
    Listing,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.design import wave_table
from lessons.views.fit import FitView, own_table

SAMPLES = Integer("samples", 40, "How many points are drawn", 12, 1000)
NOISE = Number("noise", 0.4, "The standard deviation of their noise", 0.01, 2)
MOST_FEATURES = 100
RULE = r"C_p = (\mathrm{RSS} + 2 d \tilde\sigma^2)/N"
NAMES = ("Cp", "AIC", "BIC", "adj. R²")


def _choices(scores: Matrix) -> list[int]:
    """The d that each criterion picks. Only adjusted R² is maximised."""
    return [int(d) for d in (scores * [1, 1, 1, -1]).argmin(axis=0)]


def start(setup: Setup) -> Run[Scored]:
    table = own_table(setup) or wave_table(setup[SAMPLES], setup[NOISE], setup.rng(), even=True)
    t, N, M, fit = table.t, len(table.t), len(table.features), FitView(table)
    scaling = Scaling.standard(table.X)
    largest = min(10, len(np.unique(table.X)) - 1, N - 2) if fit.simple else M
    if not 1 <= largest <= min(N - 2, MOST_FEATURES):
        raise InputError(
            f"This lab takes 1 to {MOST_FEATURES} features that vary, and at least two more rows than features."
        )

    def design(X: Matrix) -> Matrix:
        Z = scaling.apply(X)
        return polynomial(Z[:, 0], largest) if fit.simple else with_intercept(Z)

    Phi = design(table.X)
    models = list(nested_models(Phi, t))
    scores, training = (
        np.array([model.scores for model in models]),
        np.array([model.rss / N for model in models]),
    )
    top = max(min(1.05 * scores[:, [0, 2]].max(), 3 * scores[:, 2].min()), 1e-9 * t.var())
    across = Axis("degree d" if fit.simple else "features d", 0, largest, whole=True)
    up = Axis("squared error", 0.8 * training[-1], top)

    def show(moment: Moment[Scored]) -> View:
        now, d = moment.now, moment.n
        sizes, seen = np.arange(d + 1), scores[: d + 1]
        picks = _choices(seen)
        marks: list[Mark] = [Curve(sizes, training[: d + 1], "RSS/N", 0)]
        for column, colour in ((0, 1), (2, 2)):
            marks.append(Curve(sizes, seen[:, column], NAMES[column], colour))
            marks.append(Points(picks[column], seen[picks[column], column], "", colour, "◆"))
        rows = [[name, num(value), str(pick)] for name, value, pick in zip(NAMES, now.scores, picks)]
        charts: list[Chart] = [
            Plot("Training error, and its price", across, up, marks),
            Listing(f"At d = {d}", ["", "value", "best d"], rows),
            replace(fit.plot(lambda X: design(X)[:, : d + 1] @ now.w), title=f"The fit at d = {d}"),
        ]
        values = {"RSS": now.rss, "d": d, "s": now.noise, "N": N}
        calc = Calc(RULE, "(RSS + 2*d*s)/N", now.scores.cp, values)
        if d == 0:
            text = (
                f"Start with the mean alone. The largest model puts the noise variance at {num(now.noise)}."
            )
            return View(charts, [calc], text)
        gain, new = max(moment.before.rss - now.rss, 0), f"Degree {d}" if fit.simple else f"Feature {d}"
        text = (
            f"{new} cuts the RSS by {num(gain)}. To be worth it, it had to cut {num(2 * now.noise)} "
            f"for Cp, and {num(np.log(N) * now.noise)} for BIC."
        )
        ask = "RSS = @RSS, d = @d, the noise variance is @s and N = @N. What is Cp?"
        return View(charts, [calc], text, Predict(ask, calc))

    def result(end: Moment[Scored]) -> dict[str, object]:
        seen = scores[: end.n + 1]
        return {"best": dict(zip(Scores._fields, _choices(seen))), **dict(zip(Scores._fields, seen.T))}

    order = "Features are added in the file's order; best is how many of them to keep."
    return Run(
        first=models[0],
        steps=lambda rng: islice(nested_models(Phi, t), 1, None),
        limit=largest,
        show=show,
        result=result,
        subject=table.name,
        notes=table.notes if fit.simple else (*table.notes, order),
        editable=fit.editable,
    )


LAB = old_lab(
    "information-criteria",
    "Information criteria",
    [SAMPLES, NOISE, POINTS],
    start,
    [nested_models, criteria],
    [
        Preset(
            "BIC is harsher",
            "With 100 points BIC charges ln 100 = 4.6 a feature where Cp charges 2, and it picks a smaller model.",
            {"samples": 100},
            lambda run: run.result["best"]["bic"] < run.result["best"]["cp"],
        ),
        Preset(
            "Too few points",
            "With 12 points the largest models fit almost exactly, and AIC's charge is too small to stop them.",
            {"samples": 12},
            lambda run: run.result["best"]["aic"] >= 9,
        ),
    ],
    file="table",
)
