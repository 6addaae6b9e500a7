"""The lab “Ridge regression”."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.regression.ridge import Shrunk, ridge, ridge_path, ridge_solution
from lessons.kit import POINTS, Calc, Moment, Pick, Preset, num, subscript
from lessons.linear_regression.regularisation.path import PathLab
from lessons.linear_regression.regularisation.problem import LAMBDA, PROBLEM, SCALING
from lessons.views.linear import INTERCEPT

MOST_OPTIONS = 9
NEARLY = 0.7  # a weight that shrinks by this share of the most is too close to call, and is right too
PRESETS = [
    Preset(
        "The disc",
        "With two weights, w is where an ellipse of equal RSS touches the disc. Neither weight reaches 0.",
        {"problem": "pair", "lambda": 8},
        lambda run: (run.end.values("nonzero") == 2).all(),
    ),
    Preset(
        "Six features",
        "Ridge shares the work among correlated features, and keeps all six in the model.",
        {"problem": "cars", "scaling": "standard", "lambda": 200},
        lambda run: (run.end.values("nonzero") == 6).all(),
    ),
    Preset(
        "Unfair units",
        "Unscaled, the useful year is crushed, while weight, in pounds, needs so small a w that it escapes.",
        {"problem": "cars", "lambda": 1e5},
        lambda run: abs(run.result["w"][2]) < 0.05 and run.result["w"][1] < -0.004,
    ),
    Preset(
        "Too much penalty",
        "At λ = 100 the weights are nearly 0, and the fit is too flat to follow the wave.",
        {"problem": "wave", "lambda": 100},
        lambda run: np.abs(run.result["w"][1:]).max() < 0.05 and run.result["rss"] > 3,
    ),
]


class Ridge(PathLab[Shrunk]):
    title = "Ridge regression"
    params = [LAMBDA, replace(PROBLEM, default="zigzag"), SCALING, INTERCEPT, POINTS]
    rules, loops = [ridge_solution, ridge], [ridge_path]
    formulas = [r"L = \tfrac{1}{2}\text{RSS} + \tfrac{\lambda}{2}\|w\|_2^2"]
    presets = PRESETS
    rivals = ["lasso"]
    norm = 2

    def solutions(self) -> Matrix:
        return np.array(
            [step.w for step in ridge_path(self.problem.X, self.problem.t, self.problem.solved_at)]
        )

    def steps(self, rng: Generator) -> Iterator[Shrunk]:
        return ridge_path(self.problem.X, self.problem.t, self.problem.lambdas)

    def followed(self, n: int) -> int:
        return int(self.shrinkage(n).argmax())

    def change(self, n: int) -> str:
        return f"the weights have shrunk, and {self.zeros(n)}" if n == self.limit else "large weights shrink"

    def opening(self) -> str:
        start = "With no penalty, large weights of opposite signs bend the fit towards every point."
        if self.problem.degree == 1:
            start = "With no penalty, the weights are those of least squares."
        return f"{start} Each step raises λ, the price of large weights."

    def narration(self, moment: Moment[Shrunk]) -> str:
        n, rss = moment.n, self.problem.rss
        if n == self.limit and self.lambdas[n]:
            return (
                f"Ridge divides, so it shrinks weights without removing them. In return for smaller weights, "
                f"the training RSS rose from {num(rss(self.problem.free))} to {num(rss(moment.step.w))}."
            )
        return (
            f"A higher λ makes large weights cost more, and w{subscript(self.followed(n) + 1)} shrinks most. "
            "The data's pull ρ on it changes with the other weights; z is its feature's sum of squares."
        )

    def one_weight(self, n: int, j: int) -> Calc:
        values = {**self.problem.terms(self.path[n], j), "lam": self.lambdas[n]}
        values["z"] = values["z"] or 1
        return Calc(
            r"w_j = \rho_j/(z_j + \lambda)",
            "rho/(z + lam)",
            self.path[n, j],
            values,
            f"w{subscript(j + 1)}",
            {"result": "now"},
        )

    def decision(self, n: int) -> Pick | None:
        shrinkage = self.shrinkage(n)
        if not (1 < len(self.names) <= MOST_OPTIONS and self.lambdas[n] and shrinkage.max() > 0):
            return None
        if n > 1 and self.followed(n) == self.followed(n - 1):  # the last step has given the answer away
            return None
        return self.which_weight(
            n,
            "Choose a weight that will move far towards 0.",
            list(range(len(self.names))),
            np.flatnonzero(shrinkage >= NEARLY * shrinkage.max()).tolist(),
            "The penalty pushes hardest on large weights, and those that the fit needs least give way.",
        )
