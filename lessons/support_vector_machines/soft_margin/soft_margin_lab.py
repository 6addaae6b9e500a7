"""The soft-margin lab."""

from dataclasses import replace

from lessons.kit import (
    LABELLED_POINTS,
    Preset,
    Setup,
    Versus,
)
from lessons.support_vector_machines.problem import COST
from lessons.support_vector_machines.training import SvmTraining
from lessons.views.boundary import DATASET, SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SCALING, SIGMA

PRESETS = [
    Preset(
        "Cheap or dear slack",
        "At C = 0.03 the street is wide and most points are support vectors. At C = 100 it is narrow.",
        {"C": 0.03},
        lambda run: (
            run.result["margin"] > 2 * run.other.result["margin"]
            and run.result["support_vectors"] > 20 > run.other.result["support_vectors"]
        ),
        Versus({"C": 100}),
    ),
    Preset(
        "Chasing noise",
        "A narrow Gaussian kernel with C = 1000 makes no training error, by bending around the stray points.",
        {"C": 1000, "kernel": "gaussian", "sigma": 0.5},
        lambda run: run.result["error"] == 0,
    ),
    Preset(
        "Real flowers",
        "Two species of iris overlap. The soft margin gives up a few flowers and keeps a straight line.",
        {"dataset": "two-irises"},
        lambda run: 0 < run.result["error"] < 0.1,
    ),
]


class SoftMargin(SvmTraining):
    title = "Soft-margin SVM"
    params = [
        COST,
        replace(DATASET, default="overlap"),
        SAMPLES,
        KERNEL,
        DEGREE,
        SIGMA,
        SCALING,
        LABELLED_POINTS,
    ]
    presets = PRESETS
    rivals = ["svm", "perceptron", "logistic-regression"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, setup[COST])
