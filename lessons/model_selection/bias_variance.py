"""The bias–variance and learning-curve labs."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.waves import wave
from algorithms.selection.bias_variance import (
    GRID,
    Errors,
    Refit,
    Terms,
    bias_variance,
    data_sets,
    decompose,
    learning_curve,
    neighbours_learner,
    polynomial_learner,
    trade_off,
)
from lessons.kit.charts import Axis, Chart, Curve, Mark, Plot, Points, Rule, Shade, Tally
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, View
from lessons.kit.params import Choice, Integer, Number
from lessons.kit.working import Calc, Predict, count, num
from lessons.model_selection.bias_variance_drills import DRILLS

__all__ = ["DRILLS", "LABS"]

MODEL = Choice("model", "polynomial", "What is fitted", ("polynomial", "k-NN"))
DEGREE = Integer("degree", 5, "The degree of the polynomial", 0, 9)
K = Integer("k", 3, "How many neighbours are averaged", 1, 12, when={"model": "k-NN"})
SAMPLES = Integer("samples", 15, "Points in each data set", 12, 100)
NOISE = Number("noise", 0.4, "The standard deviation σ of the noise", 0, 1)
INPUTS = Choice("inputs", "fixed", "Redraw only the noise, or the inputs too", ("fixed", "random"))
SETS = 200
SIZES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 30, 40, 50, 60, 80, 100, 140, 200)
RULE = r"\text{error} = \sigma^2 + \text{bias}^2 + \text{variance}"
ASK = "The noise σ² is @noise, the bias² is @bias and the variance is @variance. What is the expected error?"


def cloud(fits: Matrix, *extra: Mark) -> Plot:
    """All the fits as a haze, under the newest, their mean and the truth.

    A cell has one ink, so curves that share it blend. Shading and spaced glyphs keep their own colours.
    """

    def density(plane: Matrix) -> Vector:
        column = np.clip(plane[:, 0] * len(GRID), 0, len(GRID) - 1).astype(np.intp)
        passing = np.abs(fits[:, column] - plane[:, 1]) < 0.15
        return np.asarray(np.sqrt(passing.mean(axis=0)))

    marks: list[Mark] = [Curve(GRID, wave(GRID), "", 2)]
    if len(fits):
        marks += [
            Shade(density),
            Curve(GRID, fits[-1], "one fit", 0),
            Curve(GRID, fits.mean(axis=0), "mean", 1),
        ]
    truth = Points(GRID[4::10], wave(GRID[4::10]), "truth", 2, "✚")
    return Plot("The fits, shaded", Axis("x", 0, 1), Axis("t", -1.8, 1.8), [*marks, *extra, truth])


def added_up(terms: Terms) -> Calc:
    values = {"noise": terms.noise, "bias": terms.bias2, "variance": terms.variance}
    return Calc(RULE, "noise + bias + variance", terms.error, values)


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


def start_growing(setup: Setup) -> Run[Errors]:
    noise, degree = setup[NOISE], setup[DEGREE]
    sizes = [N for N in SIZES if 1.4 * (degree + 1) <= N]
    # Noiseless data as dense as the test grid show the best that this model can do.
    floor = decompose(polynomial_learner(degree)(GRID[None], wave(GRID)[None], GRID), noise).error
    x, y = Axis("samples N", sizes[0], sizes[-1], log=True), Axis("error", 0, max(3 * floor, 0.01))
    rule = r"\text{gap} = \text{test error} - \text{training error}"

    def show(moment: Moment[Errors]) -> View:
        now = moment.now
        marks: list[Mark] = [
            Rule(y=noise**2, label="noise"),
            moment.curve("training", "training", 0, against="N"),
            moment.curve("test", "test", 3, against="N"),
        ]
        charts: list[Chart] = [Plot("Learning curves", x, y, marks), cloud(now.fits)]
        if moment.n == 0:
            return View(charts, [rule], "Each step uses more samples. Errors are means over 200 data sets.")
        values = {"test": now.test.error, "training": now.training}
        gap = Calc(rule, "test - training", now.test.error - now.training, values)
        text = f"N = {now.N}: bias² is {num(now.test.bias2, 2)} and variance {num(now.test.variance, 2)}. "
        if now.test.variance > 0.1 * now.test.error:
            text += "More data will still help, by cutting the variance."
        elif now.test.bias2 > 0.2 * now.test.error:
            text += "Little variance is left, and more data cannot remove the bias."
        else:
            text += "What is left is mostly noise, which no model can remove."
        return View(charts, [gap], text, Predict(ASK, added_up(now.test)))

    def result(end: Moment[Errors]) -> dict[str, object]:
        now = end.now
        return {"samples": now.N, "training": now.training, "test": now.test.error, **now.test._asdict()}

    return Run(
        first=Errors(0, 0, Terms(noise**2, 0, 0), np.empty((0, len(GRID)))),
        steps=lambda rng: learning_curve(polynomial_learner(degree), sizes, noise, rng),
        limit=len(sizes),
        show=show,
        result=result,
        track=lambda step: (
            {"N": step.N, "training": step.training, "test": step.test.error} if step.N else {}
        ),
        subject=f"degree {degree}",
    )


LABS = [
    Lab(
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
    ),
    Lab(
        "learning-curves",
        "Learning curves",
        [DEGREE, NOISE],
        start_growing,
        [learning_curve, decompose],
        [
            Preset(
                "Data cannot help",
                "For a straight line the curves soon meet, far above the noise. The height that is left is bias.",
                {"degree": 1},
                lambda run: run.result["training"] > 2 * run.result["noise"],
            ),
            Preset(
                "Data is the cure",
                "Degree 9 starts with a wide gap. More samples close it, and both errors end near the noise.",
                {"degree": 9},
                lambda run: run.end.values("test")[0] > 2 * 0.16 and run.result["test"] < 1.1 * 0.16,
            ),
        ],
    ),
]
