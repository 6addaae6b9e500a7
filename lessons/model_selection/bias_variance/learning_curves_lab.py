"""The lab “Learning curves”."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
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
    Calc,
    Chart,
    Colour,
    Knob,
    Lab,
    Moment,
    Panels,
    Pick,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Working,
    num,
)
from lessons.model_selection.bias_variance.curves_picture import GAP, TEST, TRAINING, CurvesPicture, fit_plot
from lessons.model_selection.bias_variance.decomposition import DEGREE, NOISE

SIZES = (14, 24, 40, 70, 120, 200)  # the first is enough to fit degree 9
RULE = r"\text{gap} = \text{test error} - \text{training error}"
ASKED = [
    ("training", "The same model cannot pass as close to more points."),
    ("test", "With more points, the noise of each one moves the fit less."),
]


def gap(step: Errors) -> float:
    """From the errors as the picture writes them."""
    return round(step.test.error, 3) - round(step.training, 3)


PRESETS = [
    Preset(
        "Data cannot help",
        "For a straight line the curves meet, far above the noise. The height that is left is bias.",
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
    params = [replace(DEGREE, default=7), NOISE]
    rules, loops = [squared_bias, variance], [learning_curve, decompose]
    knob = Knob(params[0])
    formulas = [RULE]
    colours = {"gap": GAP, "test error": TEST, "training error": TRAINING}
    limit = len(SIZES)
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.noise, self.degree = setup[NOISE], setup[DEGREE]
        self.learner = polynomial_learner(self.degree)
        # Noiseless data as dense as the test grid show the best that this model can do.
        floor = decompose(self.learner(GRID[None], wave(GRID)[None], GRID), self.noise).error
        self.curves, self.subject = CurvesPicture(SIZES, self.noise, floor), "a noisy sine"

    def steps(self, rng: Generator) -> Iterator[Errors]:
        return learning_curve(self.learner, SIZES, self.noise, rng)

    def picture(self, moment: Moment[Errors]) -> list[Chart]:
        return [self._beside_fit(moment, self._title(moment))]

    def _plot(self, moment: Moment[Errors], title: str) -> Plot:
        return self.curves.plot(moment.values("training"), moment.values("test"), title)

    def _beside_fit(self, moment: Moment[Errors], title: str) -> Panels:
        curves = self._plot(moment, "Averaged over 200 data sets")
        return Panels([fit_plot(moment.now, self.degree), curves], [2, 3], title=title)

    def _title(self, moment: Moment[Errors]) -> str:
        if moment.now is None:
            return "The same model will be fitted to more and more noisy points"
        now = moment.now
        if moment.stopped:
            if now.test.bias2 > 0.2 * now.test.error:
                return "The two errors meet above the noise floor: more data cannot remove bias"
            return "More data have closed the gap: both errors end near the noise floor"
        if moment.before is None:
            return f"With only {now.N} points, the gap between test and training error is {num(gap(now), 2)}"
        before, verb = gap(moment.before), "narrows" if gap(now) < gap(moment.before) else "goes"
        return (
            f"More points, {moment.before.N} → {now.N}: the gap between the errors {verb} from "
            f"{num(before, 2)} to {num(gap(now), 2)}"
        )

    def opening(self) -> str:
        return (
            "The training error is measured on the fitted points, and the test error on new ones. "
            f"No model can have a test error below the noise floor, σ² = {num(self.noise**2)}."
        )

    def narration(self, moment: Moment[Errors]) -> str:
        test = moment.step.test
        if test.variance > 0.1 * test.error and moment.n > 1:
            return (
                "One curve cannot pass close to so many noisy points, so the training error rises. "
                "It follows the noise less, so the test error falls."
            )
        if test.variance > 0.1 * test.error:
            return (
                "The fit follows the noise of its own points, so it does better on them than on new ones. "
                "More data will help, by cutting this variance."
            )
        if test.bias2 > 0.2 * test.error:
            return (
                "The model is too rigid to follow the truth, so both errors stay high. "
                "More data cannot remove this bias."
            )
        return (
            "The fit is now close to the truth. What is left of the test error is mostly noise, "
            "which no model can remove."
        )

    def _gap_sum(self, step: Errors) -> Calc:
        values = {"test": round(step.test.error, 3), "training": round(step.training, 3)}
        colours: dict[str, Colour] = {"test": TEST, "training": TRAINING, "result": GAP}
        return Calc(RULE, "test - training", gap(step), values, colours=colours)

    def working(self, moment: Moment[Errors]) -> Working:
        return [self._gap_sum(moment.step)]

    def question(self, moment: Moment[Errors]) -> Questions:
        step, calc = moment.step, self._gap_sum(moment.step)
        ask = Predict(
            f"How wide is the gap at N = {step.N}?",
            calc,
            seen=calc.values,
            picture=self._beside_fit(moment, f"The errors with {step.N} points"),
            with_guess=lambda guess: self._beside_fit(
                moment, f"The gap is {num(gap(step))}, and you said {num(guess[0])}"
            ),
        )
        return [*self._ask_way(moment), ask]

    def _ask_way(self, moment: Moment[Errors]) -> list[Pick]:
        """It is asked only when the change is too large to be the luck of the data sets."""
        name, why = ASKED[moment.n % 2]
        if moment.n < 2:
            return []
        old, new = moment.values(name)[-2:]
        expected = new - old if name == "training" else old - new
        if expected <= 0.04 * old:
            return []
        prompt = f"N grows to {moment.step.N}. Which way will the {name} error go?"
        spots = [
            (moment.n - 1, np.clip(old + way * self.curves.top / 10, 0, self.curves.top)) for way in (1, -1)
        ]
        training, test = moment.values("training")[:-1], moment.values("test")[:-1]
        so_far = self.curves.plot(training, test, "The errors so far", numbers=False)
        return [Pick(prompt, ["up", "down"], [int(new < old)], spots, why=why, picture=so_far)]

    def joint_picture(self, moment: Moment[Errors], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, LearningCurves):
            return None
        plots = [self._plot(moment, rival.names[0]), rival.lab._plot(rival.moment, rival.names[1])]
        y = max((plot.y for plot in plots), key=lambda axis: axis.high)
        return Panels([replace(plot, y=y) for plot in plots])

    def difference(self, moment: Moment[Errors], rival: Rival) -> str:
        if moment.now is None or not isinstance(rival.lab, LearningCurves):
            return self.opening()
        mine, theirs = (num(gap(each.step), 2) for each in (moment, rival.moment))
        return f"At N = {moment.now.N} the gap is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."

    def track(self, step: Errors | None) -> Tracked:
        return {"training": step.training, "test": step.test.error} if step else {}

    def result(self, end: Moment[Errors]) -> Result:
        N, training = (end.now.N, end.now.training) if end.now else (0, 0)
        test = end.now.test if end.now else Terms(self.noise**2, 0, 0)
        return {"samples": N, "training": training, "test": test.error, **test._asdict()}
