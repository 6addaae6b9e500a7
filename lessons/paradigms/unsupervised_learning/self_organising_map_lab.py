"""The self-organising-map lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix
from algorithms.unsupervised.k_means import squared_distances
from algorithms.unsupervised.self_organising_map import Pull, lattice, neighbourhood, self_organise
from lessons.kit import (
    POINTS,
    Axis,
    Bars,
    Calc,
    Chart,
    Curve,
    Grid,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    count,
    num,
    segments,
    subscript,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.paradigms.unlabelled import DATASET, Plane, flat, unlabelled_table

ROWS = Integer("rows", 1, "Rows of units; one row is a chain", 1, 8)
COLUMNS = Integer("columns", 12, "Units in a row", 2, 24)
ALPHA = Number("alpha", 0.5, "The first step size α; it falls to a tenth of that", 0.01, 1)
SIGMA = Number("sigma", 4, "The first width σ of the neighbourhood, in units; it falls to a tenth", 0, 12)
STEPS = Integer("steps", 400, "How many samples to draw", 1, 20_000, with_file="2000")
RULE = r"w_j \leftarrow w_j + \alpha h_j (x - w_j)"


def start(setup: Setup) -> Run[Pull]:
    data, shape, limit = unlabelled_table(setup), (setup[ROWS], setup[COLUMNS]), setup[STEPS]
    X, places = data.X, lattice(*shape)
    units = len(places)
    W = X.mean(axis=0) + 0.4 * X.std(axis=0) * setup.rng(1).normal(size=(units, X.shape[1]))
    plane, fading = Plane(data, W), np.geomspace(1, 0.1, limit)
    one, other = np.nonzero(np.triu(squared_distances(places, places) == 1))
    cloud = Points(*flat(X[plane.drawn]), "", "muted", "·")

    def steps(rng: np.random.Generator) -> Iterator[Pull]:
        samples = (X[n] for n in rng.integers(len(X), size=limit))
        return self_organise(samples, W, places, setup[ALPHA] * fading, setup[SIGMA] * fading)

    def strength(now: Pull) -> Chart:
        if shape[0] > 1:
            return Grid("The pull h on each unit", now.h.reshape(shape), 0, 1)
        chain = np.arange(1, units + 1)
        bars = [Bars(chain, now.h), Bars(now.winner + 1, now.h[now.winner], colour="warning")]
        return Plot(
            "The pull on each unit", Axis("unit", 0.4, units + 0.6, whole=True), Axis("h", 0, 1), bars
        )

    def show(moment: Moment[Pull]) -> View:
        now, j = moment.now, moment.now.winner
        links = Curve(*segments(*flat(now.W[one]), *flat(now.W[other])))
        marks: list[Mark] = [links, Points(*flat(now.W), "unit", 0)]
        if shape[0] == 1 or moment.n == 0:  # points hide lines, and a net has many
            marks.insert(0, cloud)
        if moment.n == 0:
            text = (
                f"{count(units, 'unit')}, linked to their neighbours, start in a tangle. "
                "Each sample will pull the nearest one, and its neighbours with it."
            )
            return View([plane.plot("The map", *marks), strength(now)], [RULE], text)
        marks += [
            Points(*flat(now.W[[j]]), "winner", "warning", "●"),
            Points(*flat(now.x[None]), "sample", 3, "✚"),
        ]
        old, name = moment.before.W[j], f"w{subscript(j + 1)}"
        values = {"w": old, "alpha": now.alpha, "x": now.x}
        calc = Calc(RULE, "w + alpha*(x - w)", now.W[j], values, name)
        pulled = int((now.h > 0.1).sum()) - 1
        company = f"drags {count(pulled, 'neighbour')} along" if pulled else "moves alone, or nearly"
        text = f"Unit {j + 1} is nearest, so it wins (h = 1) and {company}."
        if setup[SIGMA]:
            text += f" The neighbourhood narrows as time goes on: σ = {num(setup[SIGMA] * fading[moment.n - 1], 2)}."
        ask = "The winner, at @w, has h = 1. The sample is @x and α = @alpha. Where does the winner move to?"
        return View([plane.plot("The map", *marks), strength(now)], [calc], text, Predict(ask, calc, old))

    def result(end: Moment[Pull]) -> dict[str, object]:
        W: Matrix = end.now.W
        return {
            "inertia": squared_distances(X, W).min(axis=1).sum(),
            "mean_link": np.linalg.norm(W[one] - W[other], axis=1).mean(),
            "units": W,
        }

    drawn = "Rows are drawn at random, since a sorted file would drag the map to its last rows."
    return Run(
        first=Pull(X[0], 0, 0, np.zeros(units), W),
        steps=steps,
        limit=limit,
        show=show,
        result=result,
        subject=data.name,
        notes=(*data.notes, drawn) if setup.data else data.notes,
        editable=plane.editable,
    )


LAB = old_lab(
    "self-organising-map",
    "Self-organising map",
    [ROWS, COLUMNS, ALPHA, SIGMA, STEPS, replace(DATASET, default="wave"), POINTS],
    start,
    [self_organise, neighbourhood],
    [
        Preset(
            "A net unfolds",
            "18 crumpled units spread over an even sheet of points.",
            {"dataset": "sheet", "rows": 3, "columns": 6, "sigma": 3, "steps": 800},
            lambda run: run.result["mean_link"] < 1.5 and np.ptp(run.result["units"][:, 0]) > 6,
        ),
        Preset(
            "No neighbours",
            "With σ = 0 only the winner moves, as in k-means. The chain stays tangled, and some units are stranded.",
            {"sigma": 0},
            lambda run: run.result["mean_link"] > 2,
        ),
    ],
    file="table",
)
