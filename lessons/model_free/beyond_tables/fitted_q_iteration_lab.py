"""The fitted-q-iteration lab."""

from dataclasses import replace

import numpy as np

from algorithms.problems.corridor import random_moves, true_q
from algorithms.reinforcement.fitted_q import Refit, fitted_q_iteration, neighbours, polynomial
from lessons.kit import (
    Axis,
    Calc,
    Choice,
    Curve,
    Integer,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.worlds import GAMMA

DISCOUNT = replace(GAMMA, default=0.8)
SAMPLES = Integer("samples", 200, "The transitions in the batch", 20, 500)
REGRESSOR = Choice("regressor", "neighbours", "What is fitted to the targets", ("neighbours", "polynomial"))
K = Integer("k", 3, "The neighbours averaged", 1, 10)
DEGREE = Integer("degree", 4, "The degree of the polynomial", 0, 9, when={"regressor": "polynomial"})
TARGET = r"t = r + \gamma \max_{a'} Q(x', a')"
SIDES = ("left", "right")
LIMIT = 100


def start(setup: Setup) -> Run[Refit]:
    gamma, batch = setup[DISCOUNT], random_moves(setup[SAMPLES], setup.rng())
    fit = neighbours(setup[K]) if setup[REGRESSOR] == "neighbours" else polynomial(setup[DEGREE])
    x = (np.arange(100) + 0.5) / 100
    truth, zeros = true_q(x, gamma), np.zeros(len(batch.x))

    def error(step: Refit) -> float:
        return float(np.sqrt(np.mean((step.Q(x) - truth) ** 2)))

    def show(moment: Moment[Refit]) -> View:
        now, Q = moment.now, moment.now.Q(x)
        marks: list[Mark] = [Curve(x, truth.max(axis=1), "V*", "muted", dotted=True)]
        marks += [Curve(x, Q[:, a], side, a) for a, side in enumerate(SIDES)]
        shown = now.targets if moment.n else batch.reward
        dots = [
            Points(batch.x[batch.action == a], shown[batch.action == a], side, a, "·")
            for a, side in enumerate(SIDES)
        ]
        across, up = Axis("x", 0, 1), Axis("Q", min(-0.3, shown.min()), max(5.5, 1.1 * shown.max()))
        worst = moment.values("error").max()
        errors = (
            Axis("RMS error", 0, 1.1 * worst) if worst < 10 else Axis("RMS error", 0.1, 2 * worst, log=True)
        )
        charts = [
            Plot("The fitted Q", across, up, marks),
            Plot("Its targets" if moment.n else "The rewards seen", across, replace(up, label="t"), dots),
            Plot("Distance to Q*", Axis.steps(moment.n, LIMIT, "refit"), errors, [moment.curve("error")]),
        ]
        if not moment.n:
            text = f"Leaving on the left pays 2, and on the right 5. All we have is {len(zeros)} recorded moves of 0.1."
            return View(charts, [TARGET], text)
        i = int(np.abs(now.targets - moment.before.targets).argmax())
        values = {"r": batch.reward[i], "gamma": gamma, "ahead": now.ahead[i]}
        calc = Calc(
            TARGET,
            "r + gamma*ahead",
            now.targets[i],
            values,
            f"t({batch.x[i]:.2f}, {SIDES[batch.action[i]]})",
        )
        text = f"Every move got a new target from the last fit, and Q was refitted. Its error is {num(error(now))}."
        if moment.stopped == "finished":
            text = f"The targets have settled. The fit and the batch leave an error of {num(error(now))}."
        elif now.targets.max() > 10:
            text = "No return can exceed 5. The fit overshoots, the max picks that up, and the error feeds on itself."
        ask = "A move paid @r, and the best Q after it is @ahead (0 if it ended); γ = @gamma. What is its target?"
        return View(charts, [calc], text, Predict(ask, calc, moment.before.targets[i]))

    return Run(
        first=Refit(zeros, zeros, (np.zeros_like, np.zeros_like), 0),
        steps=lambda rng: fitted_q_iteration(batch, fit, gamma),
        limit=LIMIT,
        show=show,
        result=lambda end: {
            "error": error(end.now),
            "turns_right_from": x[end.now.Q(x).argmax(axis=1).argmax()],
        },
        track=lambda step: {"error": error(step)},
        diverged=lambda step: not np.abs(step.targets).max() < 1e6,
        subject="a corridor",
    )


LAB = old_lab(
    "fitted-q-iteration",
    "Fitted Q-iteration",
    [DISCOUNT, SAMPLES, REGRESSOR, K, DEGREE],
    start,
    [fitted_q_iteration, neighbours, polynomial],
    [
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
    ],
)
