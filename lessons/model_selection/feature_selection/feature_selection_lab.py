"""The feature-selection lab."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.random import Generator

from algorithms.problems.scaling import Scaling, with_intercept
from algorithms.selection.subsets import (
    Move,
    Subset,
    additions,
    backward,
    best_of,
    by_correlation,
    exhaustive,
    filtered,
    forward,
    removals,
)
from algorithms.selection.validation import leave_one_out
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Lab,
    Listing,
    Mark,
    Moment,
    Pick,
    Plot,
    Points,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
    subscript,
)
from lessons.model_selection.feature_selection.limits import file_limit, require_searchable
from lessons.views.fit import own_table

METHOD = Choice("method", "forward", "The search", ("forward", "backward", "exhaustive", "filter"))
DATASET = Choice("dataset", "sparse", "The data", ("sparse", "pair", "twins", "cars"), role="problem")
RULE = r"\text{change} = E_{\text{new}} - E_{\text{old}}"
SEARCHES = {"forward": forward, "backward": backward, "exhaustive": exhaustive}
Functions = list[Callable[..., object]]
SOURCE: dict[str, tuple[Functions, Functions]] = {  # each method's rules, and its loop
    "forward": ([additions, best_of], [forward]),
    "backward": ([removals, best_of], [backward]),
    "exhaustive": ([best_of], [exhaustive]),
    "filter": ([by_correlation, best_of], [filtered]),
}
Path = tuple[Move, ...]  # the subset at the start, and then every move so far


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


def _fits(path: Path) -> int:
    return sum(len(move.tried) for move in path)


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


class FeatureSelection(Lab[Path]):
    title = "Feature selection"
    params = [METHOD, DATASET]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.method = method = setup[METHOD]
        table = own_table(setup, file_limit(setup, method)) or _made_up(setup)
        require_searchable(table, method)
        self.X, self.t = Scaling.standard(table.X).apply(table.X), table.t
        self.names, self.M = table.features, len(table.features)
        self.error = cache(self._leave_one_out)
        self.start: Path = (best_of([tuple(range(self.M)) if method == "backward" else ()], self.error),)
        self.rules, self.loops = SOURCE[method]
        self.limit, self.subject, self.notes = self.M, f"{table.name}, {method}", table.notes

    def _leave_one_out(self, subset: Subset) -> float:
        return leave_one_out(with_intercept(self.X[:, sorted(subset)]), self.t)

    def steps(self, rng: Generator) -> Iterator[Path]:
        if self.method == "filter":
            moves = filtered(by_correlation(self.X, self.t), self.error)
        else:
            moves = SEARCHES[self.method](self.M, self.error)
        path = self.start
        for move in moves:
            path = (*path, move)
            yield path

    def _best(self, path: Path) -> Move:
        """The smallest of the subsets that tie, within rounding, for the least error."""
        least = min(move.error for move in path) + 1e-14 * self.t.var()
        return min((move for move in path if move.error <= least), key=lambda move: len(move.kept))

    def _change(self, old: Subset, new: Subset) -> str:
        added = [f"+{self.names[j]}" for j in sorted(set(new) - set(old))]
        dropped = [f"−{self.names[j]}" for j in sorted(set(old) - set(new))]
        return " ".join(added + dropped)

    def picture(self, moment: Moment[Path]) -> list[Chart]:
        path = moment.now or self.start
        winner, others = self._best(path), sorted(path[-1].tried.values())[1:40]
        marks: list[Mark] = [
            moment.curve("error", "", 0, against="size"),
            Points([len(path[-1].kept)] * len(others), others, "rejected", "muted", "•"),
            Points(len(winner.kept), winner.error, "best", "warning", "◆"),
        ]
        rows = [
            [
                self._change(old.kept, move.kept)[:12],
                "".join("●" if j in move.kept else "·" for j in range(self.M)),
                num(move.error),
            ]
            for old, move in zip((path[0], *path), path)
        ]
        x, y = Axis("features", 0, self.M, whole=True), Axis("error", 0, 1.2 * self.error(()) or 1)
        return [
            Plot("Leave-one-out error", x, y, marks),
            Listing("The subsets", ["move", "in use", "error"], rows, [moment.n]),
        ]

    def opening(self) -> str:
        begin = "every feature" if self.method == "backward" else "the intercept alone"
        return f"Start with {begin}. Subsets are scored by leave-one-out least squares."

    def narration(self, moment: Moment[Path]) -> str:
        if moment.stopped:
            kept = self._best(moment.step).kept
            written = ", ".join(self.names[j][:16] for j in sorted(kept)) or "none"
            chosen = written if len(kept) <= 5 else f"the one of {len(kept)} features"
            return f"After {count(_fits(moment.step), 'fit')}, the best subset seen is: {chosen}."
        old, new = moment.step[-2:]
        why = "the next by correlation" if self.method == "filter" else f"the best of {len(new.tried)} tried"
        trend = "falls" if new.error < old.error else "does not fall"
        return f"The move is {self._change(old.kept, new.kept)[:60]}, {why}. The error {trend}."

    def working(self, moment: Moment[Path]) -> Working:
        old, new = (move.error for move in moment.step[-2:])
        if not np.isfinite([old, new]).all():
            return [RULE]
        return [Calc(RULE, "new - old", new - old, {"new": new, "old": old})]

    def question(self, moment: Moment[Path]) -> Questions:
        old, new = moment.step[-2:]
        shown = sorted(sorted(new.tried, key=new.tried.__getitem__)[:5])
        options = [f"{self._change(old.kept, subset)}: error {num(new.tried[subset], 4)}" for subset in shown]
        right = [i for i, subset in enumerate(shown) if num(new.tried[subset], 4) == num(new.error, 4)]
        return [Pick("Which move does the search make?", options, right)] if len(shown) > 1 else []

    def track(self, step: Path | None) -> Tracked:
        move = (step or self.start)[-1]
        return {"size": len(move.kept), "error": move.error}

    def result(self, end: Moment[Path]) -> Result:
        path = end.now or self.start
        winner = self._best(path)
        return {
            "features": [self.names[j] for j in sorted(winner.kept)],
            "error": winner.error,
            "error_by_size": {str(len(move.kept)): move.error for move in path},
            "fits": _fits(path),
        }
