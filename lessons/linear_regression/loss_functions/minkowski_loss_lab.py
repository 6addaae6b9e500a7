"""The Minkowski loss lab."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.regression.minkowski import Best, best_constant, best_constants, expected_loss
from lessons.data.table import chosen_table
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Curve,
    InputError,
    Label,
    Mark,
    Moment,
    Number,
    Numbers,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    num,
)
from lessons.kit.legacy import Run, View, old_lab

Q = Number("q", 2, "The first exponent; each step lowers it", 0.1, 5)
TARGETS = Numbers("targets", (), "Your own targets, in place of the delivery times", "1,1,2,4,12")
DELIVERIES = np.repeat([1.0, 2, 3, 4, 5, 6, 9, 12, 16, 24], [2, 9, 3, 4, 3, 2, 2, 2, 1, 1])
MOST_TRIED = 2000  # below q = 1 every distinct target is tried against every other


def targets_of(setup: Setup) -> tuple[Vector, str, str, tuple[str, ...]]:
    """The targets, their name, the problem's name, and notes on the file."""
    if setup[TARGETS]:
        return np.array(setup[TARGETS]), "t", "your targets", ()
    if setup.data is None:
        return DELIVERIES, "days", "made-up delivery times", ()
    table = chosen_table(setup, "regression")
    assert table.usage is not None
    setup.report(replace(table.usage, features=()))
    return table.t, table.target, table.name, (*table.notes, "A constant prediction uses only the target.")


def histogram(targets: Vector, t: Vector, counts: Vector) -> Bars:
    """A bar for each value if they are well spaced, and otherwise 24 bins."""
    space = float(np.diff(t).min()) if len(t) > 1 else 1.0
    if t[-1] - t[0] <= 40 * space:
        return Bars(t, counts, "", "muted", 0.7 * space)
    heights, edges = np.histogram(targets, 24)
    return Bars((edges[1:] + edges[:-1]) / 2, heights, "", "muted", edges[1] - edges[0])


def start(setup: Setup) -> Run[Best]:
    targets, name, subject, notes = targets_of(setup)
    t, seen = np.unique(targets, return_counts=True)
    counts = seen.astype(float)
    powers = [setup[Q], *(tenths / 10 for tenths in range(50, 0, -1) if tenths / 10 < setup[Q]), 0.01]
    if len(t) > MOST_TRIED:
        limit = f"A q below 1 takes at most {MOST_TRIED:,} different targets, and {subject} has {len(t):,}"
        powers, notes = [q for q in powers if q >= 1], (*notes, f"{limit}, so the run ends at q = 1.")
        if not powers:
            raise InputError(f"{limit}; set q to 1 or more.")
    marks = {"mean": float(targets.mean()), "median": float(np.median(targets))}
    if powers[-1] < 1 and (counts == counts.max()).sum() == 1:
        marks["mode"] = float(t[counts.argmax()])
    x, bars = Axis.around(name, t), histogram(targets, t, counts)
    tallest, across = float(np.max(bars.y)), x.across(80)
    if powers[-1] < 1:  # the loss then dips sharply at each target
        across = np.union1d(across, t[np.argsort(-counts)[:40]])
    rules = [Rule(x=value, label=label, colour=colour) for colour, (label, value) in enumerate(marks.items())]
    levels = [Rule(y=rule.x, colour=rule.colour) for rule in rules]
    formula = r"E[L] = \tfrac{1}{N} \sum_n |t_n - y|^q"

    def show(moment: Moment[Best]) -> View:
        q, y, loss = moment.now
        main: list[Mark] = [*rules, bars, *[Label(y, 1.15 * tallest, "▼", "warning")] * bool(moment.n)]
        losses = expected_loss(t, counts, across, q)
        curve: list[Mark] = [Curve(across, losses, "", 3), Points(y, loss, "least", "warning", "◆")]
        path: list[Mark] = [*levels, moment.curve("y", "", "warning", against="q")]
        charts = [
            Plot(
                f"The best prediction ▼ for q = {q:g}" if moment.n else "The targets",
                x,
                Axis("count", 0, 1.15 * tallest, whole=True),
                main,
            ),
            Plot(
                "Loss of each prediction",
                x,
                Axis.around("mean loss", losses, losses.min() if np.isnan(y) else loss),
                curve,
            ),
            Plot(
                "The best prediction by q",
                Axis("q", 0, powers[0]),
                Axis.around(name, [*marks.values(), highest]),
                path,
            ),
        ]
        if not moment.n:
            return View(
                charts,
                [formula],
                "One number must stand for all of these targets. Which is best depends on the exponent q.",
            )
        far = float(t[np.abs(t - y).argmax()])
        cost = expected_loss(np.array([far]), np.ones(1), y, q)
        calc = Calc("", "abs(t - y)^q", cost, {"t": far, "y": y, "q": q}, "cost of the furthest target")
        same = [label for label, value in marks.items() if abs(value - y) <= 1e-9 * (x.high - x.low)]
        text = f"With q = {q:g} the best prediction is {num(y, 4)}" + (
            f", the {' and the '.join(same)}" if same else ""
        )
        if loss:
            text += f". The furthest target makes {num(100 * cost / (loss * len(targets)), 2)}% of the loss"
        ask = Predict("With q = @q, what does predicting @y cost when the target is @t?", calc)
        return View(charts, [formula, calc], f"{text}.", ask)

    def result(end: Moment[Best]) -> dict[str, object]:
        return {**(end.now._asdict() if end.n else {}), **marks}

    highest = best_constant(t, counts, max(powers[0], 1))
    return Run(
        Best(powers[0], np.nan, np.nan),
        lambda rng: best_constants(t, counts, powers),
        len(powers),
        show,
        result,
        track=lambda step: {} if np.isnan(step.y) else {"q": step.q, "y": step.y},
        subject=subject,
        notes=notes,
    )


LAB = old_lab(
    "minkowski-loss",
    "The Minkowski loss",
    [Q, TARGETS],
    start,
    [best_constants, best_constant, expected_loss],
    [
        Preset(
            "One wild target",
            "A single 60 drags the squared-loss answer beyond all the other targets. "
            "By q = 1 it has lost its pull.",
            {"targets": "1,2,2,2,3,3,4,5,60"},
            lambda run: run.end.values("y")[0] > 9 and run.end.values("y")[10] == 3,
        ),
        Preset(
            "Two humps",
            "The mean falls in the valley, where no target has ever been. A small q picks the taller hump.",
            {"targets": "1,2,2,2,2,2,3,11,12,12,12,13,13"},
            lambda run: 6 < run.end.values("y")[0] < 8 and run.result["y"] == 2,
        ),
        Preset(
            "Fear the worst",
            "At q = 5 the largest error rules, and the answer moves towards the middle of the range.",
            {"q": 5},
            lambda run: run.end.values("y")[0] > 9,
        ),
    ],
    file="table",
)
