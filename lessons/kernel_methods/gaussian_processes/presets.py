"""Things to try in the Gaussian-process lab."""

from lessons.kit import Preset

PRESETS = [
    Preset(
        "Short memory",
        "With ℓ = 0.1 a sample says nothing about its neighbours: between them the prior returns.",
        {"length": 0.1},
        lambda run: run.result["variance"][20:70].max() > 0.9 * 0.6**2,
    ),
    Preset(
        "Sure and wrong",
        "With ℓ = 5 the prior cannot bend. The band is narrow and misses the data: v ignores the targets.",
        {"length": 5},
        lambda run: run.result["variance"].max() < 0.02 and run.result["log_evidence"] < -30,
    ),
    Preset(
        "A gap in the data",
        "The band swells where there are no samples, and the mean drifts back towards the prior's.",
        {
            "points": "-2,0.5;2,0.9;-1.6,1;1.6,0.4;-1.8,0.9;1.8,0.6;-1.4,-0.2;1.4,-0.6",
            "length": 0.4,
            "noise": 0.15,
            "amplitude": 0.6,
            "mean": 0,
        },
        lambda run: run.result["variance"][45] > 0.3 and abs(run.result["mean"][45]) < 0.05,
    ),
]
