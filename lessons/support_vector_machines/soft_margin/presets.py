"""Things to try with the soft margin."""

from lessons.kit import Preset

PRESETS = [
    Preset(
        "Almost a hard margin",
        "As C climbs to 10, one stray point squeezes the street into a sliver, and no slack is left.",
        {"C": 10},
        lambda run: run.result["slack"] < 0.01 and run.result["margin"] < run.end.values("width")[0] / 10,
    ),
    Preset(
        "Chasing noise",
        "A narrow Gaussian kernel with C = 1000 makes no training error, by bending around the stray points.",
        {"dataset": "overlap", "C": 1000, "kernel": "gaussian", "sigma": 0.5},
        lambda run: run.result["error"] == 0,
    ),
    Preset(
        "Real flowers",
        "Two species of iris overlap. The soft margin gives up a few flowers and keeps a straight line.",
        {"dataset": "two-irises"},
        lambda run: 0 < run.result["error"] < 0.1,
    ),
]
