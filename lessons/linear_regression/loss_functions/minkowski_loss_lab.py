"""The Minkowski loss lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.regression.minkowski import Best, best_constant, best_constants, expected_loss, minkowski_loss
from lessons.data.table import chosen_target
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    InputError,
    Knob,
    Lab,
    Label,
    Moment,
    Number,
    Numbers,
    Panels,
    Pick,
    Points,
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
from lessons.linear_regression.loss_functions.picture import Misses

Q = Number("q", 2, "The first exponent; each step lowers it", 0.1, 5)
STRIDE = Number("stride", 0.5, "How far each step lowers q", 0.1, 5, with_file="0.1")
DATASET = Choice(
    "dataset", "five", "Five targets, or 29 delivery times", ("five", "deliveries"), role="problem"
)
TARGETS = Numbers("targets", (), "Your own targets, in place of the data set", "1,2,2,5,20")
FIVE = np.array([1.0, 1, 2, 4, 12])
DELIVERIES = np.repeat([1.0, 2, 3, 4, 5, 6, 9, 12, 16, 24], [2, 9, 3, 4, 3, 2, 2, 2, 1, 1])
MOST_TRIED = 2000  # below q = 1 every distinct target is tried against every other
PRESETS = [
    Preset(
        "One wild target",
        "A single 60 drags the squared-loss answer beyond all the other targets. "
        "By q = 1 it has lost its pull.",
        {"targets": "1,2,2,2,3,3,4,5,60"},
        lambda run: run.end.values("y")[0] > 9 and run.end.values("y")[2] == 3,
    ),
    Preset(
        "Two humps",
        "The mean falls in the valley, where no target has ever been. A small q picks the taller hump.",
        {"targets": "1,2,2,2,2,2,3,11,12,12,12,13,13"},
        lambda run: 6 < run.end.values("y")[0] < 8 and run.result["y"] == 2,
    ),
    Preset(
        "Fear the worst",
        "At q = 5 the largest error rules, and the answer moves towards the middle of the range.",
        {"q": 5},
        lambda run: run.end.values("y")[0] > 5.5,
    ),
    Preset(
        "Delivery times",
        "Most of these 29 parcels are quick and a few take weeks, so the mean is far above the mode.",
        {"dataset": "deliveries"},
        lambda run: run.result["mean"] > 2 * run.result["mode"],
    ),
]


def targets_of(setup: Setup) -> tuple[Vector, str, str, tuple[str, ...]]:
    """The targets, their name, the problem's name, and notes on the file."""
    if setup[TARGETS]:
        return np.array(setup[TARGETS]), "t", "your targets", ()
    if setup.data is None and setup[DATASET] == "five":
        return FIVE, "t", "five targets", ()
    if setup.data is None:
        return DELIVERIES, "days", "made-up delivery times", ()
    table = chosen_target(setup)
    return table.t, table.target, table.name, (*table.notes, "A constant prediction uses only the target.")


