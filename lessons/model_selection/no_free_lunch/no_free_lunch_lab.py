"""The No Free Lunch lab."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.selection.no_free_lunch import (
    INPUTS,
    Trial,
    always_zero,
    completions,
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
    Knob,
    Lab,
    Moment,
    Pick,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.model_selection.no_free_lunch.score_sheet import NEAREST, ScoreSheet

TARGETS = Choice("targets", "all", "The targets that the world may hold", ("all", "smooth", "rough"))
SEEN = Integer("seen", 4, "How many of the 8 inputs are in the training sample", 1, 7)
SAMPLES = Choice("samples", "one", "Try one labelling of the seen inputs, or every one", ("one", "every"))
ROUGHNESS = {"all": (0, 12), "smooth": (0, 4), "rough": (8, 12)}  # the least and the most
# Nearest is scored last, because the source view shows the last call of a rule.
LEARNERS = {"always 0": always_zero, "contrary": contrary, "nearest": nearest}
RULE = r"\text{average} = \text{right guesses} / \text{all guesses}"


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
    params = [TARGETS, SEEN, SAMPLES]
    knob = Knob(SEEN, "seen")
    rules, loops = [off_sample_accuracy, nearest, contrary], [off_sample_trials]
    formulas = [RULE]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.seen, self.world = setup[SEEN], setup[TARGETS]
        low, high = ROUGHNESS[self.world]
        targets = every_target()
        self.targets = targets[(low <= roughness(targets)) & (roughness(targets) <= high)]
        self.one_sample = self.world == "all" and setup[SAMPLES] == "one"
        if self.one_sample:
            self.targets = completions(INPUTS[: self.seen, 0])  # each seen input is labelled by its first bit
        if self.world != "all":
            self.unused = {"samples": f"every {self.world} target is tried"}
        self.sheet = ScoreSheet(list(self.steps(setup.rng())), self.seen, self.one_sample)
        self.limit, self.subject = len(self.targets), f"{self.world} targets"

    def steps(self, rng: Generator) -> Iterator[Trial]:
        return off_sample_trials(list(LEARNERS.values()), self.targets, self.seen)

    def picture(self, moment: Moment[Trial]) -> list[Chart]:
        x = Axis("targets", 0, len(self.targets), whole=True)
        curves = [moment.curve(name, name, colour) for colour, name in enumerate(LEARNERS)]
        return [
            self.sheet.chart(self._title(moment), moment.n),
            moment.gauge("nearest", "nearest's average", "target", optional=True),
            Plot("Average accuracy off the sample", x, Axis("accuracy", 0, 1), curves),
        ]

    def _right(self, moment: Moment[Trial]) -> int:
        return self.sheet.right(NEAREST, moment.n) - self.sheet.right(NEAREST, moment.n - 1)

    def _is_twin(self, moment: Moment[Trial]) -> bool:
        return self.one_sample and moment.n % 2 == 0

    def _title(self, moment: Moment[Trial]) -> str:
        n, size = moment.n, len(self.targets)
        if moment.now is None:
            if self.one_sample:
                return f"{size} targets fit the seen labels, and any of them could be the true one"
            return f"Any of these {size} targets could be the true one"
        if moment.stopped and self.world == "all":
            return f"Over all {size} targets, each learner is right exactly half of the time"
        if moment.stopped:
            return f"On {self.world} targets alone, nearest averages {num(moment.now.average[NEAREST])}"
        if self._is_twin(moment):
            return f"Target {n} is target {n - 1} with its unseen labels flipped: ✓ and ✗ swap"
        return f"If target {n} is true, nearest gets {self._right(moment)} of {self.sheet.unseen} unseen labels right"

    def opening(self) -> str:
        return (
            f"The learners see {self.seen} of the 8 labels of a target f, and guess the rest. "
            "Each step scores their guesses against one more target."
        )

    def narration(self, moment: Moment[Trial]) -> str:
        if moment.stopped and self.world == "all":
            return "Each win on one target is matched by a loss on its twin. This is true for every learner."
        if moment.stopped:
            return f"These {len(self.targets)} targets are only part of the 256, so a learner can beat ½ on them."
        if self._is_twin(moment):
            return (
                f"Targets {moment.n - 1} and {moment.n} are twins. They have the same seen labels, so the guesses "
                "are the same. Each guess is right once, so both averages are back at ½."
            )
        return (
            f"Nearest gets {self._right(moment)} of {count(self.sheet.unseen, 'unseen label')} right, and contrary "
            "gets the rest. The seen labels cannot tell a learner whether this target is the true one."
        )

    def _average(self, moment: Moment[Trial]) -> Calc:
        old, guesses = self.sheet.right(NEAREST, moment.n - 1), moment.n * self.sheet.unseen
        values = {"old": old, "new": self._right(moment), "guesses": guesses}
        return Calc(
            "",
            "(old + new)/guesses",
            moment.step.average[NEAREST],
            values,
            "nearest's average",
            {"new": "now"},
        )

    def working(self, moment: Moment[Trial]) -> Working:
        return [self._average(moment)]

    def question(self, moment: Moment[Trial]) -> Questions:
        n = moment.n
        picture = self.sheet.chart(f"Suppose that target {n} is the true one", n - 1, asking=True)
        ask = f"Nearest gets @new right on target {n}. What is its average accuracy now?"
        average = Predict(ask, self._average(moment), picture=picture)
        if not (self.one_sample and self.sheet.guessed):
            return [average]
        scores = [f"{right} right" for right in range(self.sheet.unseen + 1)]
        ask = f"How many unseen labels of target {n} does nearest get right?"
        score = Pick(ask, scores, [self._right(moment)], picture=picture)
        return [score] if self._is_twin(moment) else [score, average]

    def track(self, step: Trial | None) -> Tracked:
        return dict(zip(LEARNERS, step.average)) if step else {}

    def result(self, end: Moment[Trial]) -> Result:
        accuracy = dict(zip(LEARNERS, end.now.average)) if end.now else dict.fromkeys(LEARNERS, 0.0)
        return {"targets": end.n, "accuracy": accuracy}
