"""The No Free Lunch lab."""

import numpy as np

from algorithms.selection.no_free_lunch import (
    INPUTS,
    Trial,
    always_zero,
    contrary,
    every_target,
    nearest,
    off_sample_trials,
    roughness,
)
from lessons.kit import (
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
    Setup,
    count,
)
from lessons.kit.legacy import Run, View, old_lab

TARGETS = Choice("targets", "all", "The targets that the world may hold", ("all", "smooth", "rough"))
SEEN = Integer("seen", 4, "How many of the 8 inputs are in the training sample", 1, 7)
LEARNERS = {"nearest": nearest, "contrary": contrary, "always 0": always_zero}
RULE = r"\text{average} = \frac{1}{|F|} \sum_{f \in F} \mathrm{Acc}_G(f)"


def start(setup: Setup) -> Run[Trial]:
    seen, unseen, targets = setup[SEEN], len(INPUTS) - setup[SEEN], every_target()
    low, high = {"all": (0, 12), "smooth": (0, 4), "rough": (8, 12)}[setup[TARGETS]]
    targets = targets[(low <= roughness(targets)) & (roughness(targets) <= high)]
    names = ["".join(f"{bit:g}" for bit in row) for row in INPUTS]
    x, y = Axis("targets, smoothest first", 0, len(targets), whole=True), Axis("accuracy", 0, 1)

    def truth_table(moment: Moment[Trial]) -> Listing:
        now, rows = moment.now, []
        for row, name in enumerate(names):
            label = f"{now.target[row]:g}" if moment.n else "?"
            if row < seen or not moment.n:
                rows.append([name, label, *["seen" if row < seen else "?"] * 2])
            else:
                guesses = now.guesses[:2, row - seen]
                rows.append(
                    [name, label, *(f"{g:g} {'✓' if g == now.target[row] else '✗'}" for g in guesses)]
                )
        return Listing("This target", ["x", "f", "nearest", "contrary"], rows)

    def narrate(moment: Moment[Trial]) -> str:
        if moment.stopped and setup[TARGETS] == "all":
            return "Over all 256 targets every learner averages exactly ½: each win is matched by a loss."
        if moment.stopped:
            return f"These {len(targets)} targets are only part of the 256, so a learner can beat ½ on them."
        differ = int(roughness(moment.now.target[None])[0])
        right = round(moment.now.accuracy[0] * unseen)
        return (
            f"In this target, {differ} of the 12 pairs of neighbours have different labels. "
            f"Copying the nearest inputs gets {right} of {count(unseen, 'unseen input')} right."
        )

    def show(moment: Moment[Trial]) -> View:
        curves = [moment.curve(name, name, colour) for colour, name in enumerate(LEARNERS)]
        charts: list[Chart] = [
            Plot("Average accuracy off the sample", x, y, curves[::-1]),
            truth_table(moment),
        ]
        if moment.n == 0:
            text = (
                f"Each step tries one more of {len(targets)} targets, scoring the learners on unseen inputs."
            )
            return View(charts, [RULE], text)
        values = {
            "total": moment.before.average[0] * (moment.n - 1),
            "new": moment.now.accuracy[0],
            "n": moment.n,
        }
        calc = Calc(RULE, "(total + new)/n", moment.now.average[0], values, "nearest")
        ask = (
            "Nearest's accuracies so far add up to @total. On target @n it scores @new. What is its average?"
        )
        return View(charts, [calc], narrate(moment), Predict(ask, calc))

    nothing = np.zeros(len(LEARNERS))
    return Run(
        first=Trial(targets[0], np.empty((0, 0)), nothing, nothing),
        steps=lambda rng: off_sample_trials(list(LEARNERS.values()), targets, seen),
        limit=len(targets),
        show=show,
        result=lambda end: {"targets": end.n, "accuracy": dict(zip(LEARNERS, end.now.average))},
        track=lambda step: dict(zip(LEARNERS, step.average if step.guesses.size else nothing + np.nan)),
        subject=f"{setup[TARGETS]} targets of 3 bits",
    )


LAB = old_lab(
    "no-free-lunch",
    "No Free Lunch",
    [TARGETS, SEEN],
    start,
    [off_sample_trials, nearest, contrary],
    [
        Preset(
            "A smooth world",
            "Where similar inputs tend to share a label, copying the neighbours beats guessing by far.",
            {"targets": "smooth"},
            lambda run: run.result["accuracy"]["nearest"] > 0.75,
        ),
        Preset(
            "A rough world",
            "Where neighbours tend to differ, as with parity, the sensible learner loses to its opposite.",
            {"targets": "rough"},
            lambda run: run.result["accuracy"]["nearest"] < 0.25,
        ),
        Preset(
            "More data",
            "Seeing 7 of the 8 inputs says nothing about the last one: the average is still exactly ½.",
            {"seen": 7},
            lambda run: set(run.result["accuracy"].values()) == {0.5},
        ),
    ],
)
