"""The lab on the curse of dimensionality."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.selection.dimensions import Dimension, add_dimensions, edge
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Chart,
    Choice,
    Integer,
    Lab,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
)

SAMPLES = Integer("samples", 300, "How many points there are", 10, 5000)
SHARE = Number("share", 0.1, "The share r of the volume that a neighbourhood must hold", 0.001, 0.9)
SHAPE = Choice("shape", "cube", "Points fill the unit cube, or lie on a line through it", ("cube", "line"))
DIMENSIONS, QUERIES, BINS = 100, 20, 16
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
    formulas = [RULE]
    presets = PRESETS
    limit = DIMENSIONS

    def __init__(self, setup: Setup) -> None:
        self.share, self.filled = setup[SHARE], setup[SHAPE] == "cube"
        drawn = setup.rng().random((QUERIES + setup[SAMPLES], DIMENSIONS if self.filled else 1))
        points = np.broadcast_to(drawn, (len(drawn), DIMENSIONS))
        self.queries, self.X = points[:QUERIES], points[QUERIES:]
        self.subject = setup[SHAPE]

    def steps(self, rng: Generator) -> Iterator[Dimension]:
        return add_dimensions(self.X, self.queries, self.share)

    def picture(self, moment: Moment[Dimension]) -> list[Chart]:
        distances = moment.now.distances if moment.now else np.empty(0)
        counts, _ = np.histogram(distances / distances.max(initial=1e-12), BINS, (0, 1))
        bars = Bars((np.arange(BINS) + 0.5) / BINS, 100 * counts / len(self.X), width=1 / BINS)
        curves = [moment.curve("ratio", "nearest ÷ farthest", 0), moment.curve("side", "side", 1)]
        across, up = Axis("distance ÷ the farthest", 0, 1), Axis("% of points", 0, 50)
        return [
            Plot("Distances from one point", across, up, [bars]),
            Plot("As M grows", Axis.steps(moment.n, DIMENSIONS, "dimensions M"), Axis("ratio", 0, 1), curves),
        ]

    def opening(self) -> str:
        return f"Each step gives the same {len(self.X):,} points one more feature."

    def narration(self, moment: Moment[Dimension]) -> str:
        M, _, ratio, side = moment.step
        text = (
            f"In {count(M, 'dimension')}, the nearest point is typically {ratio:.0%} as far as the farthest."
        )
        if not self.filled:
            return f"{text} The points lie on one line, so the empty volume around it does no harm."
        return f"{text} A box with {100 * self.share:g}% of the volume spans {side:.0%} of each axis."

    def _side(self, step: Dimension) -> Calc:
        return Calc(RULE, "r^(1/M)", step.side, {"r": self.share, "M": step.M})

    def working(self, moment: Moment[Dimension]) -> Working:
        return [self._side(moment.step)]

    def question(self, moment: Moment[Dimension]) -> Questions:
        ask = "How long is the side of a cube with the share @r of the unit cube's volume, in @M dimensions?"
        return [Predict(ask, self._side(moment.step))]

    def track(self, step: Dimension | None) -> Tracked:
        if step is None:
            return {"ratio": np.nan, "side": np.nan}
        return {"ratio": step.ratio, "side": step.side}

    def result(self, end: Moment[Dimension]) -> Result:
        return {"dimensions": end.n, **self.track(end.now)}
