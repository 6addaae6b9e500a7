"""The threshold-sweep lab: a confusion matrix for every threshold, and the curves that they trace."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.classification.logistic_regression import fit_logistic
from algorithms.classification.performance import (
    Confusion,
    Cut,
    precision,
    recall,
    threshold_sweep,
)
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
    Lab,
    Label,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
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


PRESETS = [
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
]


def _worked_ratios(cut: Cut) -> dict[str, Calc]:
    cells = cut.matrix._asdict()
    return {
        "precision": Calc(r"\text{precision} = TP/(TP + FP)", "TP/(TP + FP)", cut.precision, cells),
        "recall": Calc(r"\text{recall} = TP/(TP + FN)", "TP/(TP + FN)", cut.recall, cells),
    }


class ThresholdSweep(Lab[Cut]):
    title = "Sweeping the threshold"
    params = [SAMPLES, POSITIVES, SEPARATION]
    rules, loops = [precision, recall], [threshold_sweep]
    formulas = [RATIOS]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = _scores(setup)
        self.scores, self.t = data.X[:, 0], data.t
        self.P, self.N = int(data.t.sum()), int((1 - data.t).sum())
        self.thresholds = np.unique(self.scores)[::-1]
        self.all_negative = Cut(np.inf, Confusion(0, 0, self.P, self.N), np.nan, 0, 0)
        self.axis = Axis.around(data.features[0], self.scores, margin=0.08)
        self.clouds = [self.cloud(0), self.cloud(1)]
        self.limit, self.subject, self.notes = len(self.thresholds), data.name, data.notes

    def steps(self, rng: Generator) -> Iterator[Cut]:
        return threshold_sweep(self.scores, self.t)

    def best(self, moment: Moment[Cut]) -> tuple[float, float]:
        """The most accurate threshold so far, and its accuracy."""
        accuracies = moment.values("accuracy")
        n = int(accuracies.argmax())
        return float(self.thresholds[n - 1]) if n else np.inf, float(accuracies[n])

    def picture(self, moment: Moment[Cut]) -> list[Chart]:
        now = moment.now or self.all_negative
        roc: list[Mark] = [
            Curve([0, 1], [0, 1], "", "muted", dotted=True),
            moment.curve("recall", "", 2, "false_positive_rate"),
            Points(now.matrix.false_positive_rate, now.recall, "", "warning", "●"),
        ]
        tradeoff: list[Mark] = [
            Rule(y=self.P / (self.P + self.N), label="chance"),
            Curve(moment.values("recall")[1:], moment.values("precision") if moment.n else [], "", 2),
        ]
        cells = np.reshape(now.matrix, (2, 2)).astype(float)
        called, truly = ["called +", "called −"], ["truly +", "truly −"]
        return [
            self.strip(now),
            Plot("ROC curve", Axis("false positive rate", 0, 1), Axis("recall", 0, 1), roc),
            Grid("Confusion matrix", cells, 0, max(self.P, self.N), 0, rows=called, columns=truly),
            Plot("Precision and recall", Axis("recall", 0, 1), Axis("precision", 0, 1), tradeoff),
        ]

    def cloud(self, k: int) -> Points:
        """The scores of class k, on three lines so that near ones stay apart."""
        own = np.sort(self.scores[self.t == k])
        own = own[:: len(own) // MOST_DRAWN + 1]
        return Points(own, k - 0.3 + 0.2 * (np.arange(len(own)) % 3), "", k)

    def strip(self, now: Cut) -> Plot:
        at = min(now.threshold, float(self.axis.across(40)[-2]))
        left, right = self.axis.across(8)[[1, -2]]
        corners = [
            Label(x, k + 0.4, f"{name} {getattr(now.matrix, name):,}", "good" if name[0] == "T" else "bad")
            for name, x, k in (("FN", left, 1), ("TP", right, 1), ("TN", left, 0), ("FP", right, 0))
        ]
        line = Rule(x=at, label="threshold: right of it is called +", colour="warning")
        return Plot(
            "Scores by true class", self.axis, Axis.of("class", ["−", "+"]), [line, *self.clouds, *corners]
        )

    def opening(self) -> str:
        return (
            "The threshold is above every score, so nothing is called positive. "
            f"Accuracy is already {self.all_negative.matrix.accuracy:.0%}."
        )

    def narration(self, moment: Moment[Cut]) -> str:
        if moment.stopped:
            threshold, peak = self.best(moment)
            where = (
                f"at threshold {num(threshold)}" if np.isfinite(threshold) else "with nothing called positive"
            )
            return (
                f"Everything is called positive. The area under the ROC curve is {num(moment.step.area)}; "
                f"accuracy peaked at {peak:.0%}, {where}."
            )
        now, before = moment.step.matrix, (moment.before or self.all_negative).matrix
        hits, alarms = now.TP - before.TP, now.FP - before.FP
        passed = [count(n, noun) for n, noun in ((hits, "positive"), (alarms, "negative")) if n]
        move = "diagonally" if hits and alarms else "up" if hits else "right"
        return (
            f"At {num(moment.step.threshold)} the threshold takes in {' and '.join(passed)}, "
            f"so the ROC curve moves {move}. Accuracy is {now.accuracy:.0%} and F1 is {now.f1:.2f}."
        )

    def working(self, moment: Moment[Cut]) -> Working:
        return list(_worked_ratios(moment.step).values())

    def question(self, moment: Moment[Cut]) -> Questions:
        name = "precision" if moment.n % 2 else "recall"
        ask = f"Next, TP = @TP, FP = @FP, FN = @FN and TN = @TN. What is the {name}?"
        return [Predict(ask, _worked_ratios(moment.step)[name])]

    def track(self, step: Cut | None) -> Tracked:
        now = step or self.all_negative
        rates = {
            "accuracy": now.matrix.accuracy,
            "recall": now.recall,
            "false_positive_rate": now.matrix.false_positive_rate,
        }
        return {**rates, "precision": now.precision} if step else rates

    def result(self, end: Moment[Cut]) -> Result:
        now = end.now or self.all_negative
        found = {
            "threshold": now.threshold,
            **now.matrix._asdict(),
            **self.track(end.now),
            "f1": now.matrix.f1,
        }
        if end.stopped:
            threshold, peak = self.best(end)
            found |= {"auc": now.area, "best_threshold": threshold, "best_accuracy": peak}
        return found
