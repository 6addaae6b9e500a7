"""The lab “Learning curves”."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.problems.waves import wave
from algorithms.selection.bias_variance import (
    GRID,
    Errors,
    Terms,
    decompose,
    learning_curve,
    polynomial_learner,
    squared_bias,
    variance,
)
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Lab,
    Mark,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    num,
)
from lessons.model_selection.bias_variance.decomposition import ASK, DEGREE, NOISE, added_up, cloud

SIZES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 30, 40, 50, 60, 80, 100, 140, 200)
RULE = r"\text{gap} = \text{test error} - \text{training error}"


PRESETS = [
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
]


class LearningCurves(Lab[Errors]):
    title = "Learning curves"
    params = [DEGREE, NOISE]
    rules, loops = [squared_bias, variance], [learning_curve, decompose]
    formulas = [RULE]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.noise, degree = setup[NOISE], setup[DEGREE]
        self.learner = polynomial_learner(degree)
        self.sizes = [N for N in SIZES if 1.4 * (degree + 1) <= N]
        # Noiseless data as dense as the test grid show the best that this model can do.
        self.floor = decompose(self.learner(GRID[None], wave(GRID)[None], GRID), self.noise).error
        self.limit, self.subject = len(self.sizes), f"degree {degree}"

    def steps(self, rng: Generator) -> Iterator[Errors]:
        return learning_curve(self.learner, self.sizes, self.noise, rng)

    def picture(self, moment: Moment[Errors]) -> list[Chart]:
        x = Axis("samples N", self.sizes[0], self.sizes[-1], log=True)
        y = Axis("error", 0, max(3 * self.floor, 0.01))
        marks: list[Mark] = [
            Rule(y=self.noise**2, label="noise"),
            moment.curve("training", "training", 0, against="N"),
            moment.curve("test", "test", 3, against="N"),
        ]
        return [Plot("Learning curves", x, y, marks), cloud(moment.now.fits if moment.now else None)]

    def opening(self) -> str:
        return "Each step uses more samples. Errors are means over 200 data sets."

    def narration(self, moment: Moment[Errors]) -> str:
        test = moment.step.test
        text = f"N = {moment.step.N}: bias² is {num(test.bias2, 2)} and variance {num(test.variance, 2)}."
        if test.variance > 0.1 * test.error:
            return f"{text} More data will still help, by cutting the variance."
        if test.bias2 > 0.2 * test.error:
            return f"{text} Little variance is left, and more data cannot remove the bias."
        return f"{text} What is left is mostly noise, which no model can remove."

    def working(self, moment: Moment[Errors]) -> Working:
        test, training = moment.step.test.error, moment.step.training
        return [Calc(RULE, "test - training", test - training, {"test": test, "training": training})]

    def question(self, moment: Moment[Errors]) -> Questions:
        return [Predict(ASK, added_up(moment.step.test))]

    def track(self, step: Errors | None) -> Tracked:
        return {"N": step.N, "training": step.training, "test": step.test.error} if step else {}

    def result(self, end: Moment[Errors]) -> Result:
        N, training = (end.now.N, end.now.training) if end.now else (0, 0)
        test = end.now.test if end.now else Terms(self.noise**2, 0, 0)
        return {"samples": N, "training": training, "test": test.error, **test._asdict()}
