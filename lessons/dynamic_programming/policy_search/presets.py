"""Things to try in the policy-search lab."""

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "Short-sighted",
        "At γ = 0.3 no repair pays for itself, so policy 1 wins.",
        {"gamma": 0.3},
        lambda run: all(best == ["run"] for best in run.result["policy"].values()),
    ),
    Preset(
        "Four cells: 256",
        "Four free cells already make 256 policies. The simplex method gets there in a few pivots.",
        {"world": "ledge"},
        lambda run: (
            run.end.n == 256 and run.other.end.n < 16 and run.result["policy"] == run.other.result["policy"]
        ),
        Versus(lab="linear-program"),
    ),
]
