"""The lab “TD(λ)”."""

from typing import Any

from lessons.kit import RUNS, Knob, Lab, Preset, Setup, Versus
from lessons.model_free.error_study import CURVES
from lessons.model_free.n_step_td.long_walk import LONG_WALK
from lessons.model_free.n_step_td.td_lambda_modes import UPDATES, Family, OneLearner
from lessons.model_free.prediction import INITIAL, LARGE_STEPS, PREDICTION_PROBLEM, evaluation
from lessons.model_free.prediction_base import PredictionModes
from lessons.model_free.settings import ALPHA, EPISODES, GAMMA, LAMBDA, TRACES

PRESETS = [
    Preset(
        "One reward, shared",
        "After a single walk TD(0) has changed one state. With traces, every state on the way has learnt.",
        {"problem": "long-walk", "episodes": 1, "lambda": 0.9, "alpha": 0.3},
        lambda run: (
            sum(map(bool, run.result["v"].values())) >= 10
            and sum(map(bool, run.other.result["v"].values())) == 1
        ),
        Versus({"lambda": 0}),
    ),
    Preset(
        "Against TD(0)",
        "Over ten long walks, λ = 0.8 ends with far less error than λ = 0 at the same step size.",
        {**LONG_WALK, "alpha": 0.2},
        lambda run: run.result["error"] < 0.6 * run.other.result["error"],
        Versus({"lambda": 0}),
    ),
    Preset(
        "Traces pile up",
        "With λ = 1, revisits push αe far above 1 and the values overshoot. Replacing traces stay in bounds.",
        {"problem": "long-walk", "episodes": 10, "lambda": 1, "alpha": 0.5},
        lambda run: run.end.values("error").max() > 2 > run.other.end.values("error").max(),
        Versus({"traces": "replacing"}),
    ),
    Preset(
        "Every λ and α",
        "A middle λ has the least error. The nearer λ is to 1, the smaller the α at which it overshoots.",
        {**LONG_WALK, "runs": 10, "curves": "family"},
        lambda run: min(run.result["errors"], key=run.result["errors"].get).startswith(
            ("λ = 0.4,", "λ = 0.8,")
        ),
    ),
]


class TdLambda(PredictionModes):
    title = "TD(λ)"
    params = [PREDICTION_PROBLEM, LAMBDA, ALPHA, GAMMA, TRACES, UPDATES, EPISODES, INITIAL, RUNS, CURVES]
    knob = Knob(LAMBDA, "λ", (0, 0.2, 0.5, 0.8, 0.9, 1))
    on_short_walk = {**LARGE_STEPS, "lambda": 0.5}
    file = "episodes"
    presets = PRESETS
    rivals = ["td-prediction", "mc-prediction", "n-step-td"]

    def choose_mode(self, setup: Setup) -> Lab[Any]:
        task = evaluation(setup)
        return Family(task, setup) if setup[CURVES] == "family" else OneLearner(task, setup)
