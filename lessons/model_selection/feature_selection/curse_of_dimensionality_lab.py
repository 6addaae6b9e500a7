"""The lab on the curse of dimensionality."""

import numpy as np

from algorithms.selection.dimensions import Dimension, add_dimensions, edge
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Choice,
    Integer,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Setup,
    Versus,
    count,
)
from lessons.kit.legacy import Run, View, old_lab

SAMPLES = Integer("samples", 300, "How many points there are", 10, 5000)
SHARE = Number("share", 0.1, "The share r of the volume that a neighbourhood must hold", 0.001, 0.9)
SHAPE = Choice("shape", "cube", "Points fill the unit cube, or lie on a line through it", ("cube", "line"))
DIMENSIONS, QUERIES, BINS = 100, 20, 16
RULE = r"\text{side} = r^{1/M}"


def start(setup: Setup) -> Run[Dimension]:
    share, filled = setup[SHARE], setup[SHAPE] == "cube"
    points = setup.rng().random((QUERIES + setup[SAMPLES], DIMENSIONS if filled else 1)) * np.ones(DIMENSIONS)

    def show(moment: Moment[Dimension]) -> View:
        now, M = moment.now, moment.n
        counts, _ = np.histogram(now.distances / now.distances.max(initial=1e-12), BINS, (0, 1))
        bars = Bars((np.arange(BINS) + 0.5) / BINS, 100 * counts / setup[SAMPLES], width=1 / BINS)
        curves = [moment.curve("ratio", "nearest ÷ farthest", 0), moment.curve("side", "side", 1)]
        charts = [
            Plot(
                "Distances from one point",
                Axis("distance ÷ the farthest", 0, 1),
                Axis("% of points", 0, 50),
                [bars],
            ),
            Plot("As M grows", Axis.steps(M, DIMENSIONS, "dimensions M"), Axis("ratio", 0, 1), curves),
        ]
        if M == 0:
            return View(
                charts, [RULE], f"Each step gives the same {setup[SAMPLES]:,} points one more feature."
            )
        calc = Calc(RULE, "r^(1/M)", edge(share, M), {"r": share, "M": M})
        text = f"In {count(M, 'dimension')}, the nearest point is typically {now.ratio:.0%} as far as the farthest. "
        if filled:
            text += f"A box with {100 * share:g}% of the volume spans {edge(share, M):.0%} of each axis."
        else:
            text += "The points lie on one line, so the empty volume around it does no harm."
        ask = "How long is the side of a cube with the share @r of the unit cube's volume, in @M dimensions?"
        return View(charts, [calc], text, Predict(ask, calc))

    def measures(step: Dimension) -> dict[str, float]:
        return (
            {"ratio": step.ratio, "side": edge(share, step.M)}
            if step.M
            else {"ratio": np.nan, "side": np.nan}
        )

    return Run(
        first=Dimension(0, np.empty(0), 0),
        steps=lambda rng: add_dimensions(points[QUERIES:], points[:QUERIES]),
        limit=DIMENSIONS,
        show=show,
        result=lambda end: {"dimensions": end.n, **measures(end.now)},
        track=measures,
        subject=setup[SHAPE],
    )


LAB = old_lab(
    "curse-of-dimensionality",
    "The curse of dimensionality",
    [SAMPLES, SHARE, SHAPE],
    start,
    [add_dimensions, edge],
    [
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
    ],
)
