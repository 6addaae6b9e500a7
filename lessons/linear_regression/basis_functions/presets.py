"""Things to try in the basis-expansion lab."""

from lessons.kit import Preset

PRESETS = [
    Preset(
        "Polynomial",
        "Each new power bends the whole curve. The cubic is the first that can follow the wave.",
        {"basis": "polynomial", "dataset": "wave"},
        lambda run: run.end.values("rss")[3] < run.end.values("rss")[2] / 4,
    ),
    Preset(
        "Sigmoids",
        "Each step lifts or lowers all that lies to its right, and together they build the wave.",
        {"basis": "sigmoid", "width": 0.04, "bumps": 5, "dataset": "wave"},
        lambda run: run.result["rss"] < run.end.values("rss")[0] / 10,
    ),
    Preset(
        "Too narrow",
        "Thin bumps leave gaps that no weight can reach: between them the fit falls back to w₀.",
        {"width": 0.015, "bumps": 7, "dataset": "wave"},
        lambda run: run.result["rss"] > run.end.values("rss")[0] / 2,
    ),
    Preset(
        "Too many",
        "Ten weights for ten samples: the curve meets every point, noise and all.",
        {"basis": "polynomial", "degree": 9, "dataset": "wave", "samples": 10},
        lambda run: run.result["rss"] < 1e-12,
    ),
]
