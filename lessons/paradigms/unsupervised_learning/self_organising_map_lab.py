"""The self-organising-map lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.distances import squared_distances
from algorithms.unsupervised.self_organising_map import Pull, lattice, neighbourhood, self_organise, update
from lessons.kit import (
    POINTS,
    Axis,
    Bars,
    Calc,
    Chart,
    Curve,
    Grid,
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
    Setup,
    count,
    num,
    segments,
    subscript,
)
from lessons.paradigms.unlabelled import DATASET, Plane, flat, unlabelled_table

ROWS = Integer("rows", 1, "Rows of units; one row is a chain", 1, 8)
COLUMNS = Integer("columns", 12, "Units in a row", 2, 24)
ALPHA = Number("alpha", 0.5, "The first step size α; it falls to a tenth of that", 0.01, 1)
SIGMA = Number("sigma", 4, "The first width σ of the neighbourhood, in units; it falls to a tenth", 0, 12)
STEPS = Integer("steps", 400, "How many samples to draw", 1, 20_000, with_file="2000")
RULE = r"w_j \leftarrow w_j + \alpha h_j (x - w_j)"
PRESETS = [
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
]


class SelfOrganisingMap(Lab[Pull]):
    title = "Self-organising map"
    params = [ROWS, COLUMNS, ALPHA, SIGMA, STEPS, replace(DATASET, default="wave"), POINTS]
    rules, loops = [update, neighbourhood], [self_organise]
    formulas = [RULE]
    file = "table"
    presets = PRESETS
    spoken = {"winner": lambda j: f"unit {j + 1}"}

    def __init__(self, setup: Setup) -> None:
        data, self.shape = unlabelled_table(setup), (setup[ROWS], setup[COLUMNS])
        self.X, self.places = data.X, lattice(*self.shape)
        noise = setup.rng(1).normal(size=(len(self.places), data.X.shape[1]))
        self.start = data.X.mean(axis=0) + 0.4 * data.X.std(axis=0) * noise
        self.plane = Plane(data, self.start)
        self.links = np.nonzero(np.triu(squared_distances(self.places, self.places) == 1))
        fading = np.geomspace(1, 0.1, setup[STEPS])
        self.alphas, self.widths = setup[ALPHA] * fading, setup[SIGMA] * fading
        self.limit, self.subject, self.editable = setup[STEPS], data.name, self.plane.editable
        drawn = "Rows are drawn at random, since a sorted file would drag the map to its last rows."
        self.notes = (*data.notes, drawn) if setup.data else data.notes

    def steps(self, rng: Generator) -> Iterator[Pull]:
        samples = (self.X[n] for n in rng.integers(len(self.X), size=self.limit))
        return self_organise(samples, self.start, self.places, self.alphas, self.widths)

    def units(self, step: Pull | None) -> Matrix:
        return step.W if step else self.start

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        step, W, (one, other) = moment.now, self.units(moment.now), self.links
        marks: list[Mark] = [Curve(*segments(*flat(W[one]), *flat(W[other]))), Points(*flat(W), "unit", 0)]
        if self.shape[0] == 1 or step is None:  # points hide lines, and a net has many
            marks.insert(0, Points(*flat(self.X[self.plane.drawn]), "", "muted", "·"))
        if step:
            marks += [
                Points(*flat(W[[step.winner]]), "winner", "warning", "●"),
                Points(*flat(step.x[None]), "sample", 3, "✚"),
            ]
        return [self.plane.plot("The map", *marks), self.pulls(step)]

    def pulls(self, step: Pull | None) -> Chart:
        h = step.h if step else np.zeros(len(self.places))
        if self.shape[0] > 1:
            return Grid("The pull h on each unit", h.reshape(self.shape), 0, 1)
        bars = [Bars(np.arange(1, len(h) + 1), h)]
        if step:
            bars.append(Bars(step.winner + 1, h[step.winner], colour="warning"))
        return Plot(
            "The pull on each unit", Axis("unit", 0.4, len(h) + 0.6, whole=True), Axis("h", 0, 1), bars
        )

    def opening(self) -> str:
        return (
            f"{count(len(self.places), 'unit')}, linked to their neighbours, start in a tangle. "
            "Each sample will pull the nearest one, and its neighbours with it."
        )

    def narration(self, moment: Moment[Pull]) -> str:
        pulled, sigma = int((moment.step.h > 0.1).sum()) - 1, self.widths[moment.n - 1]
        company = f"drags {count(pulled, 'neighbour')} along" if pulled else "moves alone, or nearly"
        narrowing = f" The neighbourhood narrows as time goes on: σ = {num(sigma, 2)}." if sigma else ""
        return f"Unit {moment.step.winner + 1} is nearest, so it wins (h = 1) and {company}.{narrowing}"

    def working(self, moment: Moment[Pull]) -> list[Calc]:
        step, j = moment.step, moment.step.winner
        values = {"w": self.units(moment.before)[j], "alpha": step.alpha, "x": step.x}
        return [Calc(RULE, "w + alpha*(x - w)", step.W[j], values, f"w{subscript(j + 1)}")]

    def question(self, moment: Moment[Pull]) -> Questions:
        prompt = (
            "The winner, at @w, has h = 1. The sample is @x and α = @alpha. Where does the winner move to?"
        )
        return [Predict(prompt, self.working(moment)[0], self.units(moment.before)[moment.step.winner])]

    def result(self, end: Moment[Pull]) -> Result:
        W, (one, other) = self.units(end.now), self.links
        return {
            "inertia": squared_distances(self.X, W).min(axis=1).sum(),
            "mean_link": np.linalg.norm(W[one] - W[other], axis=1).mean(),
            "units": W,
        }
