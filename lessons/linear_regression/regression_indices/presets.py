"""Things to try in the regression-summary lab."""

import numpy as np

from lessons.kit import Preset

PRESETS = [
    Preset(
        "Junk features",
        "Thirty cars, and twenty columns of noise. R² climbs with each; adjusted R² is not fooled for long.",
        {"cars": "horsepower", "junk": 20, "samples": 30},
        lambda run: (
            run.result["r2"] > run.end.values("r2")[1] + 0.15
            and run.result["adjusted_r2"] < run.end.values("adjusted_r2")[1] + 0.05
        ),
    ),
    Preset(
        "Two that overlap",
        "Cylinders and displacement say nearly the same. Together, neither passes its t test, though F does.",
        {"cars": "engine", "samples": 20},
        lambda run: run.result["p"][1:].min() > 0.05 and run.result["F_p"] < 0.001,
        seed=3,
    ),
    Preset(
        "A curve",
        "The square of horsepower earns its place. The cube does not.",
        {"cars": "horsepower", "degree": 3, "samples": 392},
        lambda run: np.diff(run.end.values("r2"))[1] > 0.05 and run.result["p"][3] > 0.05,
    ),
]
