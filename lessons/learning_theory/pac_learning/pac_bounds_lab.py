"""The lab that measures how often the agnostic bounds fail."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.theory.bounds import agnostic_gap
from algorithms.theory.generalisation import Choice, choose, choose_by_training_error
from lessons.kit import (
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
    num,
)

HYPOTHESES = Integer("hypotheses", 100, "|H|; each makes its mistakes independently of the others", 1, 500)
BEST = Number("best", 0.45, "True errors are spread evenly from this up to 0.5", 0, 0.5)
DELTA = Number("delta", 0.05, "The chance that a bound may fail", 0.001, 0.5)
RUNS = Integer("runs", 100, "Independent training sets", 1, 200, role="runs")
BATCH, STEPS = 10, 50
RULE = r"\text{gap} \le \sqrt{(\ln|H| + \ln(1/\delta))/(2N)}"
PRESETS = [
    Preset(
        "A fair test",
        "One hypothesis, fixed beforehand, is a test set: the mean gap is 0 and the single bound holds.",
        {"hypotheses": 1},
        lambda run: abs(run.result["gap"]) < 0.01 and run.end.values("single").max() <= 5,
    ),
    Preset(
        "The luckiest guesser",
        "The best of 500 coin-tossers looks skilled. The single bound nearly always fails; the union bound holds.",
        {"hypotheses": 500, "best": 0.5},
        lambda run: run.end.values("single").mean() > 90 and run.end.values("union").max() <= 5,
    ),
    Preset(
        "A loose bound",
        "When few hypotheses are any good there is little luck to pick from, and the bound is far above the gap.",
        {"best": 0.05},
        lambda run: run.result["gap"] < agnostic_gap(100, 0.05, 500) / 5,
    ),
]


class PacBounds(Lab[Choice]):
    title = "PAC bounds"
    params = [HYPOTHESES, BEST, DELTA, RUNS]
    rules, loops = [choose, agnostic_gap], [choose_by_training_error]
    formulas = [RULE]
    presets = PRESETS
    limit = STEPS
    subject = "simulated classifiers"
    batched = True

    def __init__(self, setup: Setup) -> None:
        self.H, self.delta, self.runs = setup[HYPOTHESES], setup[DELTA], setup[RUNS]
        self.true = np.linspace(setup[BEST], 0.5, self.H)

    def steps(self, rng: Generator) -> Iterator[Choice]:
        return choose_by_training_error(self.true, self.runs, BATCH, rng)

    def failures(self, step: Choice | None, H: int) -> int:
        """How many runs are over the bound for H hypotheses."""
        return int((step.gap > agnostic_gap(H, self.delta, step.N)).sum()) if step else 0

    def track(self, step: Choice | None) -> Tracked:
        if step is None:
            return {}
        union, single = (100 * self.failures(step, H) / self.runs for H in (self.H, 1))
        return {"N": step.N, "gap": step.gap, "union": union, "single": single}

    def picture(self, moment: Moment[Choice]) -> list[Chart]:
        x, N = Axis("samples", 0, BATCH * STEPS, whole=True), np.linspace(BATCH, BATCH * STEPS, 99)
        y = Axis("gap", -0.1, float(agnostic_gap(self.H, self.delta, 2 * BATCH)))
        gaps = [
            Curve(N, agnostic_gap(self.H, self.delta, N), "union", 2, dotted=True),
            Curve(N, agnostic_gap(1, self.delta, N), "single", 1, dotted=True),
            moment.curve("gap", "measured", against="N"),
        ]
        failures: list[Mark] = [
            Rule(y=100 * self.delta, label="δ"),
            moment.curve("union", "union", 2, against="N"),
            moment.curve("single", "single", 1, against="N"),
        ]
        return [
            Plot("True error − training error", x, y, gaps),
            Plot("% of runs over a bound", x, Axis("%", 0, 100), failures),
            self.hypotheses_plot(moment.now),
        ]

    def hypotheses_plot(self, step: Choice | None) -> Plot:
        marks: list[Mark] = [Curve([0, 1], [0, 1], "", "muted", dotted=True)]
        if step:
            training, chosen = step.training[0], step.chosen[0]
            marks += [
                Points(self.true, training, "", 0, "·"),
                Points(self.true[chosen], training[chosen], "chosen", "warning", "◆"),
            ]
        x = Axis("true error", self.true[0] - 0.05, 0.55)
        return Plot("The hypotheses in run 1", x, Axis("training error", 0, 0.8), marks)

    def opening(self) -> str:
        return (
            "Each run picks the hypothesis with the least training error. "
            "The union bound allows for that choice; the bound for a single hypothesis does not."
        )

    def narration(self, moment: Moment[Choice]) -> str:
        step = moment.step
        return (
            f"With {step.N} samples the mean gap is {num(step.gap.mean(), 2)}. "
            f"The union bound fails in {self.failures(step, self.H)} of {self.runs} runs, "
            f"and the bound for a single hypothesis in {self.failures(step, 1)}."
        )

    def working(self, moment: Moment[Choice]) -> list[Calc]:
        H, delta, N = self.H, self.delta, moment.step.N
        values = {"H": H, "delta": delta, "N": N}
        return [Calc(RULE, "sqrt((ln(H) + ln(1/delta))/(2*N))", agnostic_gap(H, delta, N), values)]

    def question(self, moment: Moment[Choice]) -> Questions:
        prompt = "With |H| = @H, δ = @delta and N = @N, what is the agnostic bound on the gap?"
        return [Predict(prompt, self.working(moment)[0])]

    def result(self, end: Moment[Choice]) -> Result:
        step = end.now
        failed = {
            "union": self.failures(step, self.H) / self.runs,
            "single": self.failures(step, 1) / self.runs,
        }
        return {"samples": step.N if step else 0, "gap": step.gap.mean() if step else 0.0, "failed": failed}
