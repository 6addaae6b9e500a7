"""The threshold-sweep lab: a confusion matrix for every threshold, and the curves that they trace."""

from dataclasses import replace

import numpy as np

from algorithms.classification.logistic_regression import fit_logistic
from algorithms.classification.performance import Confusion, Cut, threshold_sweep
from algorithms.probabilities import sigmoid
from algorithms.problems.scaling import Scaling, with_intercept
from algorithms.selection.validation import deal
from lessons.data.table import Table
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Curve,
    Grid,
    InputError,
    Integer,
    Label,
    Mark,
    Moment,
    Number,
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
from lessons.views.boundary import MOST_FEATURES, labelled_table
from lessons.views.fit import MOST_DRAWN

SAMPLES = Integer("samples", 30, "How many scores to make up", 4, 2000)
POSITIVES = Number("positives", 0.5, "The share of them that are truly positive", 0.01, 0.99)
SEPARATION = Number("separation", 1.5, "The gap between the classes' scores, in standard deviations", 0, 6)
FOLDS = 5
RATIOS = r"\text{precision} = TP/(TP + FP), \quad \text{recall} = TP/(TP + FN)"


def _scores(setup: Setup) -> Table:
    """One column of scores, with the true classes."""
    if not setup.data:
        N = setup[SAMPLES]
        t = (np.arange(N) < np.clip(round(setup[POSITIVES] * N), 1, N - 1)).astype(float)
        scores = sigmoid(setup.rng().normal(setup[SEPARATION] * (t - 0.5)))
        return Table("made-up scores", scores.round(3)[:, None], t, ("score",), "class")
    data = labelled_table(setup, 2, MOST_FEATURES)
    if len(data.features) == 1:
        return replace(data, notes=(*data.notes, "The one feature is used as the score."))
    k = min(FOLDS, int(data.t.sum()), int((1 - data.t).sum()))
    if k < 2:
        raise InputError("Held-out scores need two rows of each class; or name one score with --features.")
    log_odds, by_class = np.empty(len(data.t)), np.argsort(data.t, kind="stable")
    for places in deal(len(data.t), k):  # in class order, so that the folds share both classes evenly
        held, rest = by_class[places], np.delete(by_class, places)
        Phi = with_intercept(Scaling.standard(data.X[rest]).apply(data.X))
        penalty = np.append(0, np.ones(len(data.features)))
        log_odds[held] = Phi[held] @ fit_logistic(Phi[rest], data.t[rest], penalty)
    note = f"The scores are held-out log-odds of a logistic regression (λ = 1), from {k} folds."
    return replace(data, X=log_odds[:, None], features=("log-odds",), notes=(*data.notes, note))


