"""The naive Bayes lab on a table, in which the features of one row give their evidence one by one."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.classification.feature_bayes import (
    Factor,
    Shares,
    fit_rows,
    held_out_row_accuracy,
    log_gaussian,
    log_likelihood,
    weigh_features,
)
from algorithms.classification.naive_bayes import ln, posterior, smoothed
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Lab,
    Listing,
    Moment,
    Predict,
    Questions,
    Result,
    Setup,
    Tally,
    Text,
    Working,
    num,
    numbered,
)
from lessons.linear_classification.naive_bayes.query import (
    as_query,
    read_query,
    with_counted_numbers,
    written,
)
from lessons.linear_classification.spam_filter import ALL_RULED_OUT, SMOOTHING, decision, short
from lessons.views.boundary import labelled_table

QUERY = Text(
    "query",
    "",
    "With a table, the row to classify; by default its first",
    "sky=sun,wind=calm",
    longest=5000,
    role="particular",
)
NUMBERS = Choice(
    "numbers",
    "gaussian",
    "With a table, fit a Gaussian to numbers, or count each value",
    ("gaussian", "categories"),
)
BAYES = r"p(c \mid x) \propto p(c) \prod_j p(x_j \mid c)"
GAUSSIANS = (
    "Each column of numbers has a Gaussian for each class; set numbers=categories to count its values."
)
MOST_CLASSES, MOST_FEATURES = 10, 300
MOST_WORKED = 3  # classes whose factors are written out


class RowReading(Lab[Factor]):
    rules, loops = [smoothed, log_gaussian], [weigh_features, log_likelihood, fit_rows, posterior]
    formulas = [BAYES]

    def __init__(self, setup: Setup) -> None:
        table = labelled_table(setup, MOST_CLASSES, MOST_FEATURES, encoding="codes")
        if len(table.levels) < len(table.features):
            table = with_counted_numbers(table, setup[NUMBERS] == "categories")
        t, sizes = table.t.astype(np.intp), [len(table.levels.get(name, ())) for name in table.features]
        self.table, self.sizes, self.N = table, sizes, np.bincount(t)
        self.classes = [short(name) for name in table.classes]
        self.smoothing = setup[SMOOTHING] if any(sizes) else 0
        self.own_query = bool(setup[QUERY])
        self.x = read_query(setup[QUERY], table) if self.own_query else table.X[0]
        self.model = fit_rows(table.X, t, sizes, self.smoothing)
        self.accuracy = held_out_row_accuracy(table.X, t, sizes, self.smoothing) if self.N.min() > 1 else None
        self.rows = [["prior", *map(num, self.model.prior)]]
        for step in weigh_features(self.model, self.x):
            self.rows.append([self.fact(step.feature), *map(num, np.exp(step.log_factor))])
        self.limit, self.subject = len(self.rows), table.name
        self.notes = table.notes if all(sizes) else (*table.notes, GAUSSIANS)
        self.adjusted = {"query": as_query(table, self.x)}

    def steps(self, rng: Generator) -> Iterator[Factor]:
        return weigh_features(self.model, self.x)

    def score(self, step: Factor | None) -> Vector:
        return step.score if step else ln(self.model.prior)

    def fact(self, j: int) -> str:
        """Feature j of the query, such as 'sky = sun'."""
        return f"{short(self.table.features[j])} = {short(written(self.table, j, self.x[j]))}"

    def picture(self, moment: Moment[Factor]) -> list[Chart]:
        p = np.nan_to_num(posterior(self.score(moment.now)))
        return [
            Listing("The factors", ["", *self.classes], self.rows[: moment.n + 1], [moment.n]),
            Tally("P(class) so far", self.classes, p, 1, colours=range(len(self.classes))),
        ]

    def opening(self) -> str:
        text = f"Before any feature is read, each class has its share of the {len(self.table.t):,} rows."
        return (
            text if self.own_query else f"{text} The query is the first row; set query to classify another."
        )

    def narration(self, moment: Moment[Factor]) -> str:
        j, p = moment.step.feature, posterior(moment.step.score)
        if np.isnan(p).any():
            return ALL_RULED_OUT
        kind = "its share of the class's rows" if self.sizes[j] else "the class's Gaussian density there"
        best = " and ".join(
            self.classes[c] for c in np.flatnonzero(np.isclose(p, p.max(), rtol=1e-12, atol=0))
        )
        text = (
            f"For {self.fact(j)}, each class is multiplied by {kind}. Likeliest: {best}, at {num(p.max())}."
        )
        if moment.stopped and self.accuracy is not None:
            text += f" On held-out rows, this model is {self.accuracy:.1%} right."
        return text

    def worked_factor(self, now: Factor, c: int) -> Calc:
        j, label = now.feature, f"p({self.fact(now.feature)} | {self.classes[c]})"
        found, result = self.model.factors[j], np.exp(now.log_factor[c])
        if isinstance(found, Shares):
            values = {
                "n": found.counts[c, int(self.x[j])],
                "N": self.N[c],
                "s": self.smoothing,
                "k": self.sizes[j],
            }
            return Calc("", "(n + s)/(N + s*k)" if self.smoothing else "n/N", result, values, label)
        values = {"x": self.x[j], "m": found.mean[c], "v": found.variance[c], "pi": np.pi}
        return Calc("", "exp(-(x - m)^2/(2*v))/sqrt(2*pi*v)", result, values, label)

    def working(self, moment: Moment[Factor]) -> Working:
        now, joint = moment.step, np.exp(moment.step.score)
        likeliest = np.argsort(-now.score, kind="stable")[:MOST_WORKED].tolist()
        lines = [self.worked_factor(now, c) for c in likeliest]
        if moment.stopped and len(self.classes) <= MOST_WORKED and joint.sum() > 1e-300:
            c, values = likeliest[0], numbered("a", joint)
            share = f"a{c}/({' + '.join(values)})"
            lines.append(Calc("", share, posterior(now.score)[c], values, f"P({self.classes[c]} | x)"))
        return lines

    def question(self, moment: Moment[Factor]) -> Questions:
        now, c = moment.step, int(moment.step.score.argmax())
        if not self.sizes[now.feature]:
            return []
        ask = (
            f"Of the @N rows of class {self.classes[c]}, @n have {self.fact(now.feature)}. The feature has @k values. "
            "With smoothing @s, what is its factor for that class?"
        )
        return [Predict(ask, self.worked_factor(now, c))]

    def result(self, end: Moment[Factor]) -> Result:
        return {**decision(self.table.classes, self.score(end.now)), "held_out_accuracy": self.accuracy}
