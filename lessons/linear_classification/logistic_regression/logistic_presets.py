"""Things to try with logistic regression."""

import numpy as np

from algorithms.classification.discriminants import degrees_between
from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Separable",
        "With no penalty the weights grow for ever, and the shading turns into a step. With λ = 5 they settle.",
        {"dataset": "separable", "steps": 500, "scaling": "none"},
        lambda run: (np.diff(run.end.values("norm")) > 0).all() and run.other.end.stopped == "finished",
        Versus({"lambda": 5}),
    ),
    Preset(
        "Newton",
        "Newton's method uses the curvature too, and reaches the minimum in under ten steps.",
        {"dataset": "overlap", "solver": "newton"},
        lambda run: run.end.stopped == "finished" and run.other.end.n > 100,
        Versus({"solver": "gradient"}),
    ),
    Preset(
        "XOR",
        "The sigmoid bends the output, not the boundary. On XOR the best fit says about ½ everywhere.",
        {"dataset": "xor"},
        lambda run: run.result["loss"] > 0.95 * 40 * np.log(2),
    ),
    Preset(
        "Against an SVM",
        "Every point pulls on the logistic boundary, and only the nearest few on the SVM's, so the two differ.",
        {"dataset": "separable", "samples": 20, "lambda": 1, "solver": "newton"},
        lambda run: (
            run.result["error"] == run.other.result["error"] == 0
            and degrees_between(run.result["w"], run.other.result["w"]) > 15
        ),
        Versus({"scaling": "none"}, "svm"),
        seed=2,
    ),
]
