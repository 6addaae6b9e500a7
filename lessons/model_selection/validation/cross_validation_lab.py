"""The cross-validation lab."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.scaling import Scaling
from algorithms.problems.waves import noisy_wave
from algorithms.regression.basis import polynomial
from algorithms.selection.candidates import best_features, polynomials, ridges
from algorithms.selection.validation import (
    Fold,
    Trainer,
    cross_validate,
    deal,
    leave_one_out,
    ridge_leave_one_out,
)
from lessons.data.bundled import bundled
from lessons.data.table import RowLimit, Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Integer,
    Listing,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_selection.limits import require_small
from lessons.views.fit import FitView, own_table

DATASET = Choice(
    "dataset",
    "wave",
    "The data, and with it what is chosen",
    ("wave", "cars", "ridge", "noise"),
    role="problem",
)
K = Integer("k", 5, "Folds; as many as there are rows, or more, is leave-one-out", 2, 5000)
SELECT = Choice(
    "select",
    "inside",
    "Pick features inside each fold, or before",
    ("inside", "before"),
    when={"dataset": "noise"},
)
LAMBDAS = np.geomspace(1e-3, 1e4, 20)
MOST_CELLS, MOST_FEATURES = 5_000_000, 100
MOST_REFITTED = 25_000_000  # rows, over all the folds
WHY = "every fold refits every candidate"
RULE = r"\mathrm{CV} = \tfrac{1}{k} \sum_i E_i"


class Candidates(NamedTuple):
    name: str
    values: Vector
    train: Trainer
    shortcut: Vector | None  # leave-one-out errors from one fit, where a formula gives them


def _table(setup: Setup) -> Table:
    name, rng = setup[DATASET], setup.rng()
    if name == "cars":
        return bundled("auto_mpg", "regression", "mpg", ["horsepower"])
    if name == "ridge":
        return bundled("wine", "regression", "alcohol")
    if name == "noise":
        features = tuple(f"x{j}" for j in range(1000))
        return Table("pure noise", rng.normal(size=(50, 1000)), rng.normal(size=50), features, "t")
    x, t = noisy_wave(20, 0.3, rng, even=True)
    return Table("a noisy sine", x[:, None].round(3), t.round(3), ("x",), "t")


def _fewest_inputs(x: Vector, k: int) -> int:
    """The fewest distinct inputs in a training set. An input is lost when one fold holds all its rows."""
    _, first, which = np.unique(x, return_index=True, return_inverse=True)
    fold = np.arange(len(x)) % k
    elsewhere = np.bincount(which, fold != fold[first][which]) > 0
    return len(first) - int(np.bincount(fold[first][~elsewhere], minlength=1).max())


def _candidates(table: Table, k: int) -> Candidates:
    """Degrees for a single feature, and ridge penalties for several."""
    N, M = table.X.shape
    require_small(table, MOST_CELLS // max(M, 25), MOST_FEATURES, WHY)
    if k * N > MOST_REFITTED:
        raise InputError(
            f"With {N:,} rows, k can be at most {MOST_REFITTED // N:,}, since every fold refits."
        )
    Z = Scaling.standard(table.X).apply(table.X)
    if M > 1:
        return Candidates("lambda", LAMBDAS, ridges(LAMBDAS), ridge_leave_one_out(Z, table.t, LAMBDAS))
    # Every training set must have enough distinct inputs to settle the highest degree.
    degrees = range(1, min(10, _fewest_inputs(Z[:, 0], k) - 1) + 1)
    if not degrees:
        raise InputError("Without one of the folds, too few distinct inputs are left to fit a line.")
    shortcut = np.array([leave_one_out(polynomial(Z[:, 0], d), table.t) for d in degrees])
    return Candidates("degree", np.array(degrees), polynomials(degrees), shortcut)


def _best(errors: Vector, t: Vector) -> int:
    """The first of the candidates that tie, within rounding, for the least error."""
    return int(np.argmax(errors <= errors.min() + 1e-14 * t.var()))


def start(setup: Setup) -> Run[Fold]:
    own = own_table(setup, RowLimit(MOST_CELLS // 25, WHY))
    table = own or _table(setup)
    X, t, N = table.X, table.t, len(table.t)
    if N < 3:
        raise InputError(f"Cross-validation needs at least 3 rows, and {table.name} has {N}.")
    k, noise = min(setup[K], N), own is None and setup[DATASET] == "noise"
    leaks = noise and setup[SELECT] == "before"
    sizes = range(1, 11)
    name, values, train, shortcut = (
        Candidates("features", np.array(sizes), best_features(sizes, (X, t) if leaks else None), None)
        if noise
        else _candidates(table, k)
    )
    folds, fit, word = deal(N, k), FitView(table), "λ" if name == "lambda" else name
    x = Axis(word, values[0], max(values[-1], 2), log=name == "lambda", whole=name != "lambda")
    high = 2 * t.var() if shortcut is None else min(3 * shortcut.min(), 1.3 * shortcut.max(), 3 * t.var())
    y = Axis("MSE", 0, max(high, 1e-6 * t.var()) or 1)

    def errors(moment: Moment[Fold], best: int) -> Plot:
        now = moment.now
        marks: list[Mark] = [Rule(y=t.var(), label="guess the mean")] if noise else []
        if shortcut is not None and k == N:
            marks.append(Points(values, shortcut, "shortcut", 2, "○"))
        if moment.n:
            marks += [
                Curve(values, now.training, "training", 0),
                Curve(values, now.estimate, "validation", 1),
                Points(values[best], now.estimate[best], "", "warning", "◆"),
            ]
        top = max(y.high, 1.3 * now.estimate[best]) if moment.stopped else y.high
        return Plot("Each candidate's error", x, Axis(y.label, 0, top), marks)

    def layout(n: int) -> Listing:
        first = min(max(n - 4, 0), max(k - 8, 0))
        rows = [
            [str(i + 1), ", ".join(map(str, held[:5] + 1)) + ", …" * (len(held) > 5)]
            for i, held in enumerate(folds[first : first + 8], first)
        ]
        return Listing("The folds", ["fold", "rows held out"], rows, [n - 1 - first] if n else [], "left")

    def show(moment: Moment[Fold]) -> View:
        now, n = moment.now, moment.n
        best = _best(now.estimate, t)
        charts: list[Chart] = [errors(moment, best), layout(n)]
        if fit.simple:
            shown = fit.plot(
                lambda new: now.predict(new)[:, best],
                label=f"degree {values[best]}" if n else "",
            )
            held = Points(X[now.held[:200], 0], t[now.held[:200]], "held out", "warning", "◆")
            charts.insert(0, replace(shown, marks=[*shown.marks, held]))
        if n == 0:
            text = f"Each step holds out one of {k} folds of the {N} rows."
            return View(charts, [RULE], text)
        chosen = f"{word} = {num(values[best])}"
        terms = {"total": moment.before.estimate[best] * (n - 1), "new": now.errors[best], "n": n}
        calc = Calc(RULE, "(total + new)/n", now.estimate[best], terms, f"CV({num(values[best])})")
        if not moment.stopped:
            text = f"Fold {n} of {k} holds out {count(len(now.held), 'row')}. So far the best is {chosen}."
        elif leaks:
            text = "The target is pure noise, so this skill is false: the held-out rows helped to pick the features."
        elif noise:
            text = "The target is pure noise. With features picked inside each fold, there is no false skill."
        else:
            text = f"Every row has been held out once. Choose {chosen}, and refit it on all {N} rows."
        ask = f"For {chosen}, the earlier folds' errors add up to @total, and fold @n has @new. What is their mean?"
        return View(charts, [calc], text, Predict(ask, calc))

    def result(end: Moment[Fold]) -> dict[str, object]:
        best, estimate = _best(end.now.estimate, t), end.now.estimate
        found = {name: values[best], "error": estimate[best], "candidates": values, "errors": estimate}
        return found if shortcut is None else {**found, "leave_one_out_shortcut": shortcut}

    nothing = np.zeros(len(values))
    notes = list(table.notes)
    if setup.data and k < N:
        notes.append(f"Rows are dealt to the {k} folds in turn: rows 1, {k + 1}, … are the first.")
    if name == "lambda" and (own or k == N):
        notes.append(
            "Ridge standardises the features in each fold; the shortcut does so once, on all the rows."
        )
    return Run(
        first=Fold(folds[0][:0], lambda new: np.full((len(new), 1), np.nan), nothing, nothing, nothing),
        steps=lambda rng: cross_validate(train, X, t, folds),
        limit=k,
        show=show,
        result=result,
        subject=table.name,
        notes=tuple(notes),
        adjusted={"k": k},
        editable=fit.editable,
    )


LAB = old_lab(
    "cross-validation",
    "Cross-validation",
    [DATASET, K, SELECT, POINTS],
    start,
    [cross_validate, deal, leave_one_out, ridge_leave_one_out],
    [
        Preset(
            "Leave one out",
            "392 cars, each held out alone. The 392 refits end exactly on the errors that the shortcut got from one.",
            {"dataset": "cars", "k": 392},
            lambda run: np.allclose(run.result["errors"], run.result["leave_one_out_shortcut"]),
        ),
        Preset(
            "A leak",
            "The target is pure noise. Picking the best of 1,000 features before the split seems to halve the error.",
            {"dataset": "noise", "select": "before"},
            lambda run: run.result["error"] < 0.5 * run.other.result["error"],
            Versus({"select": "inside"}),
        ),
        Preset(
            "Choosing λ",
            "Ridge predicts a wine's alcohol. Training error always prefers the smallest λ; validation does not.",
            {"dataset": "ridge", "k": 10},
            lambda run: run.end.now.training.argmin() == 0 and run.result["lambda"] > 1,
        ),
    ],
    file="table",
)
