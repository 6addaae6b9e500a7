"""The lab “Learning curves”."""

import numpy as np

from algorithms.problems.waves import wave
from algorithms.selection.bias_variance import (
    GRID,
    Errors,
    Terms,
    decompose,
    learning_curve,
    polynomial_learner,
)
from lessons.kit import Axis, Calc, Chart, Mark, Moment, Plot, Predict, Preset, Rule, Setup, num
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_selection.bias_variance.shared import ASK, DEGREE, NOISE, added_up, cloud

SIZES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 30, 40, 50, 60, 80, 100, 140, 200)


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


LAB = old_lab(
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
)
