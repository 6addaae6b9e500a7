"""The data that the feature-selection lab can open on, and things to try with them."""

from algorithms.arrays import Matrix, Vector
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import Choice, Preset, Setup, Versus, subscript

DATASET = Choice("dataset", "small", "The data", ("small", "sparse", "pair", "twins", "cars"), role="problem")
USEFUL = {"small": (1, 4), "sparse": (1, 4, 6), "pair": (0, 1)}  # what each target is made of


def _named(name: str, X: Matrix, t: Vector) -> Table:
    return Table(name, X, t, tuple(f"x{subscript(j + 1)}" for j in range(X.shape[1])), "t")


def built_in_table(setup: Setup) -> Table:
    name, rng = setup[DATASET], setup.rng()
    if name == "cars":
        return bundled("auto_mpg", "regression")
    if name == "small":
        X = rng.normal(size=(16, 6))
        return _named(name, X, 1.5 * X[:, 1] - 1.2 * X[:, 4] + rng.normal(size=16))
    X, noise = rng.normal(size=(24 if name == "sparse" else 60, 8)), rng.normal(size=60)
    if name == "sparse":
        t = 1.5 * X[:, 1] - 1.2 * X[:, 4] + X[:, 6] + noise[:24]
    elif name == "pair":  # only the small difference between the first two features matters
        t = X[:, 1] + 0.3 * noise
        X[:, 1] = X[:, 0] + 0.1 * X[:, 1]
        X[:, 2:4] += t[:, None]
    else:  # the first three features are near copies
        X[:, 1:3] = X[:, :1] + 0.1 * X[:, 1:3]
        t = 1.5 * X[:, 0] + X[:, 3] + 0.5 * noise
    return _named(name, X, t)


PRESETS = [
    Preset(
        "Greed misses a pair",
        "x₁ and x₂ are useless alone, and excellent together. At size 2, only backward has them.",
        {"dataset": "pair"},
        lambda run: run.result["error_by_size"]["2"] > 2 * run.other.result["error_by_size"]["2"],
        Versus({"method": "backward"}),
    ),
    Preset(
        "A filter sees double",
        "x₁, x₂ and x₃ are near copies. The filter takes all three before x₄, the one that adds something.",
        {"dataset": "twins", "method": "filter"},
        lambda run: sorted(run.end.step[3].kept) == [0, 1, 2] and run.end.step[4].kept[-1] == 3,
    ),
    Preset(
        "Every subset",
        "Seven features of real cars take 128 fits. Weight and year do nearly all of the work.",
        {"dataset": "cars", "method": "exhaustive"},
        lambda run: run.result["fits"] == 128 and run.end.step[2].kept == (3, 5),
    ),
]
