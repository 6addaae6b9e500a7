"""The Minkowski loss lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.regression.minkowski import Best, best_constant, best_constants, expected_loss, minkowski_loss
from lessons.data.table import chosen_target
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Chart,
    Curve,
    InputError,
    Lab,
    Label,
    Mark,
    Moment,
    Number,
    Numbers,
    Plot,
    Points,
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

Q = Number("q", 2, "The first exponent; each step lowers it", 0.1, 5)
TARGETS = Numbers("targets", (), "Your own targets, in place of the delivery times", "1,1,2,4,12")
DELIVERIES = np.repeat([1.0, 2, 3, 4, 5, 6, 9, 12, 16, 24], [2, 9, 3, 4, 3, 2, 2, 2, 1, 1])
MOST_TRIED = 2000  # below q = 1 every distinct target is tried against every other
PRESETS = [
    Preset(
        "One wild target",
        "A single 60 drags the squared-loss answer beyond all the other targets. "
        "By q = 1 it has lost its pull.",
        {"targets": "1,2,2,2,3,3,4,5,60"},
        lambda run: run.end.values("y")[0] > 9 and run.end.values("y")[10] == 3,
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
        lambda run: run.end.values("y")[0] > 9,
    ),
]


def targets_of(setup: Setup) -> tuple[Vector, str, str, tuple[str, ...]]:
    """The targets, their name, the problem's name, and notes on the file."""
    if setup[TARGETS]:
        return np.array(setup[TARGETS]), "t", "your targets", ()
    if setup.data is None:
        return DELIVERIES, "days", "made-up delivery times", ()
    table = chosen_target(setup)
    return table.t, table.target, table.name, (*table.notes, "A constant prediction uses only the target.")


def histogram(targets: Vector, t: Vector, counts: Vector) -> Bars:
    """A bar for each value if they are well spaced, and otherwise 24 bins."""
    space = float(np.diff(t).min()) if len(t) > 1 else 1.0
    if t[-1] - t[0] <= 40 * space:
        return Bars(t, counts, "", "muted", 0.7 * space)
    heights, edges = np.histogram(targets, 24)
    return Bars((edges[1:] + edges[:-1]) / 2, heights, "", "muted", edges[1] - edges[0])


class MinkowskiLoss(Lab[Best]):
    title = "The Minkowski loss"
    params = [Q, TARGETS]
    rules, loops = [minkowski_loss], [expected_loss, best_constants, best_constant]
    formulas = [r"E[L] = \tfrac{1}{N} \sum_n |t_n - y|^q"]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        targets, self.name, self.subject, self.notes = targets_of(setup)
        self.t, seen = np.unique(targets, return_counts=True)
        self.counts = seen.astype(float)
        self.powers = [
            setup[Q],
            *(tenths / 10 for tenths in range(50, 0, -1) if tenths / 10 < setup[Q]),
            0.01,
        ]
        if len(self.t) > MOST_TRIED:
            self._end_at_one()
        self.limit = len(self.powers)
        self.summaries = {"mean": float(targets.mean()), "median": float(np.median(targets))}
        if self.powers[-1] < 1 and (seen == seen.max()).sum() == 1:
            self.summaries["mode"] = float(self.t[seen.argmax()])
        self.x, self.bars = Axis.around(self.name, self.t), histogram(targets, self.t, self.counts)
        self.across = self.x.across(80)
        if self.powers[-1] < 1:  # the loss then dips sharply at each target
            self.across = np.union1d(self.across, self.t[np.argsort(-self.counts)[:40]])
        self.highest = best_constant(self.t, self.counts, max(self.powers[0], 1))

    def _end_at_one(self) -> None:
        why = f"A q below 1 takes at most {MOST_TRIED:,} different targets, and {self.subject} has {len(self.t):,}"
        self.powers = [q for q in self.powers if q >= 1]
        if not self.powers:
            raise InputError(f"{why}; set q to 1 or more.")
        self.notes = (*self.notes, f"{why}, so the run ends at q = 1.")

    def steps(self, rng: Generator) -> Iterator[Best]:
        return best_constants(self.t, self.counts, self.powers)

    def picture(self, moment: Moment[Best]) -> list[Chart]:
        return [self._targets(moment.now), self._losses(moment.now), self._path(moment)]

    def _targets(self, best: Best | None) -> Plot:
        top = 1.15 * float(np.max(self.bars.y))
        marks: list[Mark] = [
            Rule(x=x, label=name, colour=k) for k, (name, x) in enumerate(self.summaries.items())
        ]
        marks.append(self.bars)
        if best:
            marks += [
                Label(best.y, top, "▼", "warning"),
                Rule(x=best.y, label=f"y = {num(best.y)}", colour="warning"),
            ]
        title = f"The best prediction ▼ for q = {best.q:g}" if best else "The targets"
        return Plot(title, self.x, Axis("count", 0, top, whole=True), marks)

    def _losses(self, best: Best | None) -> Plot:
        losses = expected_loss(self.t, self.counts, self.across, best.q if best else self.powers[0])
        least = Points([best.y] if best else [], [best.loss] if best else [], "least", "warning", "◆")
        heights = Axis.around("mean loss", losses, best.loss if best else losses.min())
        return Plot("Loss of each prediction", self.x, heights, [Curve(self.across, losses, "", 3), least])

    def _path(self, moment: Moment[Best]) -> Plot:
        marks: list[Mark] = [Rule(y=y, colour=k) for k, y in enumerate(self.summaries.values())]
        marks.append(moment.curve("y", "", "warning", against="q"))
        heights = Axis.around(self.name, [*self.summaries.values(), self.highest])
        return Plot("The best prediction by q", Axis("q", 0, self.powers[0]), heights, marks)

    def opening(self) -> str:
        return "One number must stand for all of these targets. Which is best depends on the exponent q."

    def _furthest(self, y: float) -> float:
        return float(self.t[np.abs(self.t - y).argmax()])

    def narration(self, moment: Moment[Best]) -> str:
        q, y, loss = moment.step
        same = [
            name
            for name, value in self.summaries.items()
            if abs(value - y) <= 1e-9 * (self.x.high - self.x.low)
        ]
        text = f"With q = {q:g} the best prediction is {num(y, 4)}"
        if same:
            text += f", the {' and the '.join(same)}"
        if loss:
            share = minkowski_loss(self._furthest(y), y, q) / (loss * self.counts.sum())
            text += f". The furthest target makes {num(100 * share, 2)}% of the loss"
        return f"{text}."

    def _cost(self, best: Best) -> Calc:
        values = {"t": self._furthest(best.y), "y": best.y, "q": best.q}
        return Calc("", "abs(t - y)^q", minkowski_loss(**values), values, "cost of the furthest target")

    def working(self, moment: Moment[Best]) -> Working:
        return [*self.formulas, self._cost(moment.step)]

    def question(self, moment: Moment[Best]) -> Questions:
        return [
            Predict(
                "With q = @q, what does predicting @y cost when the target is @t?", self._cost(moment.step)
            )
        ]

    def track(self, step: Best | None) -> Tracked:
        return {"q": step.q, "y": step.y} if step else {}

    def result(self, end: Moment[Best]) -> Result:
        return {**(end.now._asdict() if end.now else {}), **self.summaries}
