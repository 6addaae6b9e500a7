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
    Colour,
    Curve,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Number,
    Pick,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Row,
    Rule,
    Setup,
    Tracked,
    count,
    num,
)
from lessons.learning_theory.pac_learning.cloud import SHOWN, SINGLE, UNION, bar, cloud

HYPOTHESES = Integer("hypotheses", 100, "|H|; each makes its mistakes independently of the others", 1, 500)
BEST = Number("best", 0.5, "True errors are spread evenly from this up to 0.5", 0, 0.5)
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
        {"hypotheses": 500},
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
    knob = Knob(HYPOTHESES, "|H|", (1, 3, 10, 30, 100, 200, 500))
    colours = {"gap": "now", "single bound": SINGLE, "union bound": UNION}

    def __init__(self, setup: Setup) -> None:
        self.H, self.delta, self.runs = setup[HYPOTHESES], setup[DELTA], setup[RUNS]
        self.true = np.linspace(setup[BEST], 0.5, self.H)
        self.winner = "luckiest" if setup[BEST] == 0.5 else "best"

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
            Curve(N, agnostic_gap(self.H, self.delta, N), "union", UNION, dotted=True),
            Curve(N, agnostic_gap(1, self.delta, N), "single", SINGLE, dotted=True),
            moment.curve("gap", "measured", against="N"),
        ]
        failures: list[Mark] = [
            Rule(y=100 * self.delta, label="δ"),
            moment.curve("union", "union", UNION, against="N"),
            moment.curve("single", "single", SINGLE, against="N"),
        ]
        step = moment.now
        bars = [self.gap_bar(step), *self.bound_bars(step)] if step else [Row("", [])]
        return [
            cloud(self.headline(moment), self.true, step, bars, self.failure_rates(step) if step else ""),
            moment.gauge("gap", "mean gap", optional=True),
            Plot("% of runs over a bound", x, Axis("%", 0, 100), failures),
            Plot("True error − training error", x, y, gaps),
        ]

    def breaks(self, step: Choice, H: int) -> bool:
        """Whether the run on show is over the bound for H hypotheses."""
        return bool(step.gap[SHOWN] > agnostic_gap(H, self.delta, step.N))

    def gap_bar(self, step: Choice) -> Row:
        return bar("its gap", self.true[step.chosen[SHOWN]], step.gap[SHOWN], "now")

    def bound_bars(self, step: Choice) -> list[Row]:
        bars = []
        for name, H, colour in (("single bound", 1, SINGLE), ("union bound", self.H, UNION)):
            verdict: tuple[str, Colour] = ("fails", "bad") if self.breaks(step, H) else ("holds", "good")
            bound = float(agnostic_gap(H, self.delta, step.N))
            bars.append(bar(name, self.true[step.chosen[SHOWN]], bound, colour, verdict))
        return bars

    def failure_rates(self, step: Choice) -> list[tuple[str, Colour]]:
        single, union = (self.failures(step, H) for H in (1, self.H))
        return [
            (f"Over {count(self.runs, 'such run')}, ", "muted"),
            (f"the single bound fails in {single}", SINGLE),
            (" and ", "muted"),
            (f"the union bound in {union}", UNION),
        ]

    def headline(self, moment: Moment[Choice]) -> str:
        step = moment.now
        if step is None:
            return f"{count(self.H, 'hypothesis', 'hypotheses')}, not yet tried on any sample"
        if self.H == 1:
            return f"{step.N} samples test one hypothesis"
        if self.breaks(step, self.H):
            return f"{step.N} samples: the {self.winner} of {self.H} breaks both bounds"
        verb = "breaks the single bound" if self.breaks(step, 1) else "is within both bounds"
        return f"{step.N} samples: the {self.winner} of {self.H} {verb}"

    def opening(self) -> str:
        return (
            f"Each step adds {BATCH} samples and chooses the least training error. "
            "Its gap is how far that lies below its true error. The single bound is for one "
            "hypothesis fixed beforehand, and may fail with chance δ."
        )

    def narration(self, moment: Moment[Choice]) -> str:
        step = moment.step
        chosen = step.chosen[SHOWN]
        errors = (
            f"The chosen one has training error {num(step.training[SHOWN, chosen])} "
            f"and true error {num(self.true[chosen])}."
        )
        if self.H == 1:
            return f"{errors} With no choice to make, the two bounds are the same."
        return f"{errors} The union bound allows for the luck of choosing; the single bound does not."

    def difference(self, moment: Moment[Choice], rival: Rival) -> str:
        if moment.now is None:
            return ""
        first, second = (
            f"{run.values('single')[-1]:.0f}% of runs with {name}"
            for run, name in zip((moment, rival.moment), rival.names)
        )
        return f"The single bound fails in {first}, and in {second}."

    def working(self, moment: Moment[Choice]) -> list[Calc]:
        H, delta, N = self.H, self.delta, moment.step.N
        values = {"H": H, "delta": delta, "N": N}
        expression = "sqrt((ln(H) + ln(1/delta))/(2*N))"
        return [Calc(RULE, expression, agnostic_gap(H, delta, N), values, colours={"result": UNION})]

    def question(self, moment: Moment[Choice]) -> Questions:
        step, title = moment.step, f"{moment.step.N} samples: the least training error is chosen"
        gap, true = self.gap_bar(step), self.true[step.chosen[SHOWN]]
        single = Pick(
            f"Does its gap break the single bound √(ln(1/δ)/(2N)), with δ = {num(self.delta)}?",
            ["yes", "no"],
            [0 if self.breaks(step, 1) else 1],
            why=f"The single bound is {num(agnostic_gap(1, self.delta, step.N))}.",
            picture=cloud(title, self.true, step, [gap]),
        )
        if self.H == 1:
            return [single]
        union = Predict(
            "With |H| = @H, δ = @delta and N = @N, what is the union bound on the gap?",
            self.working(moment)[0],
            with_guess=lambda guess: cloud(
                title, self.true, step, [gap, *self.bound_bars(step), bar("yours", true, guess[0], "guess")]
            ),
        )
        return [single, union]

    def result(self, end: Moment[Choice]) -> Result:
        step = end.now
        failed = {
            "union": self.failures(step, self.H) / self.runs,
            "single": self.failures(step, 1) / self.runs,
        }
        return {"samples": step.N if step else 0, "gap": step.gap.mean() if step else 0.0, "failed": failed}
