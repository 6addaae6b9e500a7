"""The lab in which samples rule out rectangles."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.theory.bounds import chance_of_a_bad_survivor, consistent_error, consistent_samples
from algorithms.theory.version_space import eliminate, rectangles, survivors
from lessons.kit import (
    RUNS,
    Axis,
    Calc,
    Chart,
    Choice,
    Colour,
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
    Shade,
    Tracked,
    count,
    num,
)

SIDE = Integer("side", 10, "The board has side × side equally likely cells", 5, 14)
TARGET = Choice(
    "concept", "rectangle", "The true concept; no rectangle can match a corner", ("rectangle", "corner")
)
EPSILON = Number("epsilon", 0.1, "A hypothesis is bad if its true error is at least this", 0.01, 0.5)
DELTA = Number("delta", 0.05, "The chance that the bound may fail", 0.001, 0.5)
SAMPLES = Integer("samples", 120, "How many samples to draw", 1, 2000)
RULE = r"\epsilon = (\ln|H| + \ln(1/\delta))/N"
PRESETS = [
    Preset(
        "How often it fails",
        "Over 200 runs, the share with a bad rectangle left is under δ = 0.05 well before the "
        "111 samples asked for.",
        {"runs": 200},
        lambda run: run.result["samples_needed"] == 111 and run.end.values("bad")[85] < 0.05,
    ),
    Preset(
        "A larger space",
        "Nearly four times as many rectangles need only 13 more samples: the bound grows with ln |H|.",
        {"side": 14, "samples": 124},
        lambda run: run.result["samples_needed"] == 124 and run.result["worst_error"] < 0.1,
    ),
    Preset(
        "Truth outside H",
        "No rectangle fits a corner. The version space empties, and only the agnostic bound is left.",
        {"concept": "corner"},
        lambda run: run.result["left"] == 0,
    ),
]


class Seen(NamedTuple):
    N: int
    x: int
    alive: Mask
    cells: Mask  # those sampled so far


def concept(side: int, shape: str) -> Mask:
    cells = np.zeros((side, side), dtype=bool)
    cells[side // 5 : -(side // 4), side // 4 : -(side // 5)] = True
    if shape == "corner":
        cells[side // 2 :, side // 2 :] = False
    return cells.ravel()


def cell_values(values: Vector, side: int, plane: Matrix) -> Vector:
    """The value of the cell that each point of the plane lies in."""
    column, row = (plane.round().astype(int).clip(1, side) - 1).T
    return np.asarray(values[row * side + column])


def outline(cells: Mask, side: int, label: str, colour: Colour) -> Curve:
    """The edges between these cells and the others."""
    padded = np.pad(cells.reshape(side, side), 1)
    x: list[float] = []
    y: list[float] = []
    for row, column in np.argwhere(padded[1:] != padded[:-1]):
        x += [column - 0.5, column + 0.5, np.nan]
        y += [row + 0.5, row + 0.5, np.nan]
    for row, column in np.argwhere(padded[:, 1:] != padded[:, :-1]):
        x += [column + 0.5, column + 0.5, np.nan]
        y += [row - 0.5, row + 0.5, np.nan]
    return Curve(x, y, label, colour)


class VersionSpace(Lab[Seen]):
    title = "The version space"
    params = [SIDE, TARGET, EPSILON, DELTA, SAMPLES, RUNS]
    rules, loops = [survivors, consistent_error], [eliminate]
    formulas = [RULE]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.side, self.epsilon, self.delta = setup[SIDE], setup[EPSILON], setup[DELTA]
        self.H, self.target = rectangles(self.side), concept(self.side, setup[TARGET])
        self.errors = np.count_nonzero(self.target != self.H, axis=1) / len(self.target)
        self.enough = consistent_samples(len(self.H), self.epsilon, self.delta)
        # Without a rectangle to find, runs end early and drop out of the average.
        self.measures_chance = setup[RUNS] > 1 and setup[TARGET] == "rectangle"
        self.limit, self.subject = setup[SAMPLES], f"a hidden {setup[TARGET]}"

    def steps(self, rng: Generator) -> Iterator[Seen]:
        cells = np.zeros(len(self.target), dtype=bool)
        for sample in eliminate(self.H, self.target, rng):
            cells = cells | (np.arange(len(cells)) == sample.x)
            yield Seen(sample.N, sample.x, sample.alive, cells)

    def alive(self, step: Seen | None) -> Mask:
        return step.alive if step else np.ones(len(self.H), dtype=bool)

    def track(self, step: Seen | None) -> Tracked:
        left = self.errors[self.alive(step)]
        return {"worst": float(left.max()), "bad": float(left.max() >= self.epsilon)} if len(left) else {}

    def picture(self, moment: Moment[Seen]) -> list[Chart]:
        x = Axis.steps(moment.n, self.limit, "samples")
        size, N = len(self.H), np.maximum(x.across(), 1)
        bound = Curve(N, consistent_error(size, self.delta, N), "bound", 3, dotted=True)
        marks: list[Mark] = [Rule(y=self.epsilon, label="ε"), bound, moment.curve("worst", "worst left", 1)]
        charts: list[Chart] = [self.board(moment.now), Plot("True error", x, Axis("error", 0, 1), marks)]
        if self.measures_chance:
            bad = moment.values("bad")
            chance = Curve(N, chance_of_a_bad_survivor(size, self.epsilon, N), "bound", 3, dotted=True)
            marks = [Rule(y=self.delta), chance, Curve(np.arange(len(bad)), bad, "measured", 1)]
            charts.insert(1, Plot("Chance a bad one is left", x, Axis("chance", 0, 1), marks))
        return charts

    def board(self, step: Seen | None) -> Plot:
        alive, side = self.alive(step), self.side
        marks: list[Mark] = []
        if alive.any():
            votes, worst = self.H[alive].mean(axis=0), self.H[np.where(alive, self.errors, -1).argmax()]
            marks += [Shade(partial(cell_values, votes, side)), outline(worst, side, "worst left", 1)]
        marks.append(outline(self.target, side, "truth", 2))
        if step:
            marks += self.samples(step)
        x, y = (Axis(name, 0.3, side + 0.7, whole=True) for name in ("x₁", "x₂"))
        return Plot(f"{alive.sum():,} of {len(alive):,} rectangles left", x, y, marks)

    def samples(self, step: Seen) -> list[Mark]:
        rows, columns = np.add(np.divmod(np.arange(len(self.target)), self.side), 1)
        positive, negative = step.cells & self.target, step.cells & ~self.target
        return [
            Points(columns[positive], rows[positive], "", "text", "+"),
            Points(columns[negative], rows[negative], "", "muted", "−"),
            Points(columns[step.x], rows[step.x], "", "warning", "⊕" if self.target[step.x] else "⊖"),
        ]

    def opening(self) -> str:
        return (
            "Every rectangle is a candidate, and the shade is how many call a cell +. "
            f"The bound asks for {self.enough:,} samples."
        )

    def narration(self, moment: Moment[Seen]) -> str:
        left = self.errors[moment.step.alive]
        gone = int(self.alive(moment.before).sum()) - len(left)
        kind = "positive" if self.target[moment.step.x] else "negative"
        text = f"A {kind} sample ruled out {count(gone, 'rectangle')}."
        if len(left) == 0:
            return f"{text} None is left: the truth is not in H, and this bound has nothing to apply to."
        return (
            f"{text} The worst one left has true error {num(left.max())}; "
            f"bad ones (error ≥ {num(self.epsilon)}) left: {(left >= self.epsilon).sum():,}."
        )

    def working(self, moment: Moment[Seen]) -> list[Calc]:
        H, delta, N = len(self.H), self.delta, moment.step.N
        values = {"H": H, "delta": delta, "N": N}
        return [Calc(RULE, "(ln(H) + ln(1/delta))/N", consistent_error(H, delta, N), values)]

    def question(self, moment: Moment[Seen]) -> Questions:
        prompt = (
            "With |H| = @H, δ = @delta and N = @N, what bounds the true error of a consistent hypothesis?"
        )
        return [Predict(prompt, self.working(moment)[0])]

    def result(self, end: Moment[Seen]) -> Result:
        return {
            "hypotheses": len(self.H),
            "left": int(self.alive(end.now).sum()),
            "samples_needed": self.enough,
            "worst_error": self.track(end.now).get("worst"),
        }
