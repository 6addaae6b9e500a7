"""The naive Bayes lab on a table, in which the features of one row give their evidence one by one."""

import numpy as np

from algorithms.classification.feature_bayes import (
    Factor,
    Shares,
    fit_rows,
    held_out_row_accuracy,
    log_likelihood,
    weigh_features,
)
from algorithms.classification.naive_bayes import ln, posterior, smoothed
from lessons.kit import Calc, Chart, Choice, Listing, Moment, Predict, Setup, Tally, Text, num, numbered
from lessons.kit.legacy import Run, View
from lessons.linear_classification.naive_bayes.query import (
    as_query,
    read_query,
    with_counted_numbers,
    written,
)
from lessons.linear_classification.spam_filter import SMOOTHING, decision, short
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
MOST_CLASSES, MOST_FEATURES = 10, 300
MOST_WORKED = 3  # classes whose factors are written out


def start_on_table(setup: Setup) -> Run[Factor]:
    table = labelled_table(setup, MOST_CLASSES, MOST_FEATURES, encoding="codes")
    if len(table.levels) < len(table.features):
        table = with_counted_numbers(table, setup[NUMBERS] == "categories")
    t, sizes = table.t.astype(np.intp), [len(table.levels.get(name, ())) for name in table.features]
    smoothing, N = setup[SMOOTHING] if any(sizes) else 0, np.bincount(t)
    x = read_query(setup[QUERY], table) if setup[QUERY] else table.X[0]
    model, classes = fit_rows(table.X, t, sizes, smoothing), [short(name) for name in table.classes]
    first = Factor(-1, ln(model.prior), ln(model.prior))
    every = [first, *weigh_features(model, x)]
    accuracy = held_out_row_accuracy(table.X, t, sizes, smoothing) if N.min() > 1 else None

    def fact(j: int) -> str:
        return f"{short(table.features[j])} = {short(written(table, j, x[j]))}"

    rows = [
        [fact(step.feature) if n else "prior", *map(num, np.exp(step.log_factor))]
        for n, step in enumerate(every)
    ]

    def factor(now: Factor, c: int) -> Calc:
        j, label = now.feature, f"p({fact(now.feature)} | {classes[c]})"
        found, result = model.factors[j], np.exp(now.log_factor[c])
        if isinstance(found, Shares):
            values = {"n": found.counts[c, int(x[j])], "N": N[c], "s": smoothing, "k": sizes[j]}
            return Calc("", "(n + s)/(N + s*k)" if smoothing else "n/N", result, values, label)
        values = {"x": x[j], "m": found.mean[c], "v": found.variance[c], "pi": np.pi}
        return Calc("", "exp(-(x - m)^2/(2*v))/sqrt(2*pi*v)", result, values, label)

    def narrate(moment: Moment[Factor]) -> str:
        now, p = moment.now, posterior(moment.now.score)
        if np.isnan(p).any():
            return "Each class now has a factor of 0, so Bayes' rule gives 0/0. Smoothing prevents this."
        if moment.n == 0:
            text = f"Before any feature is read, each class has its share of the {len(t):,} rows."
            return (
                text if setup[QUERY] else f"{text} The query is the first row; set query to classify another."
            )
        kind = "its share of the class's rows" if sizes[now.feature] else "the class's Gaussian density there"
        best = " and ".join(classes[c] for c in np.flatnonzero(np.isclose(p, p.max(), rtol=1e-12, atol=0)))
        text = f"For {fact(now.feature)}, each class is multiplied by {kind}. Likeliest: {best}, at {num(p.max())}."
        if moment.stopped and accuracy is not None:
            text += f" On held-out rows, this model is {accuracy:.1%} right."
        return text

    def show(moment: Moment[Factor]) -> View:
        now, n, p = moment.now, moment.n, posterior(moment.now.score)
        charts: list[Chart] = [
            Listing("The factors", ["", *classes], rows[: n + 1], [n]),
            Tally("P(class) so far", classes, np.nan_to_num(p), 1, colours=range(len(classes))),
        ]
        if n == 0:
            return View(charts, [BAYES], narrate(moment))
        likeliest = np.argsort(-now.score, kind="stable")[:MOST_WORKED]
        working, c, ask = [factor(now, int(c)) for c in likeliest], likeliest[0], None
        if sizes[now.feature]:
            prompt = (
                f"Of the @N rows of class {classes[c]}, @n have {fact(now.feature)}. The feature has @k values. "
                "With smoothing @s, what is its factor for that class?"
            )
            ask = Predict(prompt, working[0])
        joint = np.exp(now.score)
        if moment.stopped and len(classes) <= MOST_WORKED and joint.sum() > 1e-300:
            total = " + ".join(values := numbered("a", joint))
            working.append(Calc("", f"a{c}/({total})", p[c], values, f"P({classes[c]} | x)"))
        return View(charts, working, narrate(moment), ask)

    continuous = [name for name, size in zip(table.features, sizes) if not size]
    note = "Each column of numbers has a Gaussian for each class; set numbers=categories to count its values."
    return Run(
        first=first,
        steps=lambda rng: weigh_features(model, x),
        limit=len(every),
        show=show,
        result=lambda end: {**decision(table.classes, end.now.score), "held_out_accuracy": accuracy},
        subject=table.name,
        notes=(*table.notes, note) if continuous else table.notes,
        adjusted={"query": as_query(table, x)},
        source=[weigh_features, log_likelihood, fit_rows, smoothed, posterior],
    )
