"""Things to try in the decision-tree lab."""

from lessons.kit import Preset

PRESETS = [
    Preset(
        "Memorising",
        "On overlapping classes a deep tree fences off every stray point. Its error on new points goes back up.",
        {"dataset": "overlap", "samples": 200, "depth": 20},
        lambda run: (
            run.result["training_error"] == 0
            and run.result["test_error"] > run.end.values("test_error").min() + 0.02
        ),
    ),
    Preset(
        "Boxing a ring",
        "Each cut is level or upright, yet a handful of them fence in the inner class.",
        {"dataset": "rings", "samples": 120, "depth": 6},
        lambda run: run.end.n <= 6 and run.result["training_error"] == 0,
    ),
    Preset(
        "Short-sighted",
        "Three cuts could solve XOR, but the first gains almost nothing, so a greedy tree goes astray.",
        {"dataset": "xor", "samples": 120, "depth": 2},
        lambda run: run.result["training_error"] > 0.25,
    ),
    Preset(
        "Penguins",
        "On real measurements of 333 penguins, the first two questions already name 95% of them.",
        {"dataset": "penguins"},
        lambda run: round(run.end.values("training_error")[2], 2) == 0.05,
    ),
]
