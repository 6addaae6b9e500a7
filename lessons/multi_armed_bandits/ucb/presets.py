"""Things to try with UCB1."""

import numpy as np

from algorithms.bandits.regret import lai_robbins, ucb1_bound
from lessons.kit import Preset, Versus
from lessons.multi_armed_bandits.arms import FOUR_MEANS

PRESETS = [
    Preset(
        "Between the bounds",
        "Over 100 runs the mean regret bends like ln t, above Lai–Robbins and well below UCB1's bound.",
        {"means": "0.9,0.6", "runs": 100, "pulls": 5000, "bounds": "shown"},
        lambda run: (
            lai_robbins(np.array([0.9, 0.6]), 5000)
            < run.result["regret"]
            < ucb1_bound(np.array([0.9, 0.6]), 5000) / 2
        ),
    ),
    Preset(
        "No bonus",
        "With c = 0 some runs settle on a poor arm for ever, so the mean regret grows in a straight line.",
        {"means": FOUR_MEANS, "runs": 100, "pulls": 5000},
        lambda run: run.other.result["regret"] > 2 * run.result["regret"],
        Versus({"c": 0}),
    ),
    Preset(
        "A close call",
        "A gap of 0.02 is too fine for 1,000 pulls: the worse arm still gets over a third of them.",
        {"means": "0.5,0.52", "pulls": 1000},
        lambda run: run.result["pulls"]["1"] > 1000 / 3,
    ),
    Preset(
        "Against Thompson",
        "Both curves bend like ln t, but Thompson sampling gives up on poor arms sooner, "
        "and loses under half as much.",
        {"means": FOUR_MEANS, "runs": 100, "pulls": 2000},
        lambda run: run.other.result["regret"] < run.result["regret"] / 2,
        Versus(lab="thompson-sampling"),
    ),
]
