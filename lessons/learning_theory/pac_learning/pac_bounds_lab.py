"""The lab that measures how often the agnostic bounds fail."""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.theory.bounds import agnostic_gap
from algorithms.theory.generalisation import Choice, choose_by_training_error
from lessons.kit import (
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
    num,
)
from lessons.kit.legacy import Run, View, old_lab

HYPOTHESES = Integer("hypotheses", 100, "|H|; each makes its mistakes independently of the others", 1, 500)
BEST = Number("best", 0.45, "True errors are spread evenly from this up to 0.5", 0, 0.5)
DELTA = Number("delta", 0.05, "The chance that a bound may fail", 0.001, 0.5)
RUNS = Integer("runs", 100, "Independent training sets", 1, 200, role="runs")
BATCH, STEPS = 10, 50


def start(setup: Setup) -> Run[Choice]:
    H, delta, runs = setup[HYPOTHESES], setup[DELTA], setup[RUNS]
    true = np.linspace(setup[BEST], 0.5, H)
    first = Choice(0, np.full((runs, H), np.nan), np.zeros(runs, np.intp), np.zeros(runs))
    x, N = Axis("samples", 0, BATCH * STEPS, whole=True), np.linspace(BATCH, BATCH * STEPS, 99)
    bounds = [
        Curve(N, agnostic_gap(size, delta, N), label, colour, dotted=True)
        for size, label, colour in ((H, "union", 2), (1, "single", 1))
    ]
    y = Axis("gap", -0.1, float(agnostic_gap(H, delta, 2 * BATCH)))
    rule = r"\text{gap} \le \sqrt{(\ln|H| + \ln(1/\delta))/(2N)}"

    def broken(step: Choice, size: int) -> int:
        return int((step.gap > agnostic_gap(size, delta, step.N)).sum()) if step.N else 0

    def track(step: Choice) -> dict[str, ArrayLike]:
        shares = {"union": 100 * broken(step, H) / runs, "single": 100 * broken(step, 1) / runs}
        return {"N": step.N, "gap": step.gap, **shares} if step.N else {}

    def show(moment: Moment[Choice]) -> View:
        now, chosen = moment.now, int(moment.now.chosen[0])
        training = now.training[0]
        failures: list[Mark] = [
            Rule(y=100 * delta, label="δ"),
            moment.curve("union", "union", 2, against="N"),
            moment.curve("single", "single", 1, against="N"),
        ]
        errors: list[Mark] = [
            Curve([0, 1], [0, 1], "", "muted", dotted=True),
            Points(true, training, "", 0, "·"),
            Points(true[chosen], training[chosen], "chosen", "warning", "◆"),
        ]
        charts = [
            Plot(
                "True error − training error", x, y, [*bounds, moment.curve("gap", "measured", against="N")]
            ),
            Plot("% of runs over a bound", x, Axis("%", 0, 100), failures),
            Plot(
                "The hypotheses in run 1",
                Axis("true error", true[0] - 0.05, 0.55),
                Axis("training error", 0, 0.8),
                errors,
            ),
        ]
        if not now.N:
            text = (
                "Each run picks the hypothesis with the least training error. "
                "The union bound allows for that choice; the bound for a single hypothesis does not."
            )
            return View(charts, [rule], text)
        values = {"H": H, "delta": delta, "N": now.N}
        calc = Calc(rule, "sqrt((ln(H) + ln(1/delta))/(2*N))", agnostic_gap(H, delta, now.N), values)
        text = (
            f"With {now.N} samples the mean gap is {num(now.gap.mean(), 2)}. The union bound fails in "
            f"{broken(now, H)} of {runs} runs, and the bound for a single hypothesis in {broken(now, 1)}."
        )
        prompt = "With |H| = @H, δ = @delta and N = @N, what is the agnostic bound on the gap?"
        return View(charts, [calc], text, Predict(prompt, calc))

    def result(end: Moment[Choice]) -> dict[str, object]:
        failed = {"union": broken(end.now, H) / runs, "single": broken(end.now, 1) / runs}
        return {"samples": end.now.N, "gap": end.now.gap.mean(), "failed": failed}

    return Run(
        first,
        lambda rng: choose_by_training_error(true, runs, BATCH, rng),
        STEPS,
        show,
        result,
        track,
        subject="simulated classifiers",
        batched=True,
    )


LAB = old_lab(
    "pac-bounds",
    "PAC bounds",
    [HYPOTHESES, BEST, DELTA, RUNS],
    start,
    [choose_by_training_error, agnostic_gap],
    [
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
    ],
)
