"""The feature-selection lab."""

from collections.abc import Iterator
from functools import cache
from math import comb

import numpy as np

from algorithms.problems.scaling import Scaling, with_intercept
from algorithms.selection.subsets import (
    Move,
    Subset,
    backward,
    best_of,
    by_correlation,
    exhaustive,
    filtered,
    forward,
)
from algorithms.selection.validation import leave_one_out
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    InputError,
    Listing,
    Mark,
    Moment,
    Pick,
    Plot,
    Points,
    Preset,
    Setup,
    Versus,
    count,
    num,
    subscript,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_selection.limits import require_small
from lessons.views.fit import own_table

METHOD = Choice("method", "forward", "The search", ("forward", "backward", "exhaustive", "filter"))
DATASET = Choice("dataset", "sparse", "The data", ("sparse", "pair", "twins", "cars"), role="problem")
MOST_CELLS, MOST_FEATURES, MOST_EXHAUSTIVE = 5_000_000, 20, 12
RULE = r"\text{change} = E_{\text{new}} - E_{\text{old}}"
Path = tuple[Move, ...]


def _made_up(setup: Setup) -> Table:
    name, rng = setup[DATASET], setup.rng()
    if name == "cars":
        return bundled("auto_mpg", "regression")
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
    return Table(name, X, t, tuple(f"x{subscript(j + 1)}" for j in range(8)), "t")


def _columns_fitted(method: str, M: int) -> int:
    """How many columns the search's costliest step fits, over all its subsets."""

    def fits(size: int) -> int:
        return {"forward": M - size + 1, "backward": size + 1, "exhaustive": comb(M, size)}.get(method, 1)

    return max(fits(size) * (size + 1) for size in range(M + 1))


def start(setup: Setup) -> Run[Path]:
    data, method = own_table(setup) or _made_up(setup), setup[METHOD]
    most = MOST_EXHAUSTIVE if method == "exhaustive" else MOST_FEATURES
    M = len(data.features)
    require_small(data, MOST_CELLS // _columns_fitted(method, M), most, "the search fits many models")
    X, t, names = Scaling.standard(data.X).apply(data.X), data.t, data.features
    if len(t) < M + 2:
        raise InputError(f"Scoring {count(M, 'feature')} needs {M + 2} rows, and {data.name} has {len(t)}.")

    @cache
    def error(subset: Subset) -> float:
        return leave_one_out(with_intercept(X[:, sorted(subset)]), t)

    first: Path = (best_of([tuple(range(M)) if method == "backward" else ()], error),)
    y = Axis("error", 0, 1.2 * error(()) or 1)

    def steps(rng: np.random.Generator) -> Iterator[Path]:
        searches = {"forward": forward, "backward": backward, "exhaustive": exhaustive}
        path = first
        for move in (
            searches[method](M, error) if method in searches else filtered(by_correlation(X, t), error)
        ):
            path = (*path, move)
            yield path

    def best(path: Path) -> Move:
        """The smallest of the subsets that tie, within rounding, for the least error."""
        least = min(move.error for move in path) + 1e-14 * t.var()
        return min((move for move in path if move.error <= least), key=lambda move: len(move.kept))

    def written(subset: Subset) -> str:
        return ", ".join(names[j][:16] for j in sorted(subset)) or "none"

    def change(old: Subset, new: Subset) -> str:
        added, dropped = (sorted(set(a) - set(b)) for a, b in ((new, old), (old, new)))
        return " ".join([*(f"+{names[j]}" for j in added), *(f"−{names[j]}" for j in dropped)])

    def show(moment: Moment[Path]) -> View:
        path, now = moment.now, moment.now[-1]
        winner, others = best(path), sorted(now.tried.values())[1:40]
        marks: list[Mark] = [
            moment.curve("error", "", 0, against="size"),
            Points([len(now.kept)] * len(others), others, "rejected", "muted", "•"),
            Points(len(winner.kept), winner.error, "best", "warning", "◆"),
        ]
        rows = [
            [
                change(old.kept, move.kept)[:12],
                "".join("●" if j in move.kept else "·" for j in range(M)),
                num(move.error),
            ]
            for old, move in zip((path[0], *path), path)
        ]
        charts: list[Chart] = [
            Plot("Leave-one-out error", Axis("features", 0, M, whole=True), y, marks),
            Listing("The subsets", ["move", "in use", "error"], rows, [moment.n]),
        ]
        if moment.n == 0:
            begin = "every feature" if method == "backward" else "the intercept alone"
            return View(
                charts, [RULE], f"Start with {begin}. Subsets are scored by leave-one-out least squares."
            )
        old, fits = path[-2], sum(len(move.tried) for move in path)
        finite = np.isfinite([now.error, old.error]).all()
        values = {"new": now.error, "old": old.error}
        working = Calc(RULE, "new - old", now.error - old.error, values) if finite else RULE
        if moment.stopped:
            chosen = (
                written(winner.kept) if len(winner.kept) <= 5 else f"the one of {len(winner.kept)} features"
            )
            text = f"After {count(fits, 'fit')}, the best subset seen is: {chosen}."
        else:
            why = "the next by correlation" if method == "filter" else f"the best of {len(now.tried)} tried"
            trend = "falls" if now.error < old.error else "does not fall"
            text = f"The move is {change(old.kept, now.kept)[:60]}, {why}. The error {trend}."
        shown = sorted(sorted(now.tried, key=now.tried.__getitem__)[:5])
        options = [f"{change(old.kept, subset)}: error {num(now.tried[subset], 4)}" for subset in shown]
        right = [i for i, subset in enumerate(shown) if num(now.tried[subset], 4) == num(now.error, 4)]
        ask = Pick("Which move does the search make?", options, right) if len(shown) > 1 else None
        return View(charts, [working], text, ask)

    def result(end: Moment[Path]) -> dict[str, object]:
        winner = best(end.now)
        return {
            "features": [names[j] for j in sorted(winner.kept)],
            "error": winner.error,
            "error_by_size": {str(len(move.kept)): move.error for move in end.now},
            "fits": sum(len(move.tried) for move in end.now),
        }

    return Run(
        first=first,
        steps=steps,
        limit=M,
        show=show,
        result=result,
        track=lambda path: {"size": len(path[-1].kept), "error": path[-1].error},
        subject=f"{data.name}, {method}",
        notes=data.notes,
    )


LAB = old_lab(
    "feature-selection",
    "Feature selection",
    [METHOD, DATASET],
    start,
    [forward, backward, exhaustive, filtered, best_of],
    [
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
            lambda run: sorted(run.end.now[3].kept) == [0, 1, 2] and run.end.now[4].kept[-1] == 3,
        ),
        Preset(
            "Every subset",
            "Seven features of real cars take 128 fits. Weight and year do nearly all of the work.",
            {"dataset": "cars", "method": "exhaustive"},
            lambda run: run.result["fits"] == 128 and run.end.now[2].kept == (3, 5),
        ),
    ],
    file="table",
)
