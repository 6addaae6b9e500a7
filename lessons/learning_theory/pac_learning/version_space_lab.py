"""The lab in which samples rule out rectangles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.theory.bounds import chance_of_a_bad_survivor, consistent_error, consistent_samples
from algorithms.theory.version_space import eliminate, rectangles
from lessons.kit import (
    RUNS,
    Axis,
    Calc,
    Choice,
    Colour,
    Curve,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Shade,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab

SIDE = Integer("side", 10, "The board has side × side equally likely cells", 5, 14)
TARGET = Choice(
    "concept", "rectangle", "The true concept; no rectangle can match a corner", ("rectangle", "corner")
)
EPSILON = Number("epsilon", 0.1, "A hypothesis is bad if its true error is at least this", 0.01, 0.5)
DELTA = Number("delta", 0.05, "The chance that the bound may fail", 0.001, 0.5)
SAMPLES = Integer("samples", 120, "How many samples to draw", 1, 2000)


class Seen(NamedTuple):
    N: int
    x: int
    alive: Mask
    cells: Mask  # those sampled so far


def concept(side: int, shape: str) -> Mask:
    cells = np.zeros((side, side), dtype=bool)
    cells[side // 5 : -(side // 4), side // 4 : -(side // 5)] = True
    if shape == "corner":
        cells[side // 2 :, side // 2 :] = False
    return cells.ravel()


def outline(cells: Mask, side: int, label: str, colour: Colour) -> Curve:
    """The edges between these cells and the others."""
    padded = np.pad(cells.reshape(side, side), 1)
    x: list[float] = []
    y: list[float] = []
    for row, column in np.argwhere(padded[1:] != padded[:-1]):
        x += [column - 0.5, column + 0.5, np.nan]
        y += [row + 0.5, row + 0.5, np.nan]
    for row, column in np.argwhere(padded[:, 1:] != padded[:, :-1]):
        x += [column + 0.5, column + 0.5, np.nan]
        y += [row - 0.5, row + 0.5, np.nan]
    return Curve(x, y, label, colour)


def start(setup: Setup) -> Run[Seen]:
    side, epsilon, delta, limit = setup[SIDE], setup[EPSILON], setup[DELTA], setup[SAMPLES]
    H, target = rectangles(side), concept(side, setup[TARGET])
    errors, size = np.count_nonzero(target != H, axis=1) / len(target), len(H)
    first = Seen(0, 0, np.ones(size, dtype=bool), np.zeros(len(target), dtype=bool))
    rows, columns = np.add(np.divmod(np.arange(len(target)), side), 1)
    rule, enough = r"\epsilon = (\ln|H| + \ln(1/\delta))/N", consistent_samples(size, epsilon, delta)

    def steps(rng: Generator) -> Iterator[Seen]:
        cells = first.cells
        for sample in eliminate(H, target, rng):
            cells = cells | (np.arange(len(target)) == sample.x)
            yield Seen(sample.N, sample.x, sample.alive, cells)

    def track(step: Seen) -> dict[str, float]:
        if not step.alive.any():
            return {}
        worst = float(errors[step.alive].max())
        return {"worst": worst, "bad": float(worst >= epsilon)}

    def board(now: Seen) -> Plot:
        marks: list[Mark] = []
        if now.alive.any():
            votes = H[now.alive].mean(axis=0)

            def share(plane: Matrix) -> Vector:
                column, row = (plane.round().astype(int).clip(1, side) - 1).T
                return np.asarray(votes[row * side + column])

            marks += [
                Shade(share),
                outline(H[np.where(now.alive, errors, -1).argmax()], side, "worst left", 1),
            ]
        marks.append(outline(target, side, "truth", 2))
        for cells, glyph, colour in ((now.cells & target, "+", "text"), (now.cells & ~target, "−", "muted")):
            marks.append(Points(columns[cells], rows[cells], "", colour, glyph))
        if now.N:
            marks.append(Points(columns[now.x], rows[now.x], "", "warning", "⊕" if target[now.x] else "⊖"))
        x, y = (Axis(name, 0.3, side + 0.7, whole=True) for name in ("x₁", "x₂"))
        return Plot(f"{now.alive.sum():,} of {size:,} rectangles left", x, y, marks)

    def curves(moment: Moment[Seen]) -> list[Plot]:
        x = Axis.steps(moment.n, limit, "samples")
        N = np.maximum(x.across(), 1)
        bound = Curve(N, consistent_error(size, delta, N), "bound", 3, dotted=True)
        marks: list[Mark] = [Rule(y=epsilon, label="ε"), bound, moment.curve("worst", "worst left", 1)]
        plots = [Plot("True error", x, Axis("error", 0, 1), marks)]
        if setup[RUNS] > 1 and setup[TARGET] == "rectangle":  # otherwise runs end early, and drop out
            bad = moment.values("bad")
            chance = Curve(N, chance_of_a_bad_survivor(size, epsilon, N), "bound", 3, dotted=True)
            marks = [Rule(y=delta), chance, Curve(np.arange(len(bad)), bad, "measured", 1)]
            plots.insert(0, Plot("Chance a bad one is left", x, Axis("chance", 0, 1), marks))
        return plots

    def show(moment: Moment[Seen]) -> View:
        now, charts = moment.now, [board(moment.now), *curves(moment)]
        if not now.N:
            text = (
                "Every rectangle is a candidate, and the shade is how many call a cell +. "
                f"The bound asks for {enough:,} samples."
            )
            return View(charts, [rule], text)
        values = {"H": size, "delta": delta, "N": now.N}
        calc = Calc(rule, "(ln(H) + ln(1/delta))/N", consistent_error(size, delta, now.N), values)
        gone = int(moment.before.alive.sum() - now.alive.sum())
        text = (
            f"A {'positive' if target[now.x] else 'negative'} sample ruled out {count(gone, 'rectangle')}. "
        )
        if now.alive.any():
            bad = int((errors[now.alive] >= epsilon).sum())
            text += f"The worst one left has true error {num(track(now)['worst'])}; "
            text += f"bad ones (error ≥ {num(epsilon)}) left: {bad:,}."
        else:
            text += "None is left: the truth is not in H, and this bound has nothing to apply to."
        prompt = (
            "With |H| = @H, δ = @delta and N = @N, what bounds the true error of a consistent hypothesis?"
        )
        return View(charts, [calc], text, Predict(prompt, calc))

    def result(end: Moment[Seen]) -> dict[str, object]:
        left = {"hypotheses": size, "left": int(end.now.alive.sum()), "samples_needed": enough}
        return {**left, "worst_error": track(end.now).get("worst")}

    return Run(first, steps, limit, show, result, track, subject=f"a hidden {setup[TARGET]}")


LAB = old_lab(
    "version-space",
    "The version space",
    [SIDE, TARGET, EPSILON, DELTA, SAMPLES, RUNS],
    start,
    [eliminate, consistent_error],
    [
        Preset(
            "How often it fails",
            "Over 200 runs, the share with a bad rectangle left is under δ = 0.05 well before the "
            "111 samples asked for.",
            {"runs": 200},
            lambda run: run.result["samples_needed"] == 111 and run.end.values("bad")[85] < 0.05,
        ),
        Preset(
            "A larger space",
            "Nearly four times as many rectangles need only 13 more samples: the bound grows with ln |H|.",
            {"side": 14, "samples": 124},
            lambda run: run.result["samples_needed"] == 124 and run.result["worst_error"] < 0.1,
        ),
        Preset(
            "Truth outside H",
            "No rectangle fits a corner. The version space empties, and only the agnostic bound is left.",
            {"concept": "corner"},
            lambda run: run.result["left"] == 0,
        ),
    ],
)
