"""The ridge and lasso labs, and their drills."""

from random import Random

import numpy as np

from algorithms.regression.basis import polynomial
from algorithms.regression.lasso import PLAIN_SWEEPS, Sweep, lasso_path, leap, soft_threshold, sweep
from algorithms.regression.ridge import Shrunk, ridge, ridge_path, sparing_intercept
from lessons.kit.drill import Drill, Redraw, csv, table
from lessons.kit.editing import POINTS
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.questions import Compute, LabLink, Mistake, Question
from lessons.kit.working import Calc, Predict, num, subscript, tex
from lessons.views.penalty import LAMBDA, PROBLEM, SCALING, Penalised

OPENING = "An infinite λ allows no weight but the intercept."
TERMS = "ρ is the feature times what the others leave unexplained; z is its sum of squares."


def start_ridge(setup: Setup) -> Run[Shrunk]:
    problem = Penalised(setup, norm=2)

    def explain(moment: Moment[Shrunk]) -> View:
        if moment.n == 0:
            words = f"{OPENING} Each step lowers λ, and solves again."
            return View([], [r"L = \tfrac{1}{2}\text{RSS} + \tfrac{\lambda}{2}\|w\|_2^2"], words)
        lam, w = moment.now
        j = int(np.abs(w - moment.before.w).argmax())
        name = f"w{subscript(j + 1)}"
        rule = r"w_j = \rho_j/(z_j + \lambda)"
        calc = Calc(rule, "rho/(z + lam)", w[j], {**problem.pull(w, j), "lam": lam}, name)
        words = (
            f"At λ = {num(lam)}, ‖w‖ = {num(np.linalg.norm(w))} and RSS = {num(problem.rss(w))}, against "
            f"{num(np.linalg.norm(problem.free))} and {num(problem.least)} for least squares. {TERMS}"
        )
        ask = f"At λ = @lam, {name} has ρ = @rho and z = @z. What value does ridge give it?"
        return View([], [calc], words, Predict(ask, calc))

    first = Shrunk(np.inf, np.zeros(len(problem.names)))
    return problem.run(first, ridge_path, 10 * float(np.linalg.norm(problem.X, 2)) ** 2, explain)


def start_lasso(setup: Setup) -> Run[Sweep]:
    problem = Penalised(setup, norm=1)
    z = (problem.X**2).sum(axis=0)

    def explain(moment: Moment[Sweep]) -> View:
        if moment.n == 0:
            words = f"{OPENING} A step is a sweep: each weight in turn gets its best value. When none moves, λ falls."
            return View([], [r"L = \tfrac{1}{2}\text{RSS} + \tfrac{\lambda}{2}\|w\|_1"], words)
        now, w, old = moment.now, moment.now.w, moment.before.w
        changed = np.flatnonzero((w == 0) != (old == 0))
        j = int(changed[0] if len(changed) else np.abs(now.rho if now.settled else w - old).argmax())
        name = f"w{subscript(j + 1)}"
        rule = r"w_j = \operatorname{sign}(\rho_j) \max(|\rho_j| - \lambda/2, 0)/z_j"
        values = {"rho": now.rho[j], "z": z[j] or 1, "lam": now.lam}
        calc = Calc(rule, "sign(rho)*max(abs(rho) - lam/2, 0)/z", w[j], values, name)
        words = f"Sweep {now.number} at λ = {num(now.lam)}. "
        if now.number > PLAIN_SWEEPS:
            words += "Sweeps crawl near the end, so a Newton step went first. "
        if now.settled:
            zeros = f"Weights at exactly 0: {np.count_nonzero(w == 0)} of {len(w)}."
            return View([], [calc], f"{words}No weight moves, so this λ is solved. {zeros}")
        if len(changed):
            words += f"{problem.names[j]} {'enters: |ρ| beats' if w[j] else 'leaves: |ρ| is within'} λ/2. "
        else:
            words += f"{name} moves most, by {num(w[j] - old[j])}. "
        ask = (
            f"At λ = @lam, the sweep reaches {name} with ρ = @rho and z = @z. It cuts at λ/2. What is {name}?"
        )
        return View([], [calc], words + TERMS * (now.number <= PLAIN_SWEEPS), Predict(ask, calc))

    first = Sweep(np.inf, 0, problem.X.T @ problem.t, np.zeros(len(z)), True)
    top = 2.2 * float(np.abs(first.rho).max())
    return problem.run(first, lasso_path, top, explain, lambda step: step.settled)


LABS = [
    Lab(
        "ridge",
        "Ridge regression",
        [LAMBDA, PROBLEM, SCALING, POINTS],
        start_ridge,
        [ridge_path, ridge],
        [
            Preset(
                "Tame a polynomial",
                "Nine powers, ten samples. As λ falls the fit goes from flat, to the wave, to chasing the noise.",
                {"problem": "wave", "lambda": 1e-7},
                lambda run: run.result["rss"] < 0.01 and np.abs(run.result["w"]).max() > 20,
            ),
            Preset(
                "Six features",
                "Ridge shares the work among correlated features, and keeps all six in the model.",
                {"problem": "cars", "scaling": "standard", "lambda": 10},
                lambda run: (run.end.values("nonzero") == 6).all(),
            ),
            Preset(
                "Unfair units",
                "Unscaled, the useful year is crushed, while weight, in pounds, needs so small a w that it escapes.",
                {"problem": "cars", "lambda": 1e5},
                lambda run: abs(run.result["w"][2]) < 0.05 and run.result["w"][1] < -0.004,
            ),
        ],
        file="table",
        rivals=["lasso"],
    ),
    Lab(
        "lasso",
        "Lasso",
        [LAMBDA, PROBLEM, SCALING, POINTS],
        start_lasso,
        [lasso_path, sweep, soft_threshold, leap],
        [
            Preset(
                "Against ridge",
                "At λ = 12 the ellipse meets the diamond at a corner, where w₂ = 0. The disc has no corner.",
                {"lambda": 12},
                lambda run: (run.result["nonzero"], run.other.result["nonzero"]) == (1, 2),
                Versus(lab="ridge"),
            ),
            Preset(
                "Six features",
                "Features enter one at a time, weight first. At λ = 200 some are still exactly zero.",
                {"problem": "cars", "scaling": "standard", "lambda": 200},
                lambda run: run.result["w"][1] < 0 and 2 <= run.result["nonzero"] <= 4,
            ),
            Preset(
                "Unfair units",
                "Unscaled, lasso keeps the features with large numbers and drops the year, the second most useful.",
                {"problem": "cars", "lambda": 10000},
                lambda run: run.result["w"][2] == 0 and run.result["w"][4] != 0,
            ),
        ],
        file="table",
        rivals=["ridge"],
    ),
]


