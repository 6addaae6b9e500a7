"""The lab on the curse of dimensionality."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.selection.dimensions import Dimension, add_dimensions, edge
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Integer,
    Knob,
    Lab,
    Moment,
    Number,
    Panels,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Row,
    Rows,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
)
from lessons.model_selection.feature_selection.curse_picture import (
    LANDMARKS,
    SHAPES,
    distance_rows,
    kept_rows,
    shape,
    side_row,
    side_rows,
    unknown_row,
)

SAMPLES = Integer("samples", 300, "How many points there are", 10, 5000)
SHARE = Number("share", 0.1, "The share r of the volume that a neighbourhood must hold", 0.001, 0.9)
SHAPE = Choice("shape", "cube", "Points fill the unit cube, or lie on a line through it", ("cube", "line"))
DIMENSIONS, QUERIES = 100, 20
RULE = r"\text{side} = r^{1/M}"


PRESETS = [
    Preset(
        "More data",
        "Ten times the points barely help: in 100 dimensions the nearest is two thirds as far as the farthest.",
        {"samples": 3000},
        lambda run: run.result["ratio"] > 0.6 and run.other.result["ratio"] - run.result["ratio"] < 0.1,
        Versus({"samples": 300}),
    ),
    Preset(
        "A hidden line",
        "100 features that all follow one quantity bring no curse. It is the true dimension that counts.",
        {"shape": "line"},
        lambda run: run.result["ratio"] < 0.02,
    ),
]


class CurseOfDimensionality(Lab[Dimension]):
    title = "The curse of dimensionality"
    params = [SAMPLES, SHARE, SHAPE]
    rules, loops = [edge], [add_dimensions]
    knob = Knob(SHARE, "r", (0.001, 0.01, 0.05, 0.1, 0.25, 0.5))
    formulas = [RULE]
    colours = {"side": "now"}
    presets = PRESETS
    limit = DIMENSIONS

    def __init__(self, setup: Setup) -> None:
        self.share, self.filled = setup[SHARE], setup[SHAPE] == "cube"
        drawn = setup.rng().random((QUERIES + setup[SAMPLES], DIMENSIONS if self.filled else 1))
        points = np.broadcast_to(drawn, (len(drawn), DIMENSIONS))
        self.queries, self.X = points[:QUERIES], points[QUERIES:]
        self.subject, self.percent = setup[SHAPE], f"{100 * self.share:g}%"
        self.landmarks = {
            step.M: step.distances
            for step in add_dimensions(self.X[:, : LANDMARKS[-1]], self.queries[:1], self.share)
            if step.M in LANDMARKS
        }

    def steps(self, rng: Generator) -> Iterator[Dimension]:
        return add_dimensions(self.X, self.queries, self.share)

    def picture(self, moment: Moment[Dimension]) -> list[Chart]:
        M = moment.n
        if not self.filled:
            return [self._distances(moment, "Points on one line: distances from one of them stay spread out")]
        if M == 0:
            title = f"Data fill each space evenly. How wide is a box that holds {self.percent} of them?"
            return [self._boxes(0, title, [unknown_row(m) for m in (1, 2, 3)])]
        span = f"{moment.step.side:.0%} of {'the' if M == 1 else 'every'} axis"
        title = f"In {count(M, 'dimension')}, a box with {self.percent} of the data spans {span}"
        if len(SHAPES) >= M:
            waiting = [unknown_row(m) for m in range(M + 1, len(SHAPES) + 1)]
            return [self._boxes(M, title, [*self._sides(M), *waiting])]
        distances = self._distances(moment, "Distances from one place")
        if moment.stopped == "finished":
            title = f"Nothing is near: in {M} dimensions, {self.percent} of the data span {span}"
        sides = replace(side_rows(self._sides(M)), caption="1 is the whole axis")
        return [Panels([sides, distances], title=title)]

    def _sides(self, M: int) -> list[Row]:
        return [side_row(f"M = {m}", edge(self.share, m), "now" if m == M else 0) for m in kept_rows(M)]

    def _boxes(self, M: int, title: str, rows: list[Row]) -> Panels:
        shapes = [
            shape(m, edge(self.share, m) if m <= M else None, self.share, "now" if m == M else 0)
            for m in (1, 2, 3)
        ]
        return Panels([Panels(shapes), side_rows(rows)], (2, 1), down=True, title=title)

    def _distances(self, moment: Moment[Dimension], title: str) -> Rows:
        past = {m: self.landmarks[m] for m in kept_rows(moment.n)[:-1]}
        distances = {**past, moment.n: moment.now.distances} if moment.now else {}
        return distance_rows(title, distances, moment.values("ratio"))

    def opening(self) -> str:
        return (
            f"Each step gives the same {len(self.X):,} points one more feature, so M grows by one. "
            f"A neighbourhood is a box that holds the share r = {self.share:g} of them."
        )

    def narration(self, moment: Moment[Dimension]) -> str:
        M, _, ratio, side = moment.step
        nearest = f"Averaged over {QUERIES} places, the nearest point is {ratio:.0%} as far as the farthest."
        if not self.filled:
            return f"{nearest} The points lie on one line, so the empty volume around it does no harm."
        if M == 1:
            return f"On a line, {self.percent} of the data take up {self.percent} of the axis."
        box = f"The {M} sides must multiply to {self.share:g}, so each side grows to {side:.2f}."
        return box if len(SHAPES) >= M else f"{box} {nearest}"

    def _side(self, step: Dimension) -> Calc:
        return Calc(RULE, "r^(1/M)", step.side, {"r": self.share, "M": step.M}, colours={"result": "now"})

    def working(self, moment: Moment[Dimension]) -> Working:
        return [self._side(moment.step)]

    def question(self, moment: Moment[Dimension]) -> Questions:
        M = moment.n
        if M == 1:
            return []
        known = [side_row(f"M = {m}", edge(self.share, m), 0) for m in kept_rows(M - 1)]
        rows = [*known, unknown_row(M, "now")]
        title = f"The box must still hold {self.percent} of the data, now in {M} dimensions"

        def with_guess(guess: Vector) -> Chart:
            return side_rows([*self._sides(M), side_row("yours", guess[0], "guess")])

        ask = Predict(
            "How long must each side of the box be now?",
            self._side(moment.step),
            before=edge(self.share, M - 1),
            picture=side_rows(rows, title),
            with_guess=with_guess,
        )
        return [ask]

    def joint_picture(self, moment: Moment[Dimension], rival: Rival) -> Chart | None:
        other, (mine, theirs) = rival.lab, rival.names
        if not isinstance(other, CurseOfDimensionality):
            return None
        if other.share != self.share and moment.n:
            sides = [side_rows(self._sides(moment.n), mine), side_rows(other._sides(moment.n), theirs)]
            return Panels(sides, title="The box's side, on each axis")
        distances = [self._distances(moment, mine), other._distances(rival.moment, theirs)]
        return Panels(distances, title="Distances from one point")

    def difference(self, moment: Moment[Dimension], rival: Rival) -> str:
        if moment.now is None:
            return self.opening()
        mine, theirs, names = moment.step, rival.moment.step, rival.names
        if mine.side != theirs.side:
            return f"The side is {mine.side:.2f} with {names[0]}, and {theirs.side:.2f} with {names[1]}."
        return (
            f"The nearest point is {mine.ratio:.0%} as far as the farthest with {names[0]}, "
            f"and {theirs.ratio:.0%} with {names[1]}."
        )

    def track(self, step: Dimension | None) -> Tracked:
        if step is None:
            return {"ratio": np.nan, "side": np.nan}
        return {"ratio": step.ratio, "side": step.side}

    def result(self, end: Moment[Dimension]) -> Result:
        return {"dimensions": end.n, **self.track(end.now)}
