"""Things to try with the perceptron."""

from algorithms.classification.discriminants import degrees_between
from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Another start",
        "Two starting points, two different boundaries. "
        "Both make no mistakes, and the perceptron prefers neither.",
        {"dataset": "separable", "w0": "4,-3,5"},
        lambda run: (
            run.result["error"] == run.other.result["error"] == 0
            and degrees_between(run.result["w"], run.other.result["w"]) > 3
        ),
        Versus({"w0": ""}),
    ),
    Preset(
        "XOR cycles",
        "No line separates the corners of XOR. After one pass the weights are back where they began.",
        {"points": "0,0,0;0,1,1;1,0,1;1,1,0"},
        lambda run: run.end.stopped == "diverged" and not run.result["w"].any(),
    ),
    Preset(
        "Overlap",
        "When the classes overlap it never settles, and its last boundary is worse than its best.",
        {"dataset": "overlap"},
        lambda run: run.end.stopped == "limit" and run.result["error"] > run.end.values("error").min(),
    ),
    Preset(
        "Against an SVM",
        "Both get every point right. The perceptron stops at the first such line; "
        "the SVM finds the one with the widest margin.",
        {"dataset": "separable", "samples": 20},
        lambda run: (
            run.result["error"] == run.other.result["error"] == 0
            and degrees_between(run.result["w"], run.other.result["w"]) > 15
        ),
        Versus(lab="svm"),
        seed=5,
    ),
]
