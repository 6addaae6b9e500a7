"""Things to try in the policy-evaluation lab."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "In place is quicker",
        "Reading the newest values reaches the same −14, −20 and −22 in about two thirds of the sweeps.",
        {"world": "corners", "gamma": 1},
        lambda run: 0.6 < run.other.end.n / run.end.n < 0.7 and np.isclose(run.other.result["v"]["0,3"], -22),
        Versus({"sweep": "in-place"}),
    ),
    Preset(
        "Value is not reward",
        "Cell A pays 10 but is worth less, since it leads to the edge. Cell B pays 5 and is worth more.",
        {"world": "jumps"},
        lambda run: run.result["v"]["0,1"] < 10 and run.result["v"]["0,3"] > 5,
    ),
    Preset(
        "It never ends",
        "Always going up, most cells push at the top edge for ever. With γ = 1 they have no value.",
        {"world": "corners", "policy": "up", "gamma": 1},
        lambda run: run.end.stopped == "diverged",
    ),
]
