"""The Gaussian-discriminant lab."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Array, Matrix
from algorithms.classification.gaussian_discriminant import (
    Moments,
    bayes_rule,
    class_moments,
    covariances,
    linear_weights,
    posteriors,
)
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Choice,
    Curve,
    Listing,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Regions,
    Setup,
    Tally,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.boundary import ANY_DATASET, SAMPLES, BoundaryView, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.gaussian_outline import outline

DATASET = replace(ANY_DATASET, default="overlap", options=(*ANY_DATASET.options, "slanted"))
COVARIANCE = Choice(
    "covariance",
    "shared",
    "One for all classes (LDA), one each (QDA), or diagonal ones (naive Bayes)",
    ("shared", "separate", "diagonal"),
)
MOST_FEATURES = 100
BAYES = r"p(C_k \mid x) \propto p(C_k)\, \mathcal{N}(x \mid \mu_k, \Sigma_k)"
MEAN = r"\mu_k \leftarrow \mu_k + (x - \mu_k)/N_k"
SHAPES = {
    "shared": "One shared covariance makes the boundaries straight.",
    "separate": "Each class has its own covariance, so the boundaries can curve.",
    "diagonal": "Features are independent within a class, so no ellipse can tilt.",
}


def start(setup: Setup) -> Run[Moments]:
    data = labelled_table(setup, 10, MOST_FEATURES)
    X, t, K, kind = data.X, data.t, len(data.classes), setup[COVARIANCE]
    view, stride = BoundaryView(data), len(t) // MOST_DRAWN + 1
    # A trace of variance gives a density to a class that has too few samples to span the space.
    floor = np.diag(np.where(np.ptp(X, axis=0) > 0, 1e-10 * X.var(axis=0), 1))

    def spreads(moments: Moments) -> Array:
        return np.asarray(covariances(moments, kind) + floor)

    def error(moments: Moments) -> float:
        if not moments.counts.any():
            return np.nan
        return float(np.mean(posteriors(X, moments, spreads(moments)).argmax(axis=1) != t))

    def narrate(moment: Moment[Moments]) -> str:
        if moment.n == 0:
            return f"Each grey dot in turn will update the prior, mean and covariance of its class. {SHAPES[kind]}"
        if moment.stopped:
            return f"The finished model misclassifies {error(moment.now):.1%} of the rows."
        text = f"Row {moment.n:,} belongs to {data.classes[int(t[moment.n - 1])][:20]}, and pulls its mean."
        if moment.now.counts.min() <= X.shape[1]:
            return f"{text} Some class still has too few samples to show its shape."
        return f"{text} {SHAPES[kind]}"

    def plane(moment: Moment[Moments]) -> Plot:
        now, Sigmas = moment.now, spreads(moment.now)
        seen, labels = view.plane[: moment.n : stride], t[: moment.n : stride]
        marks: list[Mark] = []
        if now.counts.all():
            marks.append(Regions(view.field(lambda rows: posteriors(rows, now, Sigmas).argmax(axis=1))))
        waiting = view.plane[moment.n :: stride]
        marks.append(Points(waiting[:, 0], waiting[:, 1], "", "muted", "·"))
        for k, name in enumerate(data.classes):
            marks.append(Points(seen[labels == k, 0], seen[labels == k, 1], name, k))
            if now.counts[k] and X.shape[1] > 1:
                marks.append(outline(now.means[k], Sigmas[k], "2σ" * (k == 0 and bool(moment.stopped)), k))
            elif now.counts[k]:
                across = view.x.across(80)
                bell = np.exp(-((across - now.means[k, 0]) ** 2) / (2 * Sigmas[k, 0, 0]))
                marks.append(Curve(across, (K - 1) * bell, "", k))
        if moment.n and not moment.stopped:
            marks.append(view.picked(moment.n - 1, "new"))
        return replace(view.plot(title="The classes"), marks=marks, equal=False)

    def show(moment: Moment[Moments]) -> View:
        now, n = moment.now, moment.n
        k = int(t[max(n - 1, 0)])
        rows = [
            [name, num(size / n), num(mean[:2], 2)] if size else [name, "–", "–"]
            for name, size, mean in zip(data.classes, now.counts, now.means)
        ]
        belief = posteriors(X[n - 1 : n], now, spreads(now))[0] if n else np.zeros(K)
        charts: list[Chart] = [
            plane(moment),
            Tally(
                f"p(class | row {n:,})" if n else "p(class | x)",
                data.classes,
                belief,
                1,
                [k] * bool(n),
                range(K),
            ),
            Listing("The estimates", ["class", "prior", "mean"], rows, [k] * bool(n)),
        ]
        if n == 0:
            return View(charts, [BAYES, MEAN], narrate(moment))
        values = {"mu": moment.before.means[k], "x": X[n - 1], "N": now.counts[k]}
        mean = Calc(MEAN, "mu + (x - mu)/N", now.means[k], values)
        ask = "A class has mean @mu. The row x = @x joins it, as its sample number @N. What is its new mean?"
        return View(charts, [mean], narrate(moment), Predict(ask, mean) if now.counts[k] > 1 else None)

    def result(end: Moment[Moments]) -> dict[str, object]:
        now = end.now
        linear = kind == "shared" and K == 2 and now.counts.all()
        Sigmas: Matrix = covariances(now, kind)
        return {
            **({"w": linear_weights(now, spreads(now)[0])} if linear else {}),
            "classes": data.classes,
            "priors": now.counts / max(end.n, 1),
            "means": now.means,
            "covariance": Sigmas[0] if kind == "shared" else Sigmas,
            "error": error(now),
        }

    return Run(
        first=Moments.empty(K, X.shape[1]),
        steps=lambda rng: class_moments(X, t, K),
        limit=len(t),
        show=show,
        result=result,
        subject=data.name,
        notes=data.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "gaussian-discriminant",
    "Gaussian discriminant analysis",
    [DATASET, COVARIANCE, SAMPLES, LABELLED_POINTS],
    start,
    [class_moments, covariances, bayes_rule],
    [
        Preset(
            "Rings",
            "The classes differ only in spread. A shared covariance cannot see that; "
            "separate ones draw a closed boundary.",
            {"dataset": "rings", "samples": 80},
            lambda run: run.result["error"] > 0.3 and run.other.result["error"] < 0.05,
            Versus({"covariance": "separate"}),
        ),
        Preset(
            "Too naive",
            "These features are strongly correlated. Diagonal covariances ignore it, and pay in mistakes.",
            {"dataset": "slanted", "samples": 80, "covariance": "diagonal"},
            lambda run: run.result["error"] > run.other.result["error"] + 0.08,
            Versus({"covariance": "shared"}),
        ),
        Preset(
            "Irises",
            "Three species, each with its own covariance, from the length and width of a petal.",
            {"dataset": "iris", "covariance": "separate"},
            lambda run: run.result["error"] < 0.05,
        ),
    ],
    file="table",
)
