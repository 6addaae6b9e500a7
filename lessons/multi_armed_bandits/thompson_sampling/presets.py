"""Things to try with Thompson sampling."""

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "A clear winner",
        "The best arm's hill becomes a spike. The others stay wide: it is enough to know that they are worse.",
        {"means": "0.2,0.4,0.8", "pulls": 300},
        lambda run: run.result["pulls"]["3"] > 260,
    ),
    Preset(
        "Against UCB1",
        "Over 100 runs both regrets bend like ln t, and Thompson's is under half of UCB1's.",
        {"means": "0.3,0.5,0.7,0.45", "runs": 100, "pulls": 2000},
        lambda run: run.result["regret"] < run.other.result["regret"] / 2,
        Versus(lab="ucb1"),
    ),
    Preset(
        "A gloomy prior",
        "Beta(1, 50) is sure that every arm is poor. "
        "The first arm to pay looks wonderful, and the best arm is hardly tried.",
        {"means": "0.8,0.3,0.5", "prior": "1,50", "pulls": 200},
        lambda run: run.result["pulls"]["1"] <= 1,
    ),
]
