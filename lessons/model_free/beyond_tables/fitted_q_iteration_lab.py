"""The fitted-q-iteration lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.problems.corridor import random_moves, true_q
from algorithms.reinforcement.fitted_q import Refit, fitted_q_iteration, neighbours, polynomial, q_targets
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Integer,
    Lab,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    num,
)
from lessons.views.worlds import GAMMA

DISCOUNT = replace(GAMMA, default=0.8)
SAMPLES = Integer("samples", 200, "The transitions in the batch", 20, 500)
REGRESSOR = Choice("regressor", "neighbours", "What is fitted to the targets", ("neighbours", "polynomial"))
K = Integer("k", 3, "The neighbours averaged", 1, 10)
DEGREE = Integer("degree", 4, "The degree of the polynomial", 0, 9, when={"regressor": "polynomial"})
TARGET = r"t = r + \gamma \max_{a'} Q(x', a')"
SIDES = ("left", "right")
X = (np.arange(100) + 0.5) / 100  # where Q is drawn, and compared with Q*

PRESETS = [
    Preset(
        "Too few moves",
        "Averaging neighbours always settles for γ < 1, but with 30 moves it settles far from Q*.",
        {"samples": 30},
        lambda run: run.end.stopped == "finished" and run.result["error"] > 2 * run.other.result["error"],
        Versus({"samples": 400}),
    ),
    Preset(
        "It blows up",
        "A flexible polynomial overshoots between few points, and each refit feeds on the last one's error.",
        {"regressor": "polynomial", "degree": 9, "samples": 30},
        lambda run: run.end.stopped == "diverged" and run.end.n > 10,
    ),
]


def fitted(step: Refit | None) -> Matrix:
    return step.Q(X) if step else np.zeros((len(X), len(SIDES)))


class FittedQIteration(Lab[Refit]):
    title = "Fitted Q-iteration"
    params = [DISCOUNT, SAMPLES, REGRESSOR, K, DEGREE]
    rules, loops = [q_targets], [fitted_q_iteration, neighbours, polynomial]
    formulas = [TARGET]
    presets = PRESETS
    subject = "a corridor"
    limit = 100

    def __init__(self, setup: Setup) -> None:
        self.gamma, self.batch = setup[DISCOUNT], random_moves(setup[SAMPLES], setup.rng())
        self.fit = neighbours(setup[K]) if setup[REGRESSOR] == "neighbours" else polynomial(setup[DEGREE])
        self.truth = true_q(X, self.gamma)

    def steps(self, rng: Generator) -> Iterator[Refit]:
        return fitted_q_iteration(self.batch, self.fit, self.gamma)

    def picture(self, moment: Moment[Refit]) -> list[Chart]:
        batch, Q = self.batch, fitted(moment.now)
        marks: list[Mark] = [Curve(X, self.truth.max(axis=1), "V*", "muted", dotted=True)]
        marks += [Curve(X, Q[:, a], side, a) for a, side in enumerate(SIDES)]
        shown = moment.now.targets if moment.now else batch.reward
        dots = [
            Points(batch.x[batch.action == a], shown[batch.action == a], side, a, "·")
            for a, side in enumerate(SIDES)
        ]
        across, up = Axis("x", 0, 1), Axis("Q", min(-0.3, shown.min()), max(5.5, 1.1 * shown.max()))
        worst = moment.values("error").max()
        errors = (
            Axis("RMS error", 0, 1.1 * worst) if worst < 10 else Axis("RMS error", 0.1, 2 * worst, log=True)
        )
        return [
            Plot("The fitted Q", across, up, marks),
            Plot("Its targets" if moment.n else "The rewards seen", across, replace(up, label="t"), dots),
            Plot(
                "Distance to Q*", Axis.steps(moment.n, self.limit, "refit"), errors, [moment.curve("error")]
            ),
        ]

    def opening(self) -> str:
        moves = len(self.batch.x)
        return (
            f"Leaving on the left pays 2, and on the right 5. All we have is {moves} recorded moves of 0.1."
        )

    def narration(self, moment: Moment[Refit]) -> str:
        error = num(self.error(moment.step))
        if moment.stopped == "finished":
            return f"The targets have settled. The fit and the batch leave an error of {error}."
        if moment.step.targets.max() > 10:
            return "No return can exceed 5. The fit overshoots, the max picks that up, and the error feeds on itself."
        return f"Every move got a new target from the last fit, and Q was refitted. Its error is {error}."

    def working(self, moment: Moment[Refit]) -> Working:
        return [self.calc(moment.step, self.most_changed(moment)[0])]

    def question(self, moment: Moment[Refit]) -> Questions:
        i, old = self.most_changed(moment)
        ask = "A move paid @r, and the best Q after it is @ahead (0 if it ended); γ = @gamma. What is its target?"
        return [Predict(ask, self.calc(moment.step, i), old)]

    def track(self, step: Refit | None) -> Tracked:
        return {"error": self.error(step)}

    def diverged(self, step: Refit) -> bool:
        return not np.abs(step.targets).max() < 1e6

    def result(self, end: Moment[Refit]) -> Result:
        return {"error": self.error(end.now), "turns_right_from": X[fitted(end.now).argmax(axis=1).argmax()]}

    def error(self, step: Refit | None) -> float:
        return float(np.sqrt(np.mean((fitted(step) - self.truth) ** 2)))

    def most_changed(self, moment: Moment[Refit]) -> tuple[int, float]:
        """The move whose target changed most, and its target before."""
        old = moment.before.targets if moment.before else np.zeros(len(self.batch.x))
        i = int(np.abs(moment.step.targets - old).argmax())
        return i, old[i]

    def calc(self, now: Refit, i: int) -> Calc:
        values = {"r": self.batch.reward[i], "gamma": self.gamma, "ahead": now.ahead[i]}
        label = f"t({self.batch.x[i]:.2f}, {SIDES[self.batch.action[i]]})"
        return Calc(TARGET, "r + gamma*ahead", now.targets[i], values, label)
