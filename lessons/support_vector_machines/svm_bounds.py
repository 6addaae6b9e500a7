"""The lab that leaves out each point of an SVM, and its drill."""

from dataclasses import replace
from random import Random

import numpy as np

from algorithms.kernels.svm import LeftOut, leave_one_out, margin_capacity, train
from lessons.kit.charts import Axis, Curve, Plot, Rule
from lessons.kit.drill import Drill
from lessons.kit.editing import LABELLED_POINTS
from lessons.kit.errors import InputError
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, View
from lessons.kit.questions import Compute, Mistake, Question
from lessons.kit.working import Calc, Pick, count, num, tex
from lessons.support_vector_machines.problem import COST, SCALING, Problem
from lessons.views.boundary import DATASET, SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SIGMA

MOST_ROWS = 600


def start(setup: Setup) -> Run[LeftOut]:
    problem = Problem(setup, setup[COST], MOST_ROWS, "it trains one SVM for each")
    kernel, X, t, C, N = problem.kernel, problem.X, problem.t, problem.C, len(problem.t)
    if min((t > 0).sum(), (t < 0).sum()) < 2:
        raise InputError("Leaving a point out needs at least two points in each class.")
    full = train(kernel, X, t, C)
    support = full.alpha > 0
    tried, total = np.append(0, np.cumsum(support)), int(support.sum())
    bound = Calc(r"\text{bound} = \text{support vectors}/N", "S/N", total / N, {"S": total, "N": N})

    def counts(moment: Moment[LeftOut]) -> Plot:
        marks = (
            Rule(y=total, label="bound"),
            Curve(np.arange(moment.n + 1), tried[: moment.n + 1], "support vectors", 2),
            moment.curve("errors", "errors", "bad"),
        )
        return Plot(
            "So far", Axis("left out", 0, N, whole=True), Axis("count", 0, 1.1 * total, whole=True), marks
        )

    def narrate(moment: Moment[LeftOut]) -> str:
        now = moment.now
        if moment.stopped:
            return f"Leave-one-out made {count(now.errors, 'error')}; the {total} support vectors were the bound."
        verdict = f"t·f(x) = {num(now.margin)}: {'right' if now.margin > 0 else 'an error'}"
        if support[now.n]:
            return f"Point {now.n + 1} is a support vector, so the boundary may move. Without it, {verdict}."
        return f"Point {now.n + 1} has α = 0, so leaving it out does not change w. It has {verdict}."

    def show(moment: Moment[LeftOut]) -> View:
        now = moment.now
        if moment.n == 0:
            text = f"Trained on all {N} points, the SVM has {total} support vectors. Now leave out each point in turn."
            return View([problem.plot(full, title="Trained on every point"), counts(moment)], [bound], text)
        machine = now.machine._replace(beta=np.insert(now.machine.beta, now.n, 0))
        out = problem.view.picked(now.n, "left out", *(("◆", "warning") if now.margin > 0 else ("✖", "bad")))
        rate = Calc(r"L_{LOO} = \text{errors}/N", "E/N", now.errors / N, {"E": now.errors, "N": N}, "so far")
        ask = Pick(
            f"Point {now.n + 1} has α = {num(full.alpha[now.n])}. Does the bound count it as a possible error?",
            ["Yes: the boundary depends on it", "No: the same α are optimal without it"],
            [0 if support[now.n] else 1],
        )
        charts = [problem.plot(machine, out, title=f"Trained without point {now.n + 1}"), counts(moment)]
        return View(charts, [bound, rate], narrate(moment), ask)

    return Run(
        first=LeftOut(0, full, 0, 0),
        steps=lambda rng: leave_one_out(kernel, X, t, C),
        limit=N,
        show=show,
        result=lambda end: {
            "errors": end.now.errors,
            "error": end.now.errors / max(end.n, 1),
            "support_vectors": total,
            "bound": total / N,
        },
        track=lambda step: {"errors": step.errors},
        subject=problem.table.name,
        notes=problem.table.notes,
        adjusted={"sigma": problem.sigma},
        editable=problem.view.editable,
    )


LABS = [
    Lab(
        "svm-leave-one-out",
        "Leave-one-out for an SVM",
        [
            COST,
            replace(DATASET, default="overlap"),
            replace(SAMPLES, high=200),
            *(KERNEL, DEGREE, SIGMA, SCALING, LABELLED_POINTS),
        ],
        start,
        [leave_one_out, train],
        [
            Preset(
                "A tight bound",
                "With a clear gap and a large C, at most three points hold the boundary. The rest cannot be errors.",
                {"dataset": "separable", "C": 100},
                lambda run: run.result["errors"] <= run.result["support_vectors"] <= 3,
            ),
            Preset(
                "An empty bound",
                "A narrow kernel makes nearly every point a support vector. The bound is huge, yet errors are few.",
                {"dataset": "separable", "kernel": "gaussian", "sigma": 0.3},
                lambda run: run.result["bound"] >= 0.85 and run.result["error"] < 0.2,
            ),
        ],
        file="table",
    )
]


def support_bound(random: Random) -> Question:
    N, on, inside, wrong = random.choice([50, 100, 200, 500]), *(random.randint(2, 9) for _ in range(3))
    radius, norm, d = random.choice([2, 3, 4, 5]), random.choice([0.5, 1, 2]), random.choice([10, 50, 1000])
    total, h = on + inside + wrong, margin_capacity(radius, 1 / norm, d)
    mistakes = [
        Mistake(
            "counted only the margin vectors", on / N, r"Points with $\alpha = C$ are support vectors too."
        ),
        Mistake(
            "gave the training error", wrong / N, "Any support vector may be an error once it is left out."
        ),
        Mistake(
            "left out the misclassified points", (on + inside) / N, r"They have $\alpha = C$, so they count."
        ),
    ]
    return Question(
        rf"A soft-margin SVM is trained on {N} points. {on} have $0 < \alpha < C$, {inside} lie inside the margin "
        f"on the right side, and {wrong} are misclassified. The rest lie beyond their margin line.",
        [
            Compute(
                "What bound do the support vectors put on the leave-one-out error rate?",
                total / N,
                3,
                mistakes,
            ),
            Compute(
                rf"Another SVM has a hard margin $\rho = 1/\|w\|$ with $\|w\| = {norm}$, on points within radius "
                rf"$R = {radius}$ in $d = {d}$ dimensions. "
                r"What is the bound $\min(R^2/\rho^2, d) + 1$ on its VC dimension?",
                h,
                2,
            ),
        ],
        f"All three groups are support vectors: $({on} + {inside} + {wrong})/{N} = {tex(total / N)}$.\n\n"
        rf"$R^2/\rho^2 = R^2 \|w\|^2 = {tex((radius * norm) ** 2)}$, so the second bound is "
        rf"$\min({tex((radius * norm) ** 2)}, {d}) + 1 = {tex(h)}$.",
        r"Which points have $\alpha > 0$? Only they can change the boundary by leaving.",
    )


DRILLS = [Drill("support-bound", "Bounds from support vectors and margins", support_bound)]
