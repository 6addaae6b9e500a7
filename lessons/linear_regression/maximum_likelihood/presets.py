"""Things to try in the likelihood lab."""

import numpy as np

from lessons.kit import Preset
from lessons.linear_regression.design import TRUE_LINE

PRESETS = [
    Preset(
        "Four samples",
        "The line bends towards its own noise, so RSS/N is only half of the unbiased estimate of σ².",
        {"dataset": "line", "samples": 4},
        lambda run: np.isclose(2 * run.result["sigma2_ml"], run.result["sigma2_unbiased"]),
    ),
    Preset(
        "Less noise",
        "With σ = 0.5 the bells are narrow, and so is the peak of the likelihood. The likeliest line is the same.",
        {"sigma": 0.5},
        lambda run: np.allclose(run.result["w"], [0.5, 2.5]),
    ),
    Preset(
        "Outliers",
        "Gaussian noise all but rules out huge errors, so three of them drag the line far from the truth.",
        {"dataset": "line", "outliers": 3},
        lambda run: run.result["w"][1] - TRUE_LINE[1] > 0.6,
    ),
]
