"""The data that the cross-validation lab can open on."""

from algorithms.problems.waves import noisy_wave
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import Choice, Integer, Setup

DATASET = Choice(
    "dataset",
    "wave",
    "The data, and with it what is chosen",
    ("wave", "cars", "ridge", "noise"),
    role="problem",
)
SAMPLES = Integer("samples", 15, "The number of points", 5, 200, when={"dataset": "wave"})


def built_in_table(setup: Setup) -> Table:
    name, rng = setup[DATASET], setup.rng()
    if name == "cars":
        return bundled("auto_mpg", "regression", "mpg", ["horsepower"])
    if name == "ridge":
        return bundled("wine", "regression", "alcohol")
    if name == "noise":
        features = tuple(f"x{j}" for j in range(1000))
        return Table("pure noise", rng.normal(size=(50, 1000)), rng.normal(size=50), features, "t")
    x, t = noisy_wave(setup[SAMPLES], 0.3, rng, even=True)
    return Table("a noisy sine", x[:, None].round(3), t.round(3), ("x",), "t")
