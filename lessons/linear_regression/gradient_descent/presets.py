"""Things to try with gradient descent."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Too bold",
        "With α = 1.6 every step jumps across the valley and lands higher than it started.",
        {"alpha": 1.6},
        lambda run: run.end.stopped == "diverged" and (np.diff(run.end.values("loss")) > 0).all(),
    ),
    Preset(
        "One sample",
        "Each step uses one point. A constant rate keeps jittering about the minimum; a decaying one settles.",
        {"batch": "one", "alpha": 0.4},
        lambda run: run.end.values("loss")[-100:].std() > 5 * run.other.end.values("loss")[-100:].std(),
        Versus({"rate": "decaying"}),
    ),
    Preset(
        "Cars, not scaled",
        "With the raw feature the bowl is a narrow valley: w zigzags, and has not arrived by step 200.",
        {"dataset": "auto-mpg", "scaling": "none", "alpha": 0.18},
        lambda run: run.end.stopped == "limit" and run.result["loss"] > 9.6,
    ),
    Preset(
        "Cars, standardised",
        "With the feature standardised the bowl is round, so every step points at the minimum.",
        {"dataset": "auto-mpg"},
        lambda run: run.end.stopped == "finished" and run.end.n < 100,
    ),
]
