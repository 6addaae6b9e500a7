"""The policy-evaluation lab."""

from dataclasses import replace

import numpy as np

from algorithms.errors import Unsolvable
from algorithms.planning.policy_evaluation import (
    Sweep,
    exact_values,
    in_place_sweeps,
    policy_evaluation,
    two_array_sweeps,
)
from lessons.kit import Axis, Choice, Moment, Number, Plot, Predict, Preset, Setup, Versus, num
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.plans import (
    EVALUATE,
    POLICY,
    PROBLEM,
    about,
    busiest,
    policy_backup,
    problem,
    read_policy,
    solution,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

SWEEP = Choice("sweep", "two-array", "Read the last sweep's values, or the newest", ("two-array", "in-place"))
THETA = Number("theta", 0.001, "Sweeps stop once no value moves by more than θ, or after 1,000", 1e-9, 100)
MOST_SWEEPS = 1000


def start(setup: Setup) -> Run[Sweep]:
    world, gamma = problem(setup)
    mdp, in_place = world.mdp, setup[SWEEP] == "in-place"
    policy = read_policy(setup[POLICY], mdp, gamma)
    first = Sweep(policy, np.zeros_like(mdp.R), np.zeros(len(mdp.states)), 0)
    try:
        exact = exact_values(mdp, policy, gamma)
    except Unsolvable:  # the first step says why
        exact = np.full(len(mdp.states), np.nan)
    solvable = np.isfinite(exact).all()
    span = (min(exact.min(), 0), max(exact.max(), 0)) if solvable else (0, 1)
    size = max(-span[0], span[1]) or 1
    y = Axis("largest error", 1e-4 * size, 2 * size, log=True)
    arrows = policy > 0 if (policy != mdp.uniform_policy()).any() else None
    target = [world.chart("The linear solve", exact, arrows, span=span)] if solvable else []

    def show(moment: Moment[Sweep]) -> View:
        now, before = moment.now, moment.before
        moved = np.abs(now.V - before.V)
        s = busiest(mdp, moved)
        marked = np.arange(len(moved)) == s if moment.n and not now.exact else None
        x = Axis.steps(moment.n, MOST_SWEEPS, "sweep")
        charts = [
            world.chart(
                "Exact values" if now.exact else f"After sweep {moment.n}", now.V, arrows, marked, span=span
            ),
            Plot("Distance to the solve", x, y, [moment.curve("error")]),
            *target,
        ]
        if not moment.n:
            name = "given" if setup[POLICY] else "uniform"
            return View(
                charts,
                [EVALUATE],
                f"Values start at 0. Each {setup[SWEEP]} sweep backs up every state under the {name} policy.",
            )
        read = now.V if now.exact else np.where(np.arange(len(moved)) < s * in_place, now.V, before.V)
        calc, given = policy_backup(world, s, policy, read, gamma, now.V[s])
        if now.exact:
            text = f"Solving (I − γP)V = R gives the limit at once. The sweeps had come within {num(now.change)}."
            return View(charts, [calc], text)
        text = f"The largest change was {num(now.change)}, in {world.place(s)}."
        text += " It read the new values of the states before it." * in_place
        return View(charts, [calc], text, Predict(f"{given} What is its new value?", calc, before.V[s]))

    return Run(
        first=first,
        steps=lambda rng: policy_evaluation(mdp, policy, first.V, gamma, setup[THETA], MOST_SWEEPS, in_place),
        limit=MOST_SWEEPS + 1,
        show=show,
        result=lambda end: solution(world, end.now.V, gamma),
        track=lambda step: {} if step.exact else {"error": np.abs(step.V - exact).max()},
        **about(world, gamma),
    )


LAB = old_lab(
    "policy-evaluation",
    "Policy evaluation",
    [
        replace(PROBLEM, default="corners"),
        GAMMA,
        SWEEP,
        POLICY,
        THETA,
        replace(SLIP, when={"policy": "up"}),
        MAP,
    ],
    start,
    [policy_evaluation, two_array_sweeps, in_place_sweeps, exact_values],
    [
        Preset(
            "In place is quicker",
            "Reading the newest values reaches the same −14, −20 and −22 in about two thirds of the sweeps.",
            {"gamma": 1},
            lambda run: (
                0.6 < run.other.end.n / run.end.n < 0.7 and np.isclose(run.other.result["v"]["0,3"], -22)
            ),
            Versus({"sweep": "in-place"}),
        ),
        Preset(
            "Value is not reward",
            "Cell A pays 10 but is worth less, since it leads to the edge. Cell B pays 5 and is worth more.",
            {"world": "jumps"},
            lambda run: run.result["v"]["0,1"] < 10 and run.result["v"]["0,3"] > 5,
        ),
        Preset(
            "It never ends",
            "Always going up, most cells push at the top edge for ever. With γ = 1 they have no value.",
            {"policy": "up", "gamma": 1},
            lambda run: run.end.stopped == "diverged",
        ),
    ],
    file="mdp",
)
