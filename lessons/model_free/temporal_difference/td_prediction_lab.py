"""The TD(0) lab: online, in a batch, or with a family of step sizes."""

from dataclasses import replace
from typing import Any

from lessons.kit import RUNS, Choice, Knob, Lab, Preset, Setup, Versus
from lessons.model_free.error_study import CURVES
from lessons.model_free.prediction import INITIAL, PREDICTION_PROBLEM, evaluation
from lessons.model_free.prediction_base import PredictionModes
from lessons.model_free.settings import ALPHA, EPISODES, GAMMA
from lessons.model_free.temporal_difference.batch import Batch
from lessons.model_free.temporal_difference.family import Family
from lessons.model_free.temporal_difference.online import Online

MODE = Choice(
    "mode",
    "online",
    "Learn from each transition once, or sweep them all until V settles",
    ("online", "batch"),
)

PRESETS = [
    Preset(
        "Against Monte Carlo",
        "On the same walks, each with a step size that suits it, TD's error falls faster than Monte Carlo's.",
        {"problem": "walk", "alpha": 0.05, "initial": 0.5, "runs": 30},
        lambda run: run.result["error"] < 0.7 * run.other.result["error"],
        Versus({"alpha": 0.03, "visits": "every"}, "mc-prediction"),
    ),
    Preset(
        "Every step size",
        "A larger α learns sooner, and then levels off higher. All three TD curves end below Monte Carlo's.",
        {"problem": "walk", "curves": "family", "initial": 0.5, "runs": 100},
        lambda run: (
            (errors := run.result["errors"])["TD 0.05"] < errors["TD 0.1"] < errors["TD 0.15"]
            and errors["TD 0.15"] < min(errors[f"MC {alpha}"] for alpha in (0.01, 0.02, 0.04))
        ),
    ),
    Preset(
        "Same data, two views",
        "A was seen once, and returned 0. Monte Carlo says 0; batch TD says 0.75, because A led to B.",
        {"problem": "two-states", "mode": "batch", "alpha": 0.5},
        lambda run: abs(run.result["v"]["A"] - 0.75) < 1e-6 and run.other.result["v"]["A"] == 0,
        Versus({"alpha": "1/N"}, "mc-prediction"),
    ),
    Preset(
        "A bad first guess",
        "Start every value at 5. TD's targets inherit the mistake; Monte Carlo's returns do not.",
        {"problem": "walk", "initial": 5, "runs": 10, "episodes": 50},
        lambda run: run.result["error"] > 3 * run.other.result["error"],
        Versus({}, "mc-prediction"),
    ),
]


class TdPrediction(PredictionModes):
    title = "TD(0) prediction"
    params = [
        PREDICTION_PROBLEM,
        ALPHA,
        GAMMA,
        MODE,
        EPISODES,
        INITIAL,
        replace(RUNS, when={"mode": "online"}),
        CURVES,
    ]
    knob = Knob(ALPHA, "α", (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1))
    file = "episodes"
    presets = PRESETS
    rivals = ["mc-prediction", "n-step-td", "td-lambda"]

    def choose_mode(self, setup: Setup) -> Lab[Any]:
        task = evaluation(setup)
        if setup[CURVES] == "family":
            return Family(task, setup)
        return Online(task, setup) if setup[MODE] == "online" else Batch(task, setup)
