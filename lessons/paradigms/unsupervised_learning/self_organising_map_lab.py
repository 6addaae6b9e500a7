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
    Calc,
    Chart,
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
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rings,
    Setup,
    Stems,
    Working,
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
NOTICEABLE = 0.1  # the least pull h that is drawn
ON_THE_ARCH = {"columns": 6, "sigma": 1.2, "steps": 80}
MOST_NUMBERED = 12  # units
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
        {"dataset": "wave", "sigma": 0},
        lambda run: run.result["mean_link"] > 2,
    ),
    Preset(
        "A chain untangles",
        "The same tangle, with neighbours that move together. The chain ends in order along the wave.",
        {"dataset": "wave"},
        lambda run: run.result["mean_link"] < 1.5,
    ),
]


class SelfOrganisingMap(Lab[Pull]):
    title = "Self-organising map"
    params = [ROWS, COLUMNS, ALPHA, SIGMA, STEPS, replace(DATASET, default="arch"), POINTS]
    rules, loops = [update, neighbourhood], [self_organise]
    formulas = [RULE + r", \quad h_j = \exp(-d_j^2 / (2\sigma^2))"]
    knob = Knob(SIGMA, "σ", (0, 0.5, 0.8, 1.2, 2, 3, 4, 6))
    colours = {"sample": "target", "winner": "now"}
    file = "table"
    presets = PRESETS
    spoken = {"winner": lambda j: f"unit {j + 1}"}

    def __init__(self, setup: Setup) -> None:
        data = unlabelled_table(setup)
        self.straight = data.name == "arch" and setup[ROWS] == 1
        self.adjusted = ON_THE_ARCH if self.straight else {}
        setup = setup.with_defaults(self.adjusted)
        self.shape = (setup[ROWS], setup[COLUMNS])
        self.X, self.places = data.X, lattice(*self.shape)
        noise = setup.rng(1).normal(size=(len(self.places), data.X.shape[1]))
        self.start = data.X.mean(axis=0) + 0.4 * data.X.std(axis=0) * noise
        if self.straight:
            self.start = np.linspace([-5, 1], [5, 1], len(self.places))
        self.plane, self.numbered = Plane(data, self.start), len(self.places) <= MOST_NUMBERED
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
        return [self.scene(moment), *self.pulls(moment)]

    def net(self, W: Matrix) -> list[Mark]:
        """The data, and over them the linked units."""
        one, other = self.links
        names = [str(j + 1) for j in range(len(W))] if self.numbered else []
        return [
            Points(*flat(self.X[self.plane.drawn]), "", "muted", "○" if self.plane.few else "·"),
            Curve(*segments(*flat(W[one]), *flat(W[other]))),
            Points(*flat(W), "", 0, "■", names=names),
        ]

    def sample(self, step: Pull, name: str = "sample") -> Points:
        return Points(*flat(step.x[None]), "", "target", "●", names=[name])

    def scene(self, moment: Moment[Pull], *extra: Mark) -> Plot:
        step, plane = moment.now, self.plane
        if step is None:
            return plane.plot(f"{len(self.start)} linked units ■ among the data", *self.net(self.start))
        if moment.stopped:
            return plane.plot(self.outcome(step.W, moment.n), *self.net(step.W), *extra)
        old, new, j = self.units(moment.before), step.W, step.winner
        pulled = step.h > NOTICEABLE
        marks: list[Mark] = [
            Stems(*flat(new[[j]]), *flat(step.x[None]), colour="target", dotted=True),
            *self.net(step.W),
            Stems(*flat(old[pulled]), *flat(new[pulled]), colour="now"),
            Points(*flat(old[pulled & self.numbered]), "", "ghost", "□"),
            Rings(*flat(new[[j]]), "winner"),
            self.sample(step),
        ]
        company = " and its neighbours" if pulled.sum() > 1 else ""
        return plane.plot(f"The sample pulls unit {j + 1}{company}", *marks, *extra)

    def outcome(self, W: Matrix, samples: int) -> str:
        if self.straight and (np.diff(np.arctan2(*W.T)) > 0).all() and np.linalg.norm(W, axis=1).min() > 6.5:
            return "The chain now follows the data, still in order"
        return f"The linked units after {count(samples, 'sample')}"

    def pulls(self, moment: Moment[Pull]) -> list[Chart]:
        n, step = max(moment.n - 1, 0), moment.now
        rates = Notes("shrinks with time", [f"width σ = {num(self.widths[n], 2)}"])
        if step is None or moment.stopped:
            return [rates]
        strongest = np.sort(np.argsort(-step.h, kind="stable")[:7])
        lines = [
            [
                (
                    f"{j + 1:>2} {'█' * round(8 * step.h[j]):<8} {step.h[j]:.2f}",
                    "now" if j == step.winner else 0,
                )
            ]
            for j in strongest
        ]
        key = [] if not self.numbered else [Notes("", [[("□ unit before", "ghost")], [("■ unit after", 0)]])]
        return [Notes("unit  last pull h", lines), rates, *key]

    def opening(self) -> str:
        shape = "line" if self.straight else "tangle"
        return (
            f"{count(len(self.places), 'unit')}, linked to their neighbours, start in a {shape}. "
            "Each sample pulls the nearest unit. A unit d links away from that one is pulled less."
        )

    def narration(self, moment: Moment[Pull]) -> str:
        if moment.stopped and self.widths[0]:
            return (
                "Linked units were pulled together, so they tend to stand for similar points. "
                "As α and σ shrank, the pulls grew weaker."
            )
        winner = f"Unit {moment.step.winner + 1} is nearest to the sample, so it is the winner (h = 1)."
        if (moment.step.h > NOTICEABLE).sum() == 1:
            return f"{winner} With so small a σ, the others hardly move."
        return f"{winner} The more links lie between it and another unit, the weaker the pull h on that unit."

    def winner_moves(self, moment: Moment[Pull]) -> Calc:
        step, j = moment.step, moment.step.winner
        values = {"w": self.units(moment.before)[j], "alpha": step.alpha, "h": 1, "x": step.x}
        colours = {"w": "ghost", "x": "target", "result": "now"}
        return Calc(RULE, "w + alpha*h*(x - w)", step.W[j], values, f"w{subscript(j + 1)}", colours)

    def working(self, moment: Moment[Pull]) -> Working:
        return [self.winner_moves(moment)]

    def question(self, moment: Moment[Pull]) -> Questions:
        step, old, plane = moment.step, self.units(moment.before), self.plane
        asking = plane.plot("A new sample is drawn", *self.net(old), self.sample(step))
        where = Predict(
            "The winner, at @w, has h = 1. The sample is @x and α = @alpha. Where does the winner move to?",
            self.winner_moves(moment),
            old[step.winner],
            picture=asking,
            with_guess=lambda guess: self.scene(moment, plane.guess(guess)),
        )
        if not (self.numbered and plane.whole):
            return [where]
        distances = np.linalg.norm(old - step.x, axis=1)
        # The eye cannot tell apart distances that differ by less than a character.
        nearest = np.flatnonzero(distances <= distances.min() + (plane.x.high - plane.x.low) / 50).tolist()
        options, spots = [f"unit {j + 1}" for j in range(len(old))], plane.spots(old).tolist()
        why = "The unit nearest to the sample wins."
        which = Pick("Which unit wins this sample?", options, nearest, spots, why=why, picture=asking)
        return [which, where] if len(nearest) < len(old) else [where]

    def result(self, end: Moment[Pull]) -> Result:
        W, (one, other) = self.units(end.now), self.links
        return {
            "inertia": squared_distances(self.X, W).min(axis=1).sum(),
            "mean_link": np.linalg.norm(W[one] - W[other], axis=1).mean(),
            "units": W,
        }
