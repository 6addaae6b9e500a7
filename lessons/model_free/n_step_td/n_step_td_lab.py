"""The lab “n-step TD”."""

from typing import Any

from lessons.kit import RUNS, Knob, Lab, Preset, Setup, Versus
from lessons.model_free.error_study import CURVES
from lessons.model_free.n_step_td.long_walk import LONG_WALK
from lessons.model_free.n_step_td.n_step_modes import Family, N, OneLearner
from lessons.model_free.prediction import INITIAL, PREDICTION_PROBLEM, evaluation
from lessons.model_free.prediction_base import PredictionModes
from lessons.model_free.settings import ALPHA, EPISODES, GAMMA

PRESETS = [
    Preset(
        "Four beats one",
        "In ten long walks, n = 4 carries the end's reward inwards much sooner than TD(0) does.",
        {**LONG_WALK, "n": 4, "alpha": 0.4},
        lambda run: run.result["error"] < 0.7 * run.other.result["error"],
        Versus({"n": 1}),
    ),
    Preset(
        "Too far ahead",
        "With n = 100 the targets are nearly whole returns, and their noise undoes the learning.",
        {**LONG_WALK, "n": 100, "alpha": 0.4},
        lambda run: run.result["error"] > 2 * run.other.result["error"],
        Versus({"n": 4}),
    ),
    Preset(
        "Every n and α",
        "Each n has its own best α, and a larger n needs a smaller one. A middle n has the least error.",
        {**LONG_WALK, "curves": "family"},
        lambda run: min(run.result["errors"], key=run.result["errors"].get).startswith(("n = 4,", "n = 8,")),
    ),
]


class NStepTd(PredictionModes):
    title = "n-step TD"
    params = [PREDICTION_PROBLEM, N, ALPHA, GAMMA, EPISODES, INITIAL, RUNS, CURVES]
    knob = Knob(N, "n", (1, 2, 3, 4, 6, 8, 16, 100))
    file = "episodes"
    presets = PRESETS
    rivals = ["td-prediction", "mc-prediction", "td-lambda"]

    def choose_mode(self, setup: Setup) -> Lab[Any]:
        task = evaluation(setup)
        return Family(task, setup) if setup[CURVES] == "family" else OneLearner(task, setup)
