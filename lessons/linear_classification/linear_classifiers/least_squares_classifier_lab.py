"""The least-squares classifier, and what far-away points do to it."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.classification.discriminants import (
    Refit,
    least_squares_classifier,
    one_of_k,
    refit_as_rows_drift,
)
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Contour,
    Integer,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.boundary import ANY_DATASET, SAMPLES, BoundaryView, error_plot, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.linear import INTERCEPT, Linear

DATASET = replace(ANY_DATASET, options=(*ANY_DATASET.options, "in-a-row"))
OUTLIERS = Integer("outliers", 5, "How many points of the last class drift away", 0, 20, with_file="0")
STEPS = 20
STRIDE = 0.4  # standard deviations
RULE = r"W = (\Phi^\top \Phi)^{-1} \Phi^\top T, \quad \text{predict } \argmax_k w_k^\top \phi"


def _lead(W: Matrix) -> Vector:
    """The last class's weights less the first's. With two classes, that is the fit to targets of ±1."""
    return W[:, -1] - W[:, 0]


def start(setup: Setup) -> Run[Refit]:
    data = labelled_table(setup, 10, one_class=True)
    model = Linear(setup, data.X)
    t, K = data.t, len(data.classes)
    T = one_of_k(t, K)
    first = Refit(0, data.X, least_squares_classifier(data.X, T, model.intercept))
    slopes = _lead(first.W)[int(model.intercept) :]
    members = np.flatnonzero(t == K - 1)
    rows = members[np.argsort(-data.X[members] @ slopes)][: min(setup[OUTLIERS], len(members) - 1)]
    # Away from the boundary, and a little sideways, so that the fit turns as well as shifts.
    spread = data.X.std(axis=0)
    away = slopes * spread
    if len(away) > 1:
        away[:2] += 0.8 * np.array([away[1], -away[0]])
    direction = spread * away / (np.linalg.norm(away) or 1)
    shifts = np.arange(1, STEPS + 1) * STRIDE if len(rows) else np.empty(0)
    drifting = np.isin(np.arange(len(t)), rows)
    home = BoundaryView(data)
    widest = BoundaryView(
        replace(
            data, X=np.vstack([data.X, data.X[rows] + STEPS * STRIDE * direction]), t=np.append(t, t[rows])
        )
    )
    at_first = Contour(home.field(lambda X: model.design(X) @ _lead(first.W)), 0, "at first", "good", True)
    drawn = np.union1d(np.arange(0, len(t), len(t) // MOST_DRAWN + 1), rows)

    def guesses(step: Refit) -> Vector:
        return np.asarray((model.design(step.X) @ step.W).argmax(axis=1))

    def narrate(moment: Moment[Refit]) -> str:
        guessed = guesses(moment.now)
        wrong, before = int((guessed != t).sum()), int((guesses(first) != t).sum())
        if moment.n:
            text = f"The marked points have drifted {num(moment.now.shift)} standard deviations into their own side."
            return f"{text} The new fit misclassifies {count(wrong, 'point')}, against {before:,} at first."
        text = f"Least squares on the labels misclassifies {wrong:,} of {len(t):,} points."
        recalls = [np.mean(guessed[t == k] == k) for k in range(K) if k in t]
        if K > 2 and min(recalls) < 0.5:
            text += f" Most of {data.classes[int(np.argmin(recalls))][:20]} is masked: another score tops its own."
        return text + " Each step moves the marked points further into their own side." * bool(len(rows))

    def show(moment: Moment[Refit]) -> View:
        now = moment.now
        view = BoundaryView(replace(data, X=now.X))
        view.x, view.y = widest.x, widest.y
        extra: list[Mark] = [view.picked(rows, "", "◆")] * bool(len(rows))
        scores = model.design(now.X[drawn]) @ now.W
        if K == 2:
            extra += [at_first] * bool(moment.n)
            plane = view.plot(*extra, score=lambda X: model.design(X) @ _lead(now.W))
            y = scores[:, 1] - scores[:, 0]
            marks: list[Mark] = [
                Rule(x=0),
                Rule(x=1, label="target ±1", colour="good"),
                Rule(x=-1, colour="good"),
            ]
            marks += [Points(y[t[drawn] == k], drawn[t[drawn] == k] + 1, "", k) for k in range(K)]
            marks.append(Points(y[drifting[drawn]], drawn[drifting[drawn]] + 1, "", "warning", "◆"))
            side = Plot("Scores y", Axis("y", -2.5, 2.5), Axis("row", 0, len(t) + 1, whole=True), marks)
        else:
            plane = view.plot(*extra, classify=lambda X: (model.design(X) @ now.W).argmax(axis=1))
            marks = [Points(now.X[drawn, 0], scores[:, k], "", k, "•") for k in range(K)]
            side = Plot("Each class's score", view.x, Axis("y", -0.5, 1.3), marks)
        charts = [plane, side, error_plot(moment, STEPS)]
        if not len(rows):
            return View(charts, [RULE], narrate(moment))
        score = model.design(now.X[rows])[0] @ (_lead(now.W) if K == 2 else now.W[:, -1])
        loss = Calc(r"\text{An outlier's loss: } (y - t)^2", "(y - 1)^2", (score - 1) ** 2, {"y": score})
        ask = "An outlier with target t = 1 now scores y = @y. What is its squared error?"
        return View(charts, [RULE, loss], narrate(moment), Predict(ask, loss))

    return Run(
        first=first,
        steps=lambda rng: refit_as_rows_drift(data.X, T, drifting, direction, shifts, model.intercept),
        limit=STEPS,
        show=show,
        result=lambda end: {
            "w": _lead(end.now.W) if K == 2 else end.now.W.T,
            "error": np.mean(guesses(end.now) != t),
        },
        track=lambda step: {"error": np.mean(guesses(step) != t)},
        subject=data.name,
        notes=(*data.notes, *["w is the fit to targets of −1 and +1."] * (K == 2 and bool(setup.data))),
        editable=home.editable,
    )


LAB = old_lab(
    "least-squares-classifier",
    "Least squares as a classifier",
    [DATASET, OUTLIERS, SAMPLES, INTERCEPT, LABELLED_POINTS],
    start,
    [refit_as_rows_drift, least_squares_classifier],
    [
        Preset(
            "Too right",
            "Eight points go ever deeper into their own side, and drag the boundary into mistakes.",
            {"outliers": 8},
            lambda run: run.result["error"] >= run.end.values("error")[0] + 0.1,
        ),
        Preset(
            "Three in a row",
            "Two lines would separate these classes, but the middle one's score is flat, and is often beaten.",
            {"dataset": "in-a-row", "outliers": 0, "samples": 90},
            lambda run: run.result["error"] > 0.15,
        ),
        Preset(
            "A triangle",
            "With round clouds at the corners of a triangle, and no outliers, least squares does well.",
            {"dataset": "three", "outliers": 0},
            lambda run: run.result["error"] < 0.1,
        ),
    ],
    file="table",
)
