"""The lab “Lasso”."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.regression.lasso import Sweep, lasso_path, soft_threshold, sweep
from algorithms.regression.newton_lasso import newton_lasso_path, sweeps_crawl
from lessons.kit import Calc, Moment, Pick, Preset, Versus, num, subscript
from lessons.linear_regression.regularisation.path import PathLab

RULE = r"w_j = \operatorname{sign}(\rho_j) \max(|\rho_j| - \lambda/2, 0)/z_j"
WARM_STARTS, MOST_OPTIONS = 24, 9
PRESETS = [
    Preset(
        "Against ridge",
        "At the same λ, the ellipse meets the diamond at a corner, where w₂ = 0. The disc has no corner.",
        {"lambda": 12},
        lambda run: (run.result["nonzero"], run.other.result["nonzero"]) == (1, 2),
        Versus(lab="ridge"),
    ),
    Preset(
        "Six features",
        "Weights reach exactly 0 as λ rises. The car's weight and its year stay in the model.",
        {"problem": "cars", "scaling": "standard", "lambda": 2000},
        lambda run: run.result["w"][1] < 0 < run.result["w"][2] and run.result["nonzero"] <= 4,
    ),
    Preset(
        "Unfair units",
        "Unscaled, lasso keeps the features with large numbers and drops the year, the second most useful.",
        {"problem": "cars", "lambda": 10000},
        lambda run: run.result["w"][2] == 0 and run.result["w"][4] != 0,
    ),
]


class Lasso(PathLab[Sweep]):
    title = "Lasso"
    rules, loops = [soft_threshold], [sweep]
    formulas = [r"L = \tfrac{1}{2}\text{RSS} + \tfrac{\lambda}{2}\|w\|_1"]
    colours = {"diamond": 1, "budget": 1, "ellipse": 0, "best fit": 0}
    spoken = {"j": lambda j: str(j + 1)}
    presets = PRESETS
    rivals = ["ridge"]
    norm = 1

    def solutions(self) -> Matrix:
        """Coordinate descent is surest from w = 0, so it starts at a λ that allows no weight, and comes down."""
        X, t, wanted = self.problem.X, self.problem.t, self.problem.solved_at
        top = max(2.2 * float(np.abs(X.T @ t).max()), wanted[-1]) or 1
        approach = np.geomspace(top, max(wanted[-1], top * 1e-12) if wanted[-1] else top * 1e-7, WARM_STARTS)
        path = newton_lasso_path if sweeps_crawl(X) else lasso_path
        solved = {step.lam: step.w for step in path(X, t, np.append(approach[:-1], wanted[::-1]))}
        return np.array([solved[lam] for lam in wanted])

    def steps(self, rng: Generator) -> Iterator[Sweep]:
        """The last sweep at each λ, in which every weight is already its own soft threshold."""
        for lam, w in zip(self.lambdas[1:], self.path[1:]):
            _, rho = sweep(self.problem.X, self.problem.t, w, lam)
            yield Sweep(lam, 1, rho, w, settled=True)

    def _dropped(self, n: int) -> list[int]:
        return [int(j) for j in np.flatnonzero((self.path[n] == 0) & (self.path[n - 1] != 0))]

    def followed(self, n: int) -> int:
        return next(iter(self._dropped(n)), int(self.shrinkage(n).argmax()))

    def change(self, n: int) -> str:
        dropped = self._dropped(n)
        if len(dropped) > 1:
            return f"{len(dropped)} more weights are now exactly 0"
        if dropped:
            return f"{self.names[dropped[0]]} is now exactly 0"
        if n == self.limit:
            return f"lasso keeps {np.count_nonzero(self.path[n])} of the {len(self.names)} features"
        return "the weights shrink" if self.path[n].all() else f"{self.zeros(n)}, and the rest shrink"

    def opening(self) -> str:
        if self.plane:
            return (
                "The penalty acts as a budget, which keeps w inside a diamond. "
                "Each step raises λ, and the diamond shrinks away from the best fit."
            )
        return "With no penalty, the weights are those of least squares. Each step raises λ."

    def narration(self, moment: Moment[Sweep]) -> str:
        lam, w, j = moment.step.lam, moment.step.w, self.followed(moment.n)
        weight, cut = f"w{subscript(j + 1)}", f"λ/2 = {num(lam / 2)}"
        pull = f"The data's pull on {weight} is ρ = {num(self.problem.terms(w, j)['rho'])}"
        reason = (
            f"{pull}, and lasso cuts it by {cut}."
            if w[j]
            else f"{pull}. It is within {cut}, so {weight} is 0."
        )
        if not (self.plane and lam and w.any()):
            return f"{reason} Weights at 0: {np.count_nonzero(w == 0)} of {len(w)}."
        place = "on an edge" if w.all() else "at a corner"
        return f"The ellipse touches the diamond {place}. {reason}"

    def one_weight(self, n: int, j: int) -> Calc:
        values = {**self.problem.terms(self.path[n], j), "lam": self.lambdas[n]}
        values["z"] = values["z"] or 1
        expression = "sign(rho)*max(abs(rho) - lam/2, 0)/z"
        return Calc(RULE, expression, self.path[n, j], values, f"w{subscript(j + 1)}", {"result": "now"})

    def decision(self, n: int) -> Pick | None:
        if self.plane:
            return (
                self.plane.where_it_touches(self.path[n]) if self.lambdas[n] and self.path[n].any() else None
            )
        if not (self._dropped(n) and 1 < len(self.names) <= MOST_OPTIONS):
            return None
        left = np.flatnonzero(self.path[n - 1]).tolist()
        if len(left) == len(self._dropped(n)):
            return None
        why = "A weight is 0 once the data's pull on it, |ρ|, is no more than λ/2."
        return self.which_weight(n, "Choose a weight that reaches 0.", left, self._dropped(n), why)
