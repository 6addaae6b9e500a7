"""The lab “Ridge regression”."""

import numpy as np

from algorithms.regression.ridge import Shrunk, ridge, ridge_path
from lessons.kit import POINTS, Calc, Moment, Predict, Preset, Setup, num, subscript
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.penalty import LAMBDA, PROBLEM, SCALING, Penalised
from lessons.linear_regression.regularisation.shared import OPENING, TERMS
from lessons.views.linear import INTERCEPT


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


LAB = old_lab(
    "ridge",
    "Ridge regression",
    [LAMBDA, PROBLEM, SCALING, INTERCEPT, POINTS],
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
)
