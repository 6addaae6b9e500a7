"""Things to try in the linear-program lab."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Where time is spent",
        "The occupancies λ add up to 1/(1 − γ) = 10, and most of that is spent running a good machine.",
        {"world": "three-states"},
        lambda run: (
            run.result["occupancy"]["good"]["run"] > 7
            and np.isclose(run.result["primal"], run.result["dual"])
        ),
    ),
    Preset(
        "One pivot at a time",
        "Single pivots fix one cell each, which scales badly. Block pivots are policy iteration.",
        {"world": "cliff"},
        lambda run: run.end.n > 2 * run.other.end.n,
        Versus({"pivots": "block"}),
    ),
]
