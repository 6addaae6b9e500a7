"""The No Free Lunch lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.selection.no_free_lunch import (
    INPUTS,
    Trial,
    always_zero,
    contrary,
    every_target,
    nearest,
    off_sample_accuracy,
    off_sample_trials,
    roughness,
)
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Integer,
    Lab,
    Listing,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
)

TARGETS = Choice("targets", "all", "The targets that the world may hold", ("all", "smooth", "rough"))
SEEN = Integer("seen", 4, "How many of the 8 inputs are in the training sample", 1, 7)
ROUGHNESS = {"all": (0, 12), "smooth": (0, 4), "rough": (8, 12)}  # the least and the most
LEARNERS = {"nearest": nearest, "contrary": contrary, "always 0": always_zero}
RULE = r"\text{average} = \frac{1}{|F|} \sum_{f \in F} \mathrm{Acc}_G(f)"


PRESETS = [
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
]


class NoFreeLunch(Lab[Trial]):
    title = "No Free Lunch"
    params = [TARGETS, SEEN]
    rules, loops = [off_sample_accuracy, nearest, contrary], [off_sample_trials]
    formulas = [RULE]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.seen, self.world = setup[SEEN], setup[TARGETS]
        low, high = ROUGHNESS[self.world]
        targets = every_target()
        self.targets = targets[(low <= roughness(targets)) & (roughness(targets) <= high)]
        self.limit, self.subject = len(self.targets), f"{self.world} targets of 3 bits"

    def steps(self, rng: Generator) -> Iterator[Trial]:
        return off_sample_trials(list(LEARNERS.values()), self.targets, self.seen)

    def picture(self, moment: Moment[Trial]) -> list[Chart]:
        x = Axis("targets, smoothest first", 0, len(self.targets), whole=True)
        curves = [moment.curve(name, name, colour) for colour, name in enumerate(LEARNERS)]
        rows = [self._row(moment.now, row) for row in range(len(INPUTS))]
        return [
            Plot("Average accuracy off the sample", x, Axis("accuracy", 0, 1), curves[::-1]),
            Listing("This target", ["x", "f", "nearest", "contrary"], rows),
        ]

    def _row(self, trial: Trial | None, row: int) -> list[str]:
        """An input, its label, and the guesses of the first two learners."""
        bits = "".join(f"{bit:g}" for bit in INPUTS[row])
        label = f"{trial.target[row]:g}" if trial else "?"
        if row < self.seen:
            return [bits, label, "seen", "seen"]
        if trial is None:
            return [bits, label, "?", "?"]
        guesses = trial.guesses[:2, row - self.seen]
        return [bits, label, *(f"{y:g} {'✓' if y == trial.target[row] else '✗'}" for y in guesses)]

    def opening(self) -> str:
        return (
            f"Each step tries one more of {len(self.targets)} targets, scoring the learners on unseen inputs."
        )

    def narration(self, moment: Moment[Trial]) -> str:
        if moment.stopped and self.world == "all":
            return "Over all 256 targets every learner averages exactly ½: each win is matched by a loss."
        if moment.stopped:
            return f"These {len(self.targets)} targets are only part of the 256, so a learner can beat ½ on them."
        differ, unseen = int(roughness(moment.step.target[None])[0]), len(INPUTS) - self.seen
        right = round(moment.step.accuracy[0] * unseen)
        return (
            f"In this target, {differ} of the 12 pairs of neighbours have different labels. "
            f"Copying the nearest inputs gets {right} of {count(unseen, 'unseen input')} right."
        )

    def _average(self, moment: Moment[Trial]) -> Calc:
        total = moment.before.average[0] * (moment.n - 1) if moment.before else 0.0
        values = {"total": total, "new": moment.step.accuracy[0], "n": moment.n}
        return Calc(RULE, "(total + new)/n", moment.step.average[0], values, "nearest")

    def working(self, moment: Moment[Trial]) -> Working:
        return [self._average(moment)]

    def question(self, moment: Moment[Trial]) -> Questions:
        ask = (
            "Nearest's accuracies so far add up to @total. On target @n it scores @new. What is its average?"
        )
        return [Predict(ask, self._average(moment))]

    def track(self, step: Trial | None) -> Tracked:
        return dict(zip(LEARNERS, step.average)) if step else dict.fromkeys(LEARNERS, np.nan)

    def result(self, end: Moment[Trial]) -> Result:
        accuracy = dict(zip(LEARNERS, end.now.average)) if end.now else dict.fromkeys(LEARNERS, 0.0)
        return {"targets": end.n, "accuracy": accuracy}