class MinkowskiLoss(Lab[Best]):
    title = "The Minkowski loss"
    params = [Q, STRIDE, DATASET, TARGETS]
    knob = Knob(Q, "first q", (0.5, 1, 1.5, 2, 3, 4, 5))
    colours = {"costs": "bad", "best y": "now"}
    rules, loops = [minkowski_loss], [expected_loss, best_constants, best_constant]
    formulas = [r"E[L] = \tfrac{1}{N} \sum_n |t_n - y|^q"]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        targets, name, self.subject, self.notes = targets_of(setup)
        self.t, seen = np.unique(targets, return_counts=True)
        self.counts = seen.astype(float)
        multiples = (round(k * setup[STRIDE], 9) for k in range(50, 0, -1))
        self.powers = [setup[Q], *(q for q in multiples if q < setup[Q]), 0.01]
        if len(self.t) > MOST_TRIED:
            self._end_at_one()
        self.limit = len(self.powers)
        self.summaries = {"mean": float(targets.mean()), "median": float(np.median(targets))}
        if self.powers[-1] < 1 and (seen == seen.max()).sum() == 1:
            self.summaries["mode"] = float(self.t[seen.argmax()])
        self.misses = Misses(self.t, self.counts, name, self.summaries)

    def _end_at_one(self) -> None:
        why = f"A q below 1 takes at most {MOST_TRIED:,} different targets, and {self.subject} has {len(self.t):,}"
        self.powers = [q for q in self.powers if q >= 1]
        if not self.powers:
            raise InputError(f"{why}; set q to 1 or more.")
        self.notes = (*self.notes, f"{why}, so the run ends at q = {self.powers[-1]:g}.")

    def steps(self, rng: Generator) -> Iterator[Best]:
        return best_constants(self.t, self.counts, self.powers)

    def picture(self, moment: Moment[Best]) -> list[Chart]:
        if not moment.now:
            return [self.misses.targets()]
        curve = replace(self.misses.losses(moment.now, None), title="The mean loss of each prediction")
        return [self.misses.picture(moment), moment.gauge("y", "best y", optional=True), curve]

    def joint_picture(self, moment: Moment[Best], rival: Rival) -> Chart | None:
        if not (moment.now and rival.moment.now and isinstance(rival.lab, MinkowskiLoss)):
            return None
        return Panels([self.misses.costs(moment.now), rival.lab.misses.costs(rival.moment.now)])

    def difference(self, moment: Moment[Best], rival: Rival) -> str:
        if not (moment.now and rival.moment.now):
            return self.opening()
        mine, theirs = (f"{num(best.y)} for q = {best.q:g}" for best in (moment.now, rival.moment.now))
        return f"The best y is {mine} on the left, and {theirs} on the right."

    def opening(self) -> str:
        return "One number must stand for all of these targets. Which is best depends on the exponent q."

    def narration(self, moment: Moment[Best]) -> str:
        q, y, _ = moment.step
        if q > 1 and moment.before:
            reason = "With a lower q a long miss costs less, and distant targets pull less."
        elif q > 1:
            reason = "A long miss costs much more than a short one, and distant targets pull hardest."
        elif q == 1:
            reason = (
                "A small move of y changes every cost equally, so near and distant targets pull equally hard."
            )
        elif q > 0.1:
            reason = "A long miss costs little more than a short one, so it pays to hit a target."
        else:
            reason = "Every miss costs about 1, so it pays to hit as many targets as possible."
        return f"{reason} The best y is {num(y)}{self.misses.called(y)}."

    def _cost(self, best: Best) -> Calc:
        values = {"t": float(self.t[np.abs(self.t - best.y).argmax()]), "y": best.y, "q": best.q}
        cost, label = minkowski_loss(**values), "cost of the furthest target"
        return Calc("", "abs(t - y)^q", cost, values, label, {"t": 0, "y": "now", "result": "bad"})

    def working(self, moment: Moment[Best]) -> Working:
        return [*self.formulas, self._cost(moment.step)]

    def _which_way(self, best: Best, old: Best) -> Pick:
        """A way is right if any of the best predictions lies that way."""
        tried = np.array([best.y, old.y, *self.t]) if best.q <= 1 else np.array([best.y])
        tied = tried[expected_loss(self.t, self.counts, tried, best.q) <= best.loss * (1 + 1e-12)]
        right = {1 if self.misses.same(y, old.y) else 0 if y < old.y else 2 for y in tied}
        aside = (self.misses.x.high - self.misses.x.low) / 12
        height = 0.7 * float(minkowski_loss(self.t, old.y, old.q).max())
        spots = [(old.y + way * aside, height) for way in (-1, 0, 1)]
        ways = [Label(x, y, sign) for (x, y), sign in zip(spots, "←○→")]
        return Pick(
            f"Next, q falls to {best.q:g}. Which way does the best y move?",
            ["left", "it stays", "right"],
            right,
            spots,
            picture=self.misses.costs(old, *ways),
            why=f"The best y goes from {num(old.y)} to {num(best.y)}{self.misses.called(best.y)}.",
        )

    def question(self, moment: Moment[Best]) -> Questions:
        best, old, cost = moment.step, moment.before, self._cost(moment.step)

        def with_guess(guess: Vector) -> Chart:
            yours = Points(cost.values["t"], guess[0], "", "guess", "◆", names=["yours"])
            return self.misses.picture(moment, yours)

        prompt = "With q = @q, what does predicting y = @y cost when the target is @t?"
        number = Predict(prompt, cost, with_guess=with_guess)
        return [self._which_way(best, old), number] if old and len(self.t) <= MOST_TRIED else [number]

    def track(self, step: Best | None) -> Tracked:
        return {"q": step.q, "y": step.y} if step else {}

    def result(self, end: Moment[Best]) -> Result:
        return {**(end.now._asdict() if end.now else {}), **self.summaries}
