"""Things to try in the Bayesian regression lab."""

import numpy as np

from lessons.kit import Preset
from lessons.linear_regression.design import TRUE_LINE

PRESETS = [
    Preset(
        "A wave",
        "With Gaussian bumps, the band pinches at each sample and stays wide where there is none.",
        {"basis": "gaussian", "truth": "wave"},
        lambda run: run.result["rmse"] < 0.25 and (np.diff(run.end.values("doubt")) < 0).all(),
    ),
    Preset(
        "A stubborn prior",
        "τ = 0.03 insists that the weights are tiny. Twenty samples do not get them half way to the truth.",
        {"tau": 0.03, "truth": "line"},
        lambda run: (run.result["w"] / TRUE_LINE < 0.5).all(),
    ),
    Preset(
        "The wrong model",
        "A line cannot follow a wave, yet its band still narrows: the posterior never doubts the model.",
        {"truth": "wave", "samples": 60},
        lambda run: run.result["rmse"] > 0.4 and run.end.values("doubt")[-1] < 0.004,
    ),
]
