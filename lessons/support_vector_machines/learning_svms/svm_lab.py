"""The hard-margin lab."""

from math import inf

from algorithms.kernels.smo import intercept, settle, smo
from lessons.kit import LABELLED_POINTS, Preset
from lessons.kit.legacy import old_lab
from lessons.support_vector_machines.problem import SCALING
from lessons.support_vector_machines.training import training_run
from lessons.views.boundary import DATASET, SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SIGMA

LAB = old_lab(
    "svm",
    "Hard-margin SVM",
    [DATASET, SAMPLES, KERNEL, DEGREE, SIGMA, SCALING, LABELLED_POINTS],
    lambda setup: training_run(setup, inf),
    [smo, intercept, settle],
    [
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
            "The classes overlap. The dual climbs without limit, and the run stops with no solution.",
            {"dataset": "overlap"},
            lambda run: run.end.stopped == "diverged",
        ),
    ],
    file="table",
    rivals=["soft-margin", "perceptron", "logistic-regression"],
)
