"""The lab “Bias and variance”."""

import numpy as np

from algorithms.selection.bias_variance import (
    GRID,
    Refit,
    Terms,
    bias_variance,
    data_sets,
    decompose,
    neighbours_learner,
    polynomial_learner,
    trade_off,
)
from lessons.kit import (
    Axis,
    Chart,
    Choice,
    Curve,
    Integer,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Tally,
    count,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_selection.bias_variance.shared import ASK, DEGREE, NOISE, RULE, added_up, cloud

MODEL = Choice("model", "polynomial", "What is fitted", ("polynomial", "k-NN"))
K = Integer("k", 3, "How many neighbours are averaged", 1, 12, when={"model": "k-NN"})
SAMPLES = Integer("samples", 15, "Points in each data set", 12, 100)
INPUTS = Choice("inputs", "fixed", "Redraw only the noise, or the inputs too", ("fixed", "random"))
SETS = 200


def verdict(terms: Terms) -> str:
    if terms.bias2 > 2 * terms.variance:
        return "Bias outweighs variance: the fits agree, but their mean misses the truth."
    if terms.variance > 2 * terms.bias2:
        return "Variance outweighs bias: the mean is near the truth, but single fits stray."
    return "Bias² and variance are of similar size."


def start_refitting(setup: Setup) -> Run[Refit]:
    noise, N = setup[NOISE], setup[SAMPLES]
    dial, learner = (DEGREE, polynomial_learner) if setup[MODEL] == "polynomial" else (K, neighbours_learner)
    x, t = data_sets(SETS, N, noise, setup.rng(), setup[INPUTS] == "fixed")
    settings = range(dial.low, dial.high + 1)
    sweep = np.array(trade_off(map(learner, settings), x, t, noise))
    error = sweep.sum(axis=1)
    own = error[setup[dial] - dial.low]
    marks: list[Mark] = [
        Rule(x=setup[dial]),
        Curve(settings, sweep[:, 1], "bias²", 1),
        Curve(settings, sweep[:, 2], "variance", 0),
        Curve(settings, error, "error", 3),
    ]
    top = 1.05 * max(min(error.max(), 1 + 2 * noise**2), own)
    curves = Plot(
        "The trade-off", Axis(dial.name, dial.low, dial.high, whole=True), Axis("MSE", 0, top), marks
    )

    def show(moment: Moment[Refit]) -> View:
        now, n = moment.now, moment.n
        names = ["noise σ²", "bias²", "variance", "their sum", "measured"]
        values = np.round([*now.terms, now.terms.error, now.measured], 3)
        bars = Tally("Squared error", names, values, 1.5 * own, colours=["muted", 1, 0, 3, 5])
        charts: list[Chart] = [
            cloud(now.fits, Points(x[max(n - 1, 0)], t[max(n - 1, 0)], "", 0, "•")),
            bars,
            curves,
        ]
        if n == 0:
            return View(charts, [RULE], f"Each step draws {N} new noisy points, and fits the model again.")
        text = (
            verdict(now.terms)
            if n >= 5
            else "With so few, the mean fit is still rough, and the bias overstated."
        )
        calc = added_up(now.terms)
        return View(charts, [calc], f"{count(n, 'data set')}. {text}", Predict(ASK, calc))

    return Run(
        first=Refit(np.empty((0, len(GRID))), Terms(noise**2, 0, 0), 0),
        steps=lambda rng: bias_variance(learner(setup[dial]), x, t, noise, rng),
        limit=SETS,
        show=show,
        result=lambda end: {
            **end.now.terms._asdict(),
            "error": end.now.terms.error,
            "measured": end.now.measured,
        },
        track=lambda step: {"error": step.terms.error},
        subject=f"{dial.name} {setup[dial]}",
    )


LAB = old_lab(
    "bias-variance",
    "Bias and variance",
    [MODEL, DEGREE, K, SAMPLES, NOISE, INPUTS],
    start_refitting,
    [bias_variance, decompose],
    [
        Preset(
            "Too rigid",
            "Straight lines hardly move from one data set to the next, and all miss the curve in the same way.",
            {"degree": 1},
            lambda run: run.result["bias2"] > 5 * run.result["variance"],
        ),
        Preset(
            "Too flexible",
            "At degree 9 the mean of the fits is almost the truth, but each fit chases its own noise.",
            {"degree": 9},
            lambda run: run.result["variance"] > 50 * run.result["bias2"],
        ),
        Preset(
            "Four neighbours",
            "The variance of k-NN settles at σ²/k = 0.16/4 = 0.04. Raise k, and the bias takes over.",
            {"model": "k-NN", "k": 4},
            lambda run: abs(run.result["variance"] - 0.04) < 0.005,
        ),
    ],
)
