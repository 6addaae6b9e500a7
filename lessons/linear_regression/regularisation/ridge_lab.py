"""The lab “Ridge regression”."""

from collections.abc import Iterator

import numpy as np

from algorithms.regression.ridge import Shrunk, ridge, ridge_path, ridge_solution
from lessons.kit import (
    Calc,
    Moment,
    Predict,
    Preset,
    Questions,
    Working,
    num,
    subscript,
)
from lessons.linear_regression.regularisation.path import OPENING, TERMS, PathLab

PRESETS = [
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
]


class Ridge(PathLab[Shrunk]):
    title = "Ridge regression"
    rules, loops = [ridge_solution], [ridge_path, ridge]
    formulas = [r"L = \tfrac{1}{2}\text{RSS} + \tfrac{\lambda}{2}\|w\|_2^2"]
    presets = PRESETS
    rivals = ["lasso"]
    norm = 2

    def largest_lambda(self) -> float:
        return 10 * float(np.linalg.norm(self.X, 2)) ** 2

    def path(self) -> Iterator[Shrunk]:
        return ridge_path(self.X, self.t, self.lambdas)

    def opening(self) -> str:
        return f"{OPENING} Each step lowers λ, and solves again."

    def narration(self, moment: Moment[Shrunk]) -> str:
        lam, w = moment.step
        return (
            f"At λ = {num(lam)}, ‖w‖ = {num(np.linalg.norm(w))} and RSS = {num(self.rss(w))}, against "
            f"{num(np.linalg.norm(self.free))} and {num(self.least)} for least squares. {TERMS}"
        )

    def _most_moved(self, moment: Moment[Shrunk]) -> tuple[str, Calc]:
        lam, w = moment.step
        j = int(np.abs(w - self.weights(moment.before)).argmax())
        name, x = f"w{subscript(j + 1)}", self.X[:, j]
        values = {"rho": float(x @ (self.t - self.X @ w + w[j] * x)), "z": float(x @ x), "lam": lam}
        return name, Calc(r"w_j = \rho_j/(z_j + \lambda)", "rho/(z + lam)", w[j], values, name)

    def working(self, moment: Moment[Shrunk]) -> Working:
        return [self._most_moved(moment)[1]]

    def question(self, moment: Moment[Shrunk]) -> Questions:
        name, weight = self._most_moved(moment)
        return [
            Predict(f"At λ = @lam, {name} has ρ = @rho and z = @z. What value does ridge give it?", weight)
        ]
