"""Things to try in the policy-iteration lab."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Thin ice",
        "On ice the agent in the cell below the pit turns its back on it and pushes into the edge.",
        {"world": "slippery", "gamma": 0.99, "slip": 0.5},
        lambda run: run.result["policy"]["2,3"] == ["down"] != run.other.result["policy"]["2,3"],
        Versus({"slip": 0}),
    ),
    Preset(
        "One round is enough",
        "The random policy's values are poor, yet acting greedily on them is already optimal here.",
        {"world": "corners", "gamma": 1},
        lambda run: run.end.values("beaten")[1] == 0 and np.isclose(run.result["v"]["0,3"], -3),
    ),
    Preset(
        "No way out",
        "This world never ends, so with γ = 1 its rewards add up for ever and there are no values.",
        {"world": "jumps", "gamma": 1},
        lambda run: run.end.stopped == "diverged",
    ),
    Preset(
        "Car rental",
        "441 states and 11 actions. From never moving a car, four improvements reach the best policy.",
        {"world": "car-rental", "policy": "move 0"},
        lambda run: run.result["improvements"] == 4,
    ),
]
