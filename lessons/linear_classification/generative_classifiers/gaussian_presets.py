"""Things to try in the Gaussian-discriminant lab."""

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Rings",
        "The classes differ only in spread. A shared covariance cannot see that; "
        "separate ones draw a closed boundary.",
        {"dataset": "rings", "samples": 80},
        lambda run: run.result["error"] > 0.3 and run.other.result["error"] < 0.05,
        Versus({"covariance": "separate"}),
    ),
    Preset(
        "Too naive",
        "These features are strongly correlated. Diagonal covariances ignore it, and pay in mistakes.",
        {"dataset": "slanted", "samples": 80, "covariance": "diagonal"},
        lambda run: run.result["error"] > run.other.result["error"] + 0.08,
        Versus({"covariance": "shared"}),
    ),
    Preset(
        "Irises",
        "Three species, each with its own covariance, from the length and width of a petal.",
        {"dataset": "iris", "covariance": "separate"},
        lambda run: run.result["error"] < 0.05,
    ),
    Preset(
        "Against logistic",
        "On Gaussian classes, logistic regression descends to nearly the line that GDA finds in closed form.",
        {"dataset": "overlap", "samples": 60},
        lambda run: abs(run.result["w"] - run.other.result["w"]).max() < 0.3 * abs(run.result["w"]).max(),
        Versus(lab="logistic-regression"),
    ),
]
