"""The feature-selection lab."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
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
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Knob,
    Lab,
    Listing,
    Moment,
    Panels,
    Pick,
    Points,
    Predict,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Working,
    count,
    num,
    numbered,
)
from lessons.model_selection.feature_selection.limits import file_limit, require_searchable
from lessons.model_selection.feature_selection.problems import DATASET, PRESETS, USEFUL, built_in_table
from lessons.model_selection.feature_selection.search_picture import MOST_OPTIONS, Path, SearchPicture
from lessons.views.fit import own_table

METHOD = Choice("method", "forward", "The search", ("forward", "backward", "exhaustive", "filter"))
RULE = r"\text{change} = \text{new error} - \text{old error}"
SHARES = (7, 3)  # of the width, for the trials and for the curve
SEARCHES = {"forward": forward, "backward": backward, "exhaustive": exhaustive}
Functions = list[Callable[..., object]]
SOURCE: dict[str, tuple[Functions, Functions]] = {  # each method's rules, and its loop
    "forward": ([additions, best_of], [forward]),
    "backward": ([removals, best_of], [backward]),
    "exhaustive": ([best_of], [exhaustive]),
    "filter": ([by_correlation, best_of], [filtered]),
}


def _fits(path: Path) -> int:
    return sum(len(move.tried) for move in path)


class FeatureSelection(Lab[Path]):
    title = "Feature selection"
    params = [METHOD, DATASET]
    knob = Knob(METHOD)
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.method = method = setup[METHOD]
        table = own_table(setup, file_limit(setup, method)) or built_in_table(setup)
        require_searchable(table, method)
        self.X, self.t = Scaling.standard(table.X).apply(table.X), table.t
        self.names, self.M = table.features, len(table.features)
        self.error = cache(self._leave_one_out)
        self.start: Path = (best_of([tuple(range(self.M)) if method == "backward" else ()], self.error),)
        useful = () if setup.data else USEFUL.get(table.name, ())
        self.view = SearchPicture(method, self.names, useful, self.error(()))
        self.spoken = dict.fromkeys(("kept", "subset"), self._listed)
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

    def _listed(self, subset: Subset) -> str:
        return ", ".join(self.names[j][:16] for j in sorted(subset)) or "none"

    def _brief(self, subset: Subset) -> str:
        listed = self._listed(subset)
        return listed if len(listed) <= 24 else count(len(subset), "feature")

    def _headline(self, path: Path) -> str:
        old, new = path[-2:]
        moved, tried = self._listed(tuple(set(old.kept) ^ set(new.kept))), len(new.tried)
        action = {
            "forward": f"try adding each unused feature; {moved} is best",
            "backward": f"try dropping each feature; {moved} is missed least",
            "exhaustive": f"try {count(tried, 'subset')}; the best is {self._brief(new.kept)}",
            "filter": f"add {moved}, the next by correlation",
        }[self.method]
        trend = "and the error falls" if new.error < old.error else "but the error rises"
        return f"Round {len(path) - 1}: {action}" + ("" if new.error == old.error else f", {trend}")

    def picture(self, moment: Moment[Path]) -> list[Chart]:
        path = moment.now or self.start
        if moment.now is None:
            ringed, note = path[0], "start"
            title = f"Which of these {self.M} features are worth keeping? Start with {'all' if ringed.kept else 'none'}"
        elif moment.stopped:
            ringed, note = self._best(path), "lowest"
            title = f"Keep {self._brief(ringed.kept)}: no other round's subset has a lower error"
        else:
            ringed, note, title = (
                path[-1],
                self._change(path[-2].kept, path[-1].kept)[:12],
                self._headline(path),
            )
        return [
            Panels(
                [self.view.table(path, lit=ringed), self.view.progress(path, ringed, note)],
                SHARES,
                title=title,
            )
        ]

    def opening(self) -> str:
        begin = "every feature" if self.method == "backward" else "the intercept alone"
        hidden = " The search is not told which features are useful." if self.view.useful else ""
        return (
            f"Start with {begin}. Each trial fits least squares to a subset, "
            f"and measures its leave-one-out error.{hidden}"
        )

    def narration(self, moment: Moment[Path]) -> str:
        old, new = moment.step[-2:]
        why = f"the best of {len(new.tried)} tried" if len(new.tried) > 1 else "the only one left"
        if self.method == "filter":
            why = "the next by correlation"
        move = f"The move is {self._change(old.kept, new.kept)[:60]}, {why}."
        if moment.stopped:
            best = self._brief(self._best(moment.step).kept)
            fits = count(_fits(moment.step), "fit")
            return f"The search has ended, after {fits}. Go back to the best subset that it saw: {best}."
        if new.error < old.error:
            return f"{move} The error falls. In use: {self._brief(new.kept)}."
        return f"{move} The error does not fall, but the search goes on, since a later round may do better."

    def _difference_of_errors(self, path: Path) -> Calc:
        old, new = (move.error for move in path[-2:])
        return Calc(RULE, "new - old", new - old, {"new": new, "old": old}, colours={"new": "now", "old": 0})

    def working(self, moment: Moment[Path]) -> Working:
        change, errors = self._difference_of_errors(moment.step), moment.values("error")
        if not np.isfinite(change.result):
            return [RULE]
        if not moment.stopped:
            return [change]
        last = replace(change, colours={})  # the picture now lights the best round, and not this one
        if self.M > MOST_OPTIONS or not np.isfinite(errors).all():
            return [last]
        terms, least = numbered("E", errors), self._best(moment.step).error
        return [last, Calc("", f"min({', '.join(terms)})", least, terms, "lowest", {"result": "now"})]

    def question(self, moment: Moment[Path]) -> Questions:
        path, view = moment.step, self.view
        old, new = path[-2:]
        if not np.isfinite([old.error, new.error]).all():
            return []
        title = f"Round {moment.n}: every trial has its error. Which move is best?"
        trials = Panels([view.table(path, decided=False), view.progress(path[:-1], old)], SHARES, title=title)

        def with_guess(guess: Vector) -> Chart:
            yours = Points(len(new.kept), old.error + guess[0], colour="guess", glyph="◆", names=["yours"])
            return Panels([view.table(path), view.progress(path, new, "true", yours)], SHARES)

        shown = {"new": view.written(new.error), "old": view.written(old.error)}
        change = Predict(
            "By how much does the error change in this round? A fall is negative.",
            self._difference_of_errors(path),
            seen={name: float(text.replace("−", "-")) for name, text in shown.items()},
            picture=trials,
            with_guess=with_guess,
        )
        if self.method == "exhaustive" or len(new.tried) == 1:
            return [change]
        errors, rows = view.trials(old.kept, new), view.in_view(path)
        features = sorted(sorted(errors.keys() & rows, key=errors.__getitem__)[:MOST_OPTIONS])
        pick = Pick(
            f"Which feature does the search {'drop' if self.method == 'backward' else 'add'}?",
            [self.names[j] for j in features],
            [i for i, j in enumerate(features) if view.written(errors[j]) == shown["new"]],
            [(rows.index(j), moment.n) for j in features],
            why="The search takes the trial with the least error.",
            picture=trials,
        )
        return [pick, change]

    def joint_picture(self, moment: Moment[Path], rival: Rival) -> Chart | None:
        other = rival.lab
        if not isinstance(other, FeatureSelection) or other.names != self.names:
            return None
        paths = moment.now or self.start, rival.moment.now or other.start
        sizes = [{len(move.kept): move for move in path} for path in paths]
        rows = [
            [str(size), *(self._brief(each[size].kept) if size in each else "" for each in sizes)]
            for size in range(1, min(self.M, MOST_OPTIONS))
        ]
        marks = [
            *self.view.curve(paths[1], "rival", rival.names[1]),
            *self.view.curve(paths[0], 0, rival.names[0]),
        ]
        subsets = Listing(
            "The small subsets",
            ["size", *(name.removeprefix("method = ") for name in rival.names)],
            rows,
            align="left",
        )
        return Panels([subsets, self.view.errors("Validation", marks)])

    def difference(self, moment: Moment[Path], rival: Rival) -> str:
        mine, theirs = (
            {len(move.kept): move.error for move in each.now or ()} for each in (moment, rival.moment)
        )
        both = mine.keys() & theirs.keys()
        if not both:
            return "The two searches have not yet reached a subset of the same size."
        size = max(both, key=lambda size: abs(mine[size] - theirs[size]) / (mine[size] + theirs[size] or 1))
        if mine[size] == theirs[size]:
            return "At every size that both have reached, the errors are the same."
        return (
            f"They differ most with {count(size, 'feature')}: the error is {num(mine[size])} with "
            f"{rival.names[0]}, and {num(theirs[size])} with {rival.names[1]}."
        )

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
