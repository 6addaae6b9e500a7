"""Things to try with kernel ridge regression."""

import numpy as np

from lessons.kit import Preset

PRESETS = [
    Preset(
        "Same curve twice",
        "Degree 5 has six weights; the dual has ten coefficients. The primal's rings sit on the dual's curve.",
        {"dataset": "sine", "kernel": "polynomial", "degree": 5},
        lambda run: run.result["primal_dual_gap"] < 1e-8,
    ),
    Preset(
        "Endless features",
        "A Gaussian kernel has infinitely many features, yet ten bumps are enough to fit ten samples.",
        {"dataset": "sine", "sigma": 0.3},
        lambda run: run.result["mse"] < 0.03 and "primal_dual_gap" not in run.result,
    ),
    Preset(
        "Too narrow",
        "With σ = 0.07 no bump reaches a neighbour: each sample gets a spike, and between them the fit is 0.",
        {"dataset": "sine", "sigma": 0.07, "lambda": 0.001},
        lambda run: np.allclose(run.end.step.K, np.eye(10), atol=1e-6),
    ),
]
