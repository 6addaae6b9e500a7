"""The data that the PCA lab can open on, and things to try with them."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.clouds import rings
from lessons.data.bundled import bundled
from lessons.data.table import Table, chosen_table
from lessons.kit import POINTS, Choice, Preset, Setup, read_points

DATASET = Choice(
    "dataset",
    "small",
    "The data",
    ("small", "cloud", "stripes", "rings", "iris", "wine", "digits"),
    role="problem",
)
SMALL = [(1, 2.2), (2.6, 1.2), (3.4, 4.2), (5.6, 2.4), (6.4, 5.8), (8.8, 4), (9.4, 6.8), (11, 6)]


def chosen_problem(setup: Setup) -> Table:
    if setup[POINTS]:
        return Table("your points", read_points(setup[POINTS], 2), np.empty(0), ("x₁", "x₂"), "")
    if setup.data:
        return chosen_table(setup, "unsupervised", encoding="one-hot")
    name, rng = setup[DATASET], setup.rng()
    X: Matrix
    t: Vector = np.arange(30) % 2.0
    if name == "small":
        X, t = np.array(SMALL), np.empty(0)
    elif name == "cloud":
        X, t = rng.normal(0, [2, 0.7], (24, 2)) @ [[0.9, 0.44], [-0.44, 0.9]] + [6, 4], np.empty(0)
    elif name == "stripes":
        X = np.column_stack([rng.uniform(-4, 4, 30), 2 * t - 1 + rng.normal(0, 0.1, 30)])
    elif name == "rings":
        X, t = rings(40, rng)
    else:
        return bundled(name, "classification")
    return Table(name, X.round(2), t, ("x₁", "x₂"), "", ("class 0", "class 1") if len(t) else ())


PRESETS = [
    Preset(
        "Digits",
        "Watch a digit come back. 21 scores in place of 64 pixels keep 90% of the variance.",
        {"dataset": "digits"},
        lambda run: run.end.values("kept")[20] < 0.9 < run.end.values("kept")[21],
    ),
    Preset(
        "Mixed units",
        "Proline has the largest numbers, so it takes over 99% of the variance. Then set scaling to standard.",
        {"dataset": "wine"},
        lambda run: run.result["share"][0] > 0.99 and run.result["components"][0, -1] > 0.99,
    ),
    Preset(
        "Blind to classes",
        "The first component runs along the stripes. Projecting on it mixes the two classes.",
        {"dataset": "stripes"},
        lambda run: abs(run.result["components"][0, 0]) > 0.95,
    ),
]
