"""The lab “Lasso”."""

import numpy as np

from algorithms.regression.lasso import PLAIN_SWEEPS, Sweep, lasso_path, leap, soft_threshold, sweep
from lessons.kit import POINTS, Calc, Moment, Predict, Preset, Setup, Versus, num, subscript
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.penalty import LAMBDA, PROBLEM, SCALING, Penalised
from lessons.linear_regression.regularisation.shared import OPENING, TERMS
from lessons.views.linear import INTERCEPT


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


LAB = old_lab(
    "lasso",
    "Lasso",
    [LAMBDA, PROBLEM, SCALING, INTERCEPT, POINTS],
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
)
