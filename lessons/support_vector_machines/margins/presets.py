"""Things to try with the two margins."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Free confidence",
        "One run multiplies w and b by 10. Its functional margin is ten times the other's, on the same lines.",
        {"factor": 10},
        lambda run: (
            np.allclose(run.end.values("geometric"), run.other.end.values("geometric"))
            and np.allclose(run.end.values("functional")[1:-1], 10 * run.other.end.values("functional")[1:-1])
        ),
        Versus({"factor": 1}),
    ),
    Preset(
        "Three points",
        "The lesson's example. The line x₁ = 2 has margin 1; the widest line reaches √2.",
        {"points": "1,1,0;3,3,1;4,4,1", "w0": "-2,1,0"},
        lambda run: np.allclose(run.end.values("geometric")[[0, -1]], [1, np.sqrt(2)]),
    ),
    Preset(
        "No gap",
        "The classes overlap, so every line has a point on the wrong side, and a negative margin.",
        {"dataset": "overlap"},
        lambda run: run.end.values("geometric").max() < 0,
    ),
]
