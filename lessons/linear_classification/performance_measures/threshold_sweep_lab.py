"""The threshold-sweep lab: a confusion matrix for every threshold, and the curves that they trace."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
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
    InputError,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Number,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Rule,
    Setup,
    Tally,
    Tracked,
    Working,
    count,
    num,
)
from lessons.linear_classification.performance_measures.sweep_picture import (
    MOST_LISTED,
    Quadrants,
    direction,
    roc_axes,
    roc_plot,
)
from lessons.views.boundary import MOST_FEATURES, labelled_table

SAMPLES = Integer("samples", 10, "How many scores to make up", 4, 2000)
POSITIVES = Number("positives", 0.5, "The share of them that are truly positive", 0.01, 0.99)
SEPARATION = Number("separation", 1.5, "The gap between the classes' scores, in standard deviations", 0, 6)
FOLDS = 5
SMALL_STREAM = 91  # its first ten scores make a curve that turns early and often
RATIOS = r"\text{precision} = TP/(TP + FP), \quad \text{recall} = TP/(TP + FN)"


def _scores(setup: Setup) -> Table:
    """One column of scores, with the true classes."""
    if not setup.data:
        N = setup[SAMPLES]
        t = (np.arange(N) < np.clip(round(setup[POSITIVES] * N), 1, N - 1)).astype(float)
        rng = setup.rng(SMALL_STREAM if N <= MOST_LISTED else 0)
        scores = sigmoid(rng.normal(setup[SEPARATION] * (t - 0.5)))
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
    knob = Knob(SEPARATION, values=(0, 0.5, 1, 1.5, 2, 3, 6))
    formulas = [RATIOS]
    colours = {"▲": 1, "●": 0}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = _scores(setup)
        self.scores, self.t = data.X[:, 0], data.t
        self.P, self.N = int(data.t.sum()), int((1 - data.t).sum())
        self.thresholds = np.unique(self.scores)[::-1]
        self.all_negative = Cut(np.inf, Confusion(0, 0, self.P, self.N), np.nan, 0, 0)
        self.quadrants = Quadrants(self.scores, self.t)
        self.limit, self.subject, self.notes = len(self.thresholds), data.name, data.notes

    def steps(self, rng: Generator) -> Iterator[Cut]:
        return threshold_sweep(self.scores, self.t)

    def best(self, moment: Moment[Cut]) -> tuple[float, float]:
        """The most accurate threshold so far, and its accuracy."""
        accuracies = moment.values("accuracy")
        n = int(accuracies.argmax())
        return float(self.thresholds[n - 1]) if n else np.inf, float(accuracies[n])

    def roc(self, moment: Moment[Cut]) -> tuple[Vector, Vector]:
        return moment.values("false_positive_rate"), moment.values("recall")

    def crossed(self, moment: Moment[Cut]) -> tuple[int, int]:
        """How many positives and negatives the threshold has just passed."""
        now, before = moment.step.matrix, (moment.before or self.all_negative).matrix
        return now.TP - before.TP, now.FP - before.FP

    def headline(self, moment: Moment[Cut]) -> str:
        if moment.now is None:
            return f"{len(self.t):,} samples in order of score. The threshold starts above them all"
        if moment.stopped == "finished":
            return f"Each threshold gave one point. The curve's area is {num(moment.now.area)} (1 is perfect)"
        hits, alarms = self.crossed(moment)
        crossed = [(n, glyph) for n, glyph in ((hits, "▲"), (alarms, "●")) if n]
        passed = " and ".join(f"{'one' if n == 1 else n} {glyph}" for n, glyph in crossed)
        grows = "TP and FP grow" if hits and alarms else "TP grows" if hits else "FP grows"
        return f"The threshold drops past {passed}: {grows}, so the curve moves {direction(hits > 0, alarms > 0)}"

    def picture(self, moment: Moment[Cut]) -> list[Chart]:
        now = moment.now or self.all_negative
        roc = roc_plot(*self.roc(moment), now.area if moment.stopped == "finished" else None)
        tradeoff: list[Mark] = [
            Rule(y=self.P / (self.P + self.N), label="chance"),
            Curve(moment.values("recall")[1:], moment.values("precision") if moment.n else [], "", 2),
        ]
        return [
            Panels([self.quadrants.plot(now, now.threshold), roc], (6, 5), title=self.headline(moment)),
            Plot("Precision and recall", Axis("recall", 0, 1), Axis("precision", 0, 1), tradeoff),
            moment.gauge("accuracy", optional=True),
        ]

    def opening(self) -> str:
        return (
            "Each step lowers the threshold past one score. So far nothing is called positive. "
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
                f"accuracy first reached its peak of {peak:.0%}, {where}."
            )
        now, (hits, alarms) = moment.step.matrix, self.crossed(moment)
        passed = [count(n, noun) for n, noun in ((hits, "positive"), (alarms, "negative")) if n]
        return (
            f"At {num(moment.step.threshold)} the threshold takes in {' and '.join(passed)}. The false positive "
            f"rate is FP/(FP + TN) = {now.FP:,}/{self.N:,}. Accuracy is {now.accuracy:.0%} and F1 is {now.f1:.2f}."
        )

    def working(self, moment: Moment[Cut]) -> Working:
        return list(_worked_ratios(moment.step).values())

    def question(self, moment: Moment[Cut]) -> Questions:
        cut, (rates, recalls) = moment.step, self.roc(moment)
        name = "recall" if moment.n % 2 else "precision"
        roc, quadrants = roc_plot(rates[:-1], recalls[:-1]), self.quadrants.plot(cut, cut.threshold)

        def with_guess(guess: Vector) -> Chart:
            scale = Tally(
                name, ["yours", "true"], [guess[0], getattr(cut, name)], 1, colours=["guess", "now"]
            )
            return Panels(
                [quadrants, Panels([roc_plot(rates, recalls), scale], (3, 1), down=True)],
                (6, 5),
                title=self.headline(moment),
            )

        ratio = Predict(
            f"What is the {name} now, from 0 to 1?",
            _worked_ratios(cut)[name],
            seen=cut.matrix._asdict(),
            picture=Panels(
                [quadrants, roc], (6, 5), title="The counts have changed; the curve has not moved yet"
            ),
            with_guess=with_guess,
        )
        return [*self.ask_direction(moment), ratio]

    def ask_direction(self, moment: Moment[Cut]) -> list[Pick]:
        """It is asked when one sample crosses, and a move is long enough to see."""
        (hits, alarms), (rates, recalls) = self.crossed(moment), self.roc(moment)
        x, y = rates[-2], recalls[-2]
        if hits + alarms > 1 or max(self.P, self.N) > MOST_LISTED or max(x, y) == 1:
            return []
        quadrants = self.quadrants.plot(moment.before or self.all_negative, moment.step.threshold)
        spots = [(x, y + 1 / self.P), (x + 1 / self.N, y)]
        roc: list[Mark] = [
            Curve(rates[:-1], recalls[:-1], colour="text"),
            Points(x, y, colour="now", glyph="○"),
        ]
        roc += [Points(across, up, colour="text", glyph=way) for (across, up), way in zip(spots, "↑→")]
        pick = Pick(
            "The threshold drops past the ringed sample. Which way does the ROC curve move?",
            ["a step up", "a step to the right"],
            [alarms],
            spots,
            panel=1,
            why="A ▲ adds to TP, and a ● adds to FP.",
            picture=Panels(
                [quadrants, roc_axes(roc)], (6, 5), title="The ringed sample is the next to be called +"
            ),
        )
        return [pick]

    def joint_picture(self, moment: Moment[Cut], rival: Rival) -> Chart | None:
        mine = Curve(*self.roc(moment), rival.names[0], "text")
        return roc_axes([mine, Curve(*self.roc(rival.moment), rival.names[1], "rival", dotted=True)])

    def difference(self, moment: Moment[Cut], rival: Rival) -> str:
        mine, theirs = (num(each.now.area if each.now else 0) for each in (moment, rival.moment))
        return f"The area under the curve so far is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."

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
