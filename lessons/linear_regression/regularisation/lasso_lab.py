"""The lab “Lasso”."""

from collections.abc import Iterator

import numpy as np

from algorithms.regression.lasso import Sweep, lasso_path, soft_threshold, sweep
from algorithms.regression.newton_lasso import leap, newton_lasso_path, sweeps_crawl
from lessons.kit import (
    Calc,
    Moment,
    Predict,
    Preset,
    Questions,
    Setup,
    Versus,
    Working,
    num,
    subscript,
)
from lessons.linear_regression.regularisation.path import OPENING, TERMS, PathLab

RULE = r"w_j = \operatorname{sign}(\rho_j) \max(|\rho_j| - \lambda/2, 0)/z_j"
VISIBLE = 0.03  # as a share of the largest weight on the path
PRESETS = [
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
]


class Lasso(PathLab[Sweep]):
    title = "Lasso"
    rules = [soft_threshold]
    formulas = [r"L = \tfrac{1}{2}\text{RSS} + \tfrac{\lambda}{2}\|w\|_1"]
    presets = PRESETS
    rivals = ["ridge"]
    norm = 1

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.loops = [sweep, newton_lasso_path, leap] if sweeps_crawl(self.X) else [sweep, lasso_path]
        self.visible: set[tuple[float, int]] = set()  # the sweeps that move a weight far enough to see
        shown = self.weights(None)
        for step in self.all_steps:
            if np.abs(step.w - shown).max() > VISIBLE * np.abs(self.solutions).max():
                self.visible.add((step.lam, step.number))
                shown = step.w

    def changes(self, step: Sweep) -> bool:
        return (step.lam, step.number) in self.visible

    def largest_lambda(self) -> float:
        return 2.2 * float(np.abs(self.X.T @ self.t).max())

    def path(self) -> Iterator[Sweep]:
        path = newton_lasso_path if sweeps_crawl(self.X) else lasso_path
        return path(self.X, self.t, self.lambdas)

    def settled(self, step: Sweep) -> bool:
        return step.settled

    def opening(self) -> str:
        return (
            f"{OPENING} A step is a sweep: each weight in turn gets its best value. When none moves, λ falls."
        )

    def _followed(self, moment: Moment[Sweep]) -> int:
        """The weight to explain: one that enters or leaves, or else the one that moves or pulls most."""
        step, old = moment.step, self.weights(moment.before)
        changed = np.flatnonzero((step.w == 0) != (old == 0))
        return int(
            changed[0] if len(changed) else np.abs(step.rho if step.settled else step.w - old).argmax()
        )

    def narration(self, moment: Moment[Sweep]) -> str:
        step, j = moment.step, self._followed(moment)
        w, old = step.w, self.weights(moment.before)
        words = f"Sweep {step.number} at λ = {num(step.lam)}. "
        if step.leapt:
            words += "Sweeps crawl near the end, so a Newton step went first. "
        if step.settled:
            zeros = f"Weights at exactly 0: {np.count_nonzero(w == 0)} of {len(w)}."
            return f"{words}No weight moves, so this λ is solved. {zeros}"
        if (w[j] == 0) != (old[j] == 0):
            words += f"{self.names[j]} {'enters: |ρ| beats' if w[j] else 'leaves: |ρ| is within'} λ/2. "
        else:
            words += f"w{subscript(j + 1)} moves most, by {num(w[j] - old[j])}. "
        return words if step.leapt else words + TERMS

    def _threshold(self, step: Sweep, j: int) -> Calc:
        values = {"rho": step.rho[j], "z": (self.X[:, j] ** 2).sum() or 1, "lam": step.lam}
        return Calc(RULE, "sign(rho)*max(abs(rho) - lam/2, 0)/z", step.w[j], values, f"w{subscript(j + 1)}")

    def working(self, moment: Moment[Sweep]) -> Working:
        return [self._threshold(moment.step, self._followed(moment))]

    def question(self, moment: Moment[Sweep]) -> Questions:
        if moment.step.settled:
            return []
        j = self._followed(moment)
        name = f"w{subscript(j + 1)}"
        ask = (
            f"At λ = @lam, the sweep reaches {name} with ρ = @rho and z = @z. It cuts at λ/2. What is {name}?"
        )
        return [Predict(ask, self._threshold(moment.step, j))]