def start(setup: Setup) -> Run[Cut]:
    data = _scores(setup)
    scores, t = data.X[:, 0], data.t
    P, N = int(t.sum()), int((1 - t).sum())
    axis = Axis.around(data.features[0], scores, margin=0.08)
    first = Cut(np.inf, Confusion(0, 0, P, N), 0)
    clouds: list[Mark] = []
    for k in (0, 1):
        own = np.sort(scores[t == k])[:: (N, P)[k] // MOST_DRAWN + 1]
        clouds.append(Points(own, k - 0.3 + 0.2 * (np.arange(len(own)) % 3), "", k))

    def best(moment: Moment[Cut]) -> tuple[float, float]:
        accuracies = moment.values("accuracy")
        n = int(accuracies.argmax())
        return float(np.unique(scores)[-n]) if n else np.inf, float(accuracies[n])

    def narrate(moment: Moment[Cut]) -> str:
        now, before = moment.now.matrix, moment.before.matrix
        if moment.n == 0:
            return (
                "The threshold is above every score, so nothing is called positive. "
                f"Accuracy is already {now.accuracy:.0%}."
            )
        if moment.stopped:
            threshold, accuracy = best(moment)
            where = (
                f"at threshold {num(threshold)}" if np.isfinite(threshold) else "with nothing called positive"
            )
            return (
                f"Everything is called positive. The area under the ROC curve is {num(moment.now.area)}; "
                f"accuracy peaked at {accuracy:.0%}, {where}."
            )
        hits, alarms = now.TP - before.TP, now.FP - before.FP
        passed = [count(n, noun) for n, noun in ((hits, "positive"), (alarms, "negative")) if n]
        move = "diagonally" if hits and alarms else "up" if hits else "right"
        text = (
            f"At {num(moment.now.threshold)} the threshold takes in {' and '.join(passed)}, "
            f"so the ROC curve moves {move}."
        )
        return f"{text} Accuracy is {now.accuracy:.0%} and F1 is {now.f1:.2f}."

    def show(moment: Moment[Cut]) -> View:
        matrix, at = moment.now.matrix, min(moment.now.threshold, float(axis.across(40)[-2]))
        left, right = axis.across(8)[[1, -2]]
        corners = [
            Label(x, k + 0.4, f"{name} {getattr(matrix, name):,}", "good" if name[0] == "T" else "bad")
            for name, x, k in (("FN", left, 1), ("TP", right, 1), ("TN", left, 0), ("FP", right, 0))
        ]
        strip = [Rule(x=at, label="threshold: right of it is called +", colour="warning"), *clouds, *corners]
        fpr, tpr = matrix.false_positive_rate, matrix.recall
        recalls = moment.values("recall")
        roc: list[Mark] = [
            Curve([0, 1], [0, 1], "", "muted", dotted=True),
            moment.curve("recall", "", 2, "false_positive_rate"),
            Points(fpr, tpr, "", "warning", "●"),
        ]
        tradeoff: list[Mark] = [
            Rule(y=P / (P + N), label="chance"),
            Curve(recalls[1:], moment.values("precision") if moment.n else [], "", 2),
        ]
        charts: list[Chart] = [
            Plot("Scores by true class", axis, Axis.of("class", ["−", "+"]), strip),
            Plot("ROC curve", Axis("false positive rate", 0, 1), Axis("recall", 0, 1), roc),
            Grid(
                "Confusion matrix",
                np.reshape(matrix, (2, 2)).astype(float),
                0,
                max(P, N),
                0,
                rows=["called +", "called −"],
                columns=["truly +", "truly −"],
            ),
            Plot("Precision and recall", Axis("recall", 0, 1), Axis("precision", 0, 1), tradeoff),
        ]
        if moment.n == 0:
            return View(charts, [RATIOS], narrate(moment))
        cells = matrix._asdict()
        precision = Calc(r"\text{precision} = TP/(TP + FP)", "TP/(TP + FP)", matrix.precision, cells)
        recall = Calc(r"\text{recall} = TP/(TP + FN)", "TP/(TP + FN)", tpr, cells)
        word, asked = ("precision", precision) if moment.n % 2 else ("recall", recall)
        ask = f"Next, TP = @TP, FP = @FP, FN = @FN and TN = @TN. What is the {word}?"
        return View(charts, [precision, recall], narrate(moment), Predict(ask, asked))

    def track(step: Cut) -> dict[str, float]:
        names = ["accuracy", "recall", "false_positive_rate"] + ["precision"] * (step is not first)
        return {name: getattr(step.matrix, name) for name in names}

    def result(end: Moment[Cut]) -> dict[str, object]:
        threshold, accuracy = best(end)
        found: dict[str, object] = {
            "threshold": end.now.threshold,
            **end.now.matrix._asdict(),
            **track(end.now),
            "f1": end.now.matrix.f1,
        }
        if end.stopped:
            found |= {"auc": end.now.area, "best_threshold": threshold, "best_accuracy": accuracy}
        return found

    return Run(
        first=first,
        steps=lambda rng: threshold_sweep(scores, t),
        limit=len(np.unique(scores)),
        show=show,
        result=result,
        track=track,
        subject=data.name,
        notes=data.notes,
    )


LAB = old_lab(
    "threshold-sweep",
    "Sweeping the threshold",
    [SAMPLES, POSITIVES, SEPARATION],
    start,
    [threshold_sweep],
    [
        Preset(
            "Rare positives",
            "With 5% positives, calling everything negative is 95% accurate. Watch precision, not accuracy.",
            {"samples": 200, "positives": 0.05},
            lambda run: run.end.values("accuracy")[0] == 0.95 and run.result["best_accuracy"] < 0.98,
        ),
        Preset(
            "No signal",
            "Scores that ignore the class give an ROC curve along the diagonal, with an area near ½.",
            {"samples": 200, "separation": 0},
            lambda run: abs(run.result["auc"] - 0.5) < 0.08,
        ),
        Preset(
            "A clean gap",
            "Every positive outscores every negative, so the curve goes through the top left corner.",
            {"separation": 6},
            lambda run: run.result["best_accuracy"] == 1,
        ),
    ],
    file="table",
)
