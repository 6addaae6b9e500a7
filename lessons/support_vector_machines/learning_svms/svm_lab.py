"""The hard-margin lab."""

from dataclasses import replace

from lessons.kit import LABELLED_POINTS, Preset
from lessons.support_vector_machines.training import SvmTraining
from lessons.views.boundary import DATASET, SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SCALING, SIGMA

PRESETS = [
    Preset(
        "Rings",
        "No line separates the rings, but a kernel of degree 2 does, with a handful of support vectors.",
        {"dataset": "rings", "kernel": "polynomial"},
        lambda run: run.result["error"] == 0 and run.result["support_vectors"] <= 6,
    ),
    Preset(
        "Moons",
        "A Gaussian kernel bends the street around both moons. Only the points on its edges matter.",
        {"dataset": "moons", "kernel": "gaussian"},
        lambda run: run.result["error"] == 0 and run.result["support_vectors"] < 20,
    ),
    Preset(
        "No gap",
        "The classes overlap. Some point always breaks the margin, so the α climb without limit.",
        {"dataset": "overlap"},
        lambda run: run.end.stopped == "diverged",
    ),
]


class HardMargin(SvmTraining):
    title = "Hard-margin SVM"
    params = [
        replace(DATASET, default="four-a-side"),
        SAMPLES,
        KERNEL,
        DEGREE,
        SIGMA,
        SCALING,
        LABELLED_POINTS,
    ]
    presets = PRESETS
    rivals = ["soft-margin", "perceptron", "logistic-regression"]
