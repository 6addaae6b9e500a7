"""The AdaBoost lab."""

from dataclasses import replace

import numpy as np

from algorithms.selection.adaboost import Round, adaboost, best_stump, reweight, weighted_vote
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Bars,
    Calc,
    InputError,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Rule,
    Setup,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_selection.limits import require_small
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView, labelled_table

ROUNDS = Integer("rounds", 40, "The most stumps to add", 1, 300)
FLIP = Number("flip", 0, "The share of the labels to flip, as noise", 0, 0.4)
MOST_CELLS, MOST_FEATURES = 5_000_000, 200
WHY = "every round tries every cut"
RULE = r"\alpha = \tfrac{1}{2} \ln \tfrac{1 - \epsilon}{\epsilon}"


def start(setup: Setup) -> Run[Round]:
    data = labelled_table(setup, limit=RowLimit(MOST_CELLS // 25, WHY), encoding="one-hot")
    N, M = data.X.shape
    require_small(data, MOST_CELLS // max(M, 25), MOST_FEATURES, WHY)
    flipped = setup.rng(1).permutation(N) < round(setup[FLIP] * N)
    data = replace(data, t=np.where(flipped, 1 - data.t, data.t))
    view, X, t = BoundaryView(data), data.X, 2 * data.t - 1
    if next(adaboost(X, t), None) is None:
        raise InputError("No stump does better than chance on these points, so boosting cannot start.")

    def mistakes(step: Round) -> int:
        return int(np.sum(t * step.score <= 0))

    def boundary(now: Round) -> Plot:
        if not now.committee:
            return view.plot(title="The data")
        h = now.committee[-1][1]
        cuts: list[Mark] = [Rule(x=h.threshold), Rule(y=h.threshold)]
        heaviest = np.argsort(-now.weights, kind="stable")[:5]
        heavy = heaviest[now.weights[heaviest] > 1.2 / N]
        return view.plot(
            *cuts[h.feature : h.feature + 1],
            *(view.picked(heavy[data.t[heavy] == c], "heaviest" * (1 - c), "●▲"[c], "text") for c in (0, 1)),
            classify=lambda rows: weighted_vote(now.committee, rows) > 0,
            title=f"The vote of {count(len(now.committee), 'stump')}",
        )

    def weights(now: Round) -> Plot:
        rows = np.sort(np.argsort(-now.weights, kind="stable")[:100])
        groups = [(rows[~flipped[rows]], "", 0), (rows[flipped[rows]], "flipped", 6)]
        bars = [
            Bars(each + 1, N * now.weights[each], name, colour) for each, name, colour in groups if len(each)
        ]
        top = 5 * np.ceil(N * now.weights.max() / 5)
        return Plot("The weights", Axis("row", 0, N + 1, whole=True), Axis("weight × N", 0, top), bars)

    def show(moment: Moment[Round]) -> View:
        now = moment.now
        curves = [moment.curve("stump", "stump's ε", 3), moment.curve("training", "the vote", 2)]
        errors = Plot(
            "Training error", Axis.steps(moment.n, setup[ROUNDS], "round"), Axis("error", 0, 0.5), curves
        )
        charts = [boundary(now), errors, weights(now)]
        if moment.n == 0:
            return View(
                charts, [RULE], f"All {N} rows start with the same weight. Each round adds one stump."
            )
        alpha, h = now.committee[-1]
        answer, feature = data.classes[h.sign > 0][:20], data.features[h.feature][:20]
        text = f"The stump says {answer} when {feature} > {num(h.threshold)}. "
        if now.error == 0:
            return View(charts, [RULE], text + "It makes no mistake, so it decides alone and boosting stops.")
        text += f"Half of the weight now lies on its {count(int(np.sum(h(X) != t)), 'mistake')}. "
        text += f"The vote gets {count(mistakes(now), 'row')} wrong."
        calc = Calc(RULE, "0.5*ln((1 - e)/e)", alpha, {"e": now.error})
        return View(
            charts, [calc], text, Predict("The next stump's weighted error is @e. What is its say α?", calc)
        )

    def result(end: Moment[Round]) -> dict[str, object]:
        stumps = [
            {
                "feature": data.features[h.feature],
                "threshold": h.threshold,
                "above": data.classes[h.sign > 0],
                "alpha": alpha,
            }
            for alpha, h in end.now.committee
        ]
        noisy = {"weight_on_flipped": end.now.weights[flipped].sum()} if flipped.any() else {}
        return {"training_mistakes": mistakes(end.now), **noisy, "stumps": stumps}

    return Run(
        first=Round((), np.nan, np.full(N, 1 / N), np.zeros(N)),
        steps=lambda rng: adaboost(X, t),
        limit=setup[ROUNDS],
        show=show,
        result=result,
        track=lambda step: {
            "stump": step.error,
            "training": mistakes(step) / N if step.committee else np.nan,
        },
        subject=data.name,
        notes=data.notes,
        editable=None if flipped.any() else view.editable,
    )


LAB = old_lab(
    "adaboost",
    "AdaBoost",
    [replace(DATASET, default="moons"), SAMPLES, ROUNDS, FLIP, LABELLED_POINTS],
    start,
    [adaboost, reweight, best_stump],
    [
        Preset(
            "Round a ring",
            "No stump can enclose anything, but their weighted vote gets every point of both rings right.",
            {"dataset": "rings"},
            lambda run: run.result["training_mistakes"] == 0,
        ),
        Preset(
            "Noisy labels",
            "One label in ten is flipped. These draw more than their share of weight, and bend the boundary.",
            {"dataset": "separable", "flip": 0.1},
            lambda run: run.result["weight_on_flipped"] > 0.2,
        ),
    ],
    file="table",
)
