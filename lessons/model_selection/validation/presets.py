"""Things to try with cross-validation."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Leave one out",
        "392 cars, each held out alone. The 392 refits end exactly on the errors that the shortcut got from one.",
        {"dataset": "cars", "k": 392},
        lambda run: np.allclose(run.result["errors"], run.result["leave_one_out_shortcut"]),
    ),
    Preset(
        "A leak",
        "The target is pure noise. Picking the best of 1,000 features before the split seems to halve the error.",
        {"dataset": "noise", "select": "before"},
        lambda run: run.result["error"] < 0.5 * run.other.result["error"],
        Versus({"select": "inside"}),
    ),
    Preset(
        "Choosing λ",
        "Ridge predicts a wine's alcohol. Training error always prefers the smallest λ; validation does not.",
        {"dataset": "ridge", "k": 10},
        lambda run: run.end.step.training.argmin() == 0 and run.result["lambda"] > 1,
    ),
    Preset(
        "Too flexible",
        "Degree 8 passes closer to the points that it is trained on, and misses the held-out ones by more.",
        {"degree": 8},
        lambda run: (
            run.end.step.training[7] < run.end.step.training[2]
            and run.end.values("CV")[-1] > 10 * run.other.end.values("CV")[-1]
        ),
        Versus({"degree": 3}),
    ),
]
