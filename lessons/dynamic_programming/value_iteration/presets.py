"""Things to try in the value-iteration lab."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "A deadline",
        "With 2 days left a broken machine is not worth fixing. With 20 days left it is.",
        {"world": "three-states", "gamma": 1, "horizon": 2},
        lambda run: (
            (run.result["policy"]["broken"], run.other.result["policy"]["broken"]) == (["run"], ["fix"])
        ),
        Versus({"horizon": 20}),
    ),
    Preset(
        "The gambler",
        "The coin wins 40% of the time, so few large bets are best: with 50, stake it all.",
        {"world": "gambler"},
        lambda run: run.result["policy"]["50"] == ["stake 50"] and np.isclose(run.result["v"]["50"], 0.4),
    ),
    Preset(
        "Slow when γ nears 1",
        "The policy is right within a few sweeps, but at γ = 0.99 the values crawl on for over a thousand.",
        {"world": "three-states", "gamma": 0.99, "epsilon": 0.001},
        lambda run: run.end.n > 1000 > 10 * run.other.end.n,
        Versus({"gamma": 0.9}),
    ),
    Preset(
        "A slippery maze",
        "Moves may slip, so the values settle only in the limit.",
        {"world": "maze", "slip": 0.2},
        lambda run: run.end.n > 30,
    ),
]
