"""The Gaussian-discriminant lab, and the drill on Bayes' rule."""

from dataclasses import replace
from random import Random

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
from lessons.kit.charts import Chart, Curve, Listing, Mark, Plot, Points, Regions, Tally
from lessons.kit.drill import Drill, Redraw, table
from lessons.kit.editing import LABELLED_POINTS
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import Choice
from lessons.kit.questions import Choose, Compute, Mistake, Option, Question
from lessons.kit.working import Calc, Predict, num, tex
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


LABS = [
    Lab(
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
]


def bayes_drill(random: Random) -> Question:
    sizes = np.array(random.choice([(20, 80), (30, 70), (40, 10), (10, 40), (60, 40), (20, 60), (80, 20)]))
    showing = np.array([size // 10 * random.randint(1, 9) for size in sizes])
    priors, likelihoods = sizes / sizes.sum(), showing / sizes
    posterior = bayes_rule(priors, np.log(likelihoods)[None])[0]
    absent = bayes_rule(priors, np.log(1 - likelihoods)[None])[0]
    if abs(absent[0] - 0.5) < 0.01:
        raise Redraw
    joint, rest = priors * likelihoods, priors * (1 - likelihoods)
    why = f"The joint probabilities with $x = 0$ are ${tex(rest[0])}$ for A and ${tex(rest[1])}$ for B."
    return Question(
        "A generative classifier is fitted by maximum likelihood, "
        "with no smoothing, to these counts of a binary feature."
        + table(
            ["Class", "$x = 1$", "$x = 0$"], [[name, a, n - a] for name, a, n in zip("AB", showing, sizes)]
        ),
        [
            Compute(
                r"What are $p(A)$, $p(x = 1 \mid A)$ and $p(x = 1 \mid B)$?",
                [priors[0], *likelihoods],
                2,
                [
                    Mistake(
                        "gave joint probabilities",
                        [priors[0], *joint],
                        "Divide by the size of the class, not by all the rows.",
                    )
                ],
            ),
            Compute(
                r"What is $p(A \mid x = 1)$?",
                posterior[0],
                2,
                [
                    Mistake(
                        "ignored the priors",
                        likelihoods[0] / likelihoods.sum(),
                        "Weight each likelihood by its prior.",
                    ),
                    Mistake(
                        "did not normalise", joint[0], "Divide by $p(x = 1)$, the sum over both classes."
                    ),
                    Mistake("reversed the condition", likelihoods[0], r"That is $p(x = 1 \mid A)$."),
                ],
            ),
            Choose(
                "Which class is the more probable when $x = 0$?",
                [Option(name, bool(chance > 0.5), why) for name, chance in zip("AB", absent)],
                shuffle=False,
            ),
            Compute(
                r"It is moved to a place where A and B are equally common. What is $p(A \mid x = 1)$ there?",
                bayes_rule(np.full(2, 0.5), np.log(likelihoods)[None])[0, 0],
                2,
                [
                    Mistake(
                        "kept the old priors",
                        posterior[0],
                        "The likelihoods carry over, but the priors are now ½.",
                    )
                ],
            ),
        ],
        rf"1. $p(A) = {sizes[0]}/{sizes.sum()} = {tex(priors[0])}$. The likelihoods are ${showing[0]}/{sizes[0]} = "
        rf"{tex(likelihoods[0])}$ and ${showing[1]}/{sizes[1]} = {tex(likelihoods[1])}$."
        f"\n2. Prior times likelihood is ${tex(joint[0])}$ for A and ${tex(joint[1])}$ for B, so the posterior is "
        f"${tex(joint[0])}/{tex(joint.sum())} = {posterior[0]:.3f}$.\n3. {why}\n"
        f"4. Equal priors cancel, leaving ${tex(likelihoods[0])}/{tex(likelihoods.sum())} = "
        f"{likelihoods[0] / likelihoods.sum():.3f}$.",
        "Multiply each prior by its likelihood, then divide by the sum of those products.",
    )


DRILLS = [Drill("bayes-rule", "Invert with Bayes' rule", bayes_drill)]