def ridge_solution(random: Random) -> Question:
    x = np.array(
        random.choice([[-1, 0, 1], [-2, 0, 2], [-1, -1, 2], [-2, -1, 1, 2], [-1, -1, 1, 1]]), dtype=float
    )
    t = np.array([random.randint(-2, 8) for _ in x], dtype=float)
    lam, N = random.choice([1, 2, 4, 6, 10]), len(x)
    Phi = polynomial(x, 1)
    w = ridge(Phi, t, sparing_intercept(lam, 2))
    if not np.allclose(20 * w, np.round(20 * w)):
        raise Redraw
    mistakes = [
        Mistake("left out the penalty", ridge(Phi, t, 0), r"Add $\lambda$ to the slope's diagonal entry."),
        Mistake("penalised the intercept", ridge(Phi, t, lam), "This loss leaves $w_0$ out of the penalty."),
        Mistake(
            "halved λ",
            ridge(Phi, t, sparing_intercept(lam / 2, 2)),
            r"The derivative of $\frac{\lambda}{2} w_1^2$ is $\lambda w_1$.",
        ),
    ]
    return Question(
        r"Fit $y = w_0 + w_1 x$ by minimising $\frac{1}{2}\text{RSS} + \frac{\lambda}{2} w_1^2$, with "
        rf"$\lambda = {lam}$. The intercept is not penalised." + table(["$x$", *x], [["$t$", *t]]),
        [Compute("What is $(w_0, w_1)$?", w, 2, mistakes)],
        r"The inputs add up to 0, so $\Phi^\top \Phi$ is diagonal and the two equations come apart."
        "\n\n"
        rf"- $w_0 = \sum t / N = {tex(t.sum())}/{N} = {tex(w[0])}$."
        "\n"
        rf"- $w_1 = \sum xt / (\sum x^2 + \lambda) = {tex(x @ t)}/({tex(x @ x)} + {lam}) = {tex(w[1])}$.",
        r"Write the normal equations, and add $\lambda$ to the diagonal entry of the slope.",
        LabLink("ridge", {"lambda": lam}, csv(["x", "t"], list(zip(x, t)))),
    )


def shrink_three(random: Random) -> Question:
    free = np.array(random.sample([-6, -5, -4, -3, -2, -1, -0.5, 0.5, 1, 2, 3, 4, 5, 6], 3), dtype=float)
    lam = random.choice([1, 3, 4])
    sparse, small = sweep(np.eye(3), free, np.zeros(3), lam)[0], ridge(np.eye(3), free, lam)
    mistakes = [
        Mistake(
            "cut by λ",
            [soft_threshold(rho, lam) for rho in free],
            r"This penalty is $\frac{\lambda}{2}\|w\|_1$, so the cut is $\lambda/2$.",
        ),
        Mistake("did not shrink the survivors", free * (sparse != 0), "Every weight moves towards zero."),
        Mistake("shrank past zero", free - np.sign(free) * lam / 2, "A weight stops when it reaches zero."),
    ]
    halved = Mistake(
        "halved λ", ridge(np.eye(3), free, lam / 2), r"The ½ cancels when $w^2$ is differentiated."
    )
    return Question(
        rf"Three features are orthonormal, $\Phi^\top \Phi = I$, and least squares gives $w = {tex(free)}$. "
        rf"There is no intercept. Take $\lambda = {lam}$.",
        [
            Compute(
                r"Which $w$ minimises $\frac{1}{2}\text{RSS} + \frac{\lambda}{2}\|w\|_1$?",
                sparse,
                2,
                mistakes,
            ),
            Compute(
                r"Which $w$ minimises $\frac{1}{2}\text{RSS} + \frac{\lambda}{2}\|w\|_2^2$?",
                small,
                2,
                [halved],
            ),
        ],
        r"With $\Phi^\top \Phi = I$ each weight is a problem of its own, with $z = 1$ and $\rho$ its least-squares "
        "value.\n\n"
        rf"- Lasso moves each towards zero by $\lambda/2 = {tex(lam / 2)}$, and stops there: ${tex(sparse)}$."
        "\n"
        rf"- Ridge divides each by $1 + \lambda = {1 + lam}$: ${tex(small)}$.",
        "One penalty subtracts a fixed amount, and the other divides by a fixed factor.",
    )


DRILLS = [
    Drill("ridge-solution", "Solve a ridge regression", ridge_solution),
    Drill("soft-threshold", "Shrink by lasso and by ridge", shrink_three),
]
