"""The lab in which samples rule out rectangles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask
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
    Knob,
    Lab,
    Mark,
    Moment,
    Notes,
    Number,
    Pick,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    count,
    num,
)
from lessons.learning_theory.pac_learning.board import DISPUTED, POSITIVE, Board, Extent

SIDE = Integer("side", 10, "The board has side × side equally likely cells", 5, 14)
TARGET = Choice(
    "concept", "rectangle", "The true concept; no rectangle can match a corner", ("rectangle", "corner")
)
EPSILON = Number("epsilon", 0.1, "A hypothesis is bad if its true error is at least this", 0.01, 0.5)
DELTA = Number("delta", 0.05, "The chance that the bound may fail", 0.001, 0.5)
SAMPLES = Integer("samples", 120, "How many samples to draw", 1, 2000)
RULE = r"\text{error} \le (\ln|H| + \ln(1/\delta))/N"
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
    gone: int  # the rectangles that this sample ruled out


def concept(side: int, shape: str) -> Mask:
    cells = np.zeros((side, side), dtype=bool)
    cells[side // 5 : -(side // 4), side // 4 : -(side // 5)] = True
    if shape == "corner":
        cells[side // 2 :, side // 2 :] = False
    return cells.ravel()


class VersionSpace(Lab[Seen]):
    title = "The version space"
    params = [SIDE, TARGET, EPSILON, DELTA, SAMPLES, RUNS]
    rules, loops = [survivors, consistent_error], [eliminate]
    formulas = [RULE]
    presets = PRESETS
    knob = Knob(EPSILON, "ε", (0.02, 0.05, 0.1, 0.2, 0.3))
    colours = {"tightest": POSITIVE, "loosest": DISPUTED}
    idle = "that ruled out nothing"

    def __init__(self, setup: Setup) -> None:
        self.side, self.epsilon, self.delta = setup[SIDE], setup[EPSILON], setup[DELTA]
        self.H, self.target = rectangles(self.side), concept(self.side, setup[TARGET])
        self.errors = np.count_nonzero(self.target != self.H, axis=1) / len(self.target)
        self.enough = consistent_samples(len(self.H), self.epsilon, self.delta)
        # Without a rectangle to find, runs end early and drop out of the average.
        self.measures_chance = setup[RUNS] > 1 and setup[TARGET] == "rectangle"
        self.limit, self.subject = setup[SAMPLES], f"a hidden {setup[TARGET]}"
        self.board, self.whole = Board(self.side, self.target), Extent.of(self.H)

    def steps(self, rng: Generator) -> Iterator[Seen]:
        cells = np.zeros(len(self.target), dtype=bool)
        left = len(self.H)
        for sample in eliminate(self.H, self.target, rng):
            cells = cells | (np.arange(len(cells)) == sample.x)
            before, left = left, int(np.count_nonzero(sample.alive))
            yield Seen(sample.N, sample.x, sample.alive, cells, before - left)

    def changes(self, step: Seen) -> bool:
        return step.gone > 0 or self.measures_chance

    def alive(self, step: Seen | None) -> Mask:
        return step.alive if step else np.ones(len(self.H), dtype=bool)

    def track(self, step: Seen | None) -> Tracked:
        left = self.errors[self.alive(step)]
        return {"worst": float(left.max()), "bad": float(left.max() >= self.epsilon)} if len(left) else {}

    def extent(self, step: Seen | None) -> Extent:
        return Extent.of(self.H[step.alive]) if step else self.whole

    def picture(self, moment: Moment[Seen]) -> list[Chart]:
        x = Axis.steps(moment.n, self.limit, "samples")
        size, N = len(self.H), np.maximum(x.across(), 1)
        bound = Curve(N, consistent_error(size, self.delta, N), "bound", 3, dotted=True)
        marks: list[Mark] = [Rule(y=self.epsilon, label="ε"), bound, moment.curve("worst", "worst left", 1)]
        errors = Plot("True error", x, Axis("error", 0, 1), marks)
        if not self.measures_chance:
            return [self.space(moment), self.counts(moment), errors]
        bad = moment.values("bad")
        chance = Curve(N, chance_of_a_bad_survivor(size, self.epsilon, N), "bound", 3, dotted=True)
        marks = [Rule(y=self.delta, label="δ"), chance, Curve(np.arange(len(bad)), bad, "measured", 1)]
        survival = Plot("Share of runs with a bad rectangle left", x, Axis("share", 0, 1), marks)
        return [survival, self.counts(moment), self.space(moment), errors]

    def space(self, moment: Moment[Seen]) -> Plot:
        step, board = moment.now, self.board
        marks = board.space(self.extent(step), self.extent(moment.before))
        bad = np.count_nonzero(self.errors[self.alive(step)] >= self.epsilon)
        marks.append(board.caption(f"Bad rectangles left (true error ≥ {num(self.epsilon)}): {bad:,}"))
        if step is None:
            return board.plot(f"Any of {len(self.H):,} rectangles may be the hidden one", marks)
        if step.gone:
            gone = self.alive(moment.before) & ~step.alive
            nearest = self.H[np.where(gone, self.errors, np.inf).argmin()]
            marks.append(board.outline(nearest, "one ruled out", "bad"))
        marks += board.samples(step.cells)
        if moment.stopped:
            marks.append(board.outline(self.target, "truth", "target"))
        if step.gone or not moment.stopped:
            marks.append(board.ring(step.x))
        return board.plot(self.headline(moment), marks)

    def headline(self, moment: Moment[Seen]) -> str:
        step, left = moment.step, int(moment.step.alive.sum())
        if left == 0:
            return "No rectangle fits all the samples"
        if moment.stopped:
            return f"{count(step.N, 'sample')} left {count(left, 'rectangle')} of {len(self.H):,}"
        sign, fault = ("positive", "missing") if self.target[step.x] else ("negative", "covering")
        if step.gone == 0:
            return f"Every rectangle left agrees with the new {sign}"
        return f"The new {sign} rules out {count(step.gone, 'rectangle')} {fault} it"

    def counts(self, moment: Moment[Seen]) -> Notes:
        step, left = moment.now, self.errors[self.alive(moment.now)]
        before = f"{len(left) + step.gone:,} → " if step and step.gone else ""
        lines: list[tuple[str, Colour]] = [(f"{before}{len(left):,}", "now")]
        if step and len(left):
            bound = consistent_error(len(self.H), self.delta, step.N)
            lines += [
                ("", "text"),
                (f"worst error {num(left.max())}", "text"),
                (f"PAC bound {num(bound)}", "text"),
                ("over 1: no use" if bound > 1 else "", "muted"),
            ]
        if not self.measures_chance:
            lines += [("", "text"), ("▒ all say +", POSITIVE), ("▒ they disagree", DISPUTED)]
            lines += [("  all say −", "muted")]
        return Notes(
            "left in run 1" if self.measures_chance else "rectangles left", [[line] for line in lines]
        )

    def opening(self) -> str:
        return (
            "Samples are + inside a hidden rectangle and − outside it. To leave no bad "
            f"rectangle, with chance 1 − δ, the bound asks for {self.enough:,} samples."
        )

    def narration(self, moment: Moment[Seen]) -> str:
        step = moment.step
        if not step.alive.any():
            return "The truth is not in H, so the version space is empty and this bound does not apply."
        if self.measures_chance:
            share = moment.values("bad")[-1]
            return f"A bad rectangle is left in {share:.0%} of the runs. The bound asks for {self.enough:,} samples."
        if moment.stopped:
            return (
                f"The worst rectangle left has true error {num(self.errors[step.alive].max())}. "
                f"The bound asks for {self.enough:,} samples to bring it under ε = {num(self.epsilon)}."
            )
        if step.gone == 0:
            return "Only a sample between the tightest and the loosest rectangles rules any out."
        if self.target[step.x]:
            return "Every rectangle left must cover this positive sample, so the tightest grows to hold it."
        return (
            "No rectangle may cover this negative sample. "
            "The outline marked loosest goes round all that remain: the version space."
        )

    def working(self, moment: Moment[Seen]) -> list[Calc]:
        H, delta, N = len(self.H), self.delta, moment.step.N
        values = {"H": H, "delta": delta, "N": N}
        return [Calc(RULE, "(ln(H) + ln(1/delta))/N", consistent_error(H, delta, N), values)]

    def question(self, moment: Moment[Seen]) -> Questions:
        step, before, board = moment.step, self.extent(moment.before), self.board
        prompt = "With |H| = @H, δ = @delta and N = @N, what bounds the error of a consistent rectangle?"
        bound = Predict(prompt, self.working(moment)[0])
        if self.measures_chance:
            return [bound]
        marks = [*board.space(before, before), *board.samples(step.cells), board.ring(step.x)]
        ruled_out = Pick(
            "Which of the rectangles left does the ringed sample rule out?",
            ["some that miss it", "some that cover it", "none"],
            [2 if step.gone == 0 else 0 if self.target[step.x] else 1],
            why="A sample rules out rectangles only where they disagree.",
            picture=board.plot(f"Sample {step.N} arrives", marks),
        )
        return [ruled_out, bound]

    def result(self, end: Moment[Seen]) -> Result:
        return {
            "hypotheses": len(self.H),
            "left": int(self.alive(end.now).sum()),
            "samples_needed": self.enough,
            "worst_error": self.track(end.now).get("worst"),
        }
