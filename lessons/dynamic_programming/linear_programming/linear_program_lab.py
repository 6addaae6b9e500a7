"""The linear-program lab."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix
from algorithms.planning.linear_program import Corner, corner, first_corner, program_size, simplex
from algorithms.problems.mdp import MDP
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    Shade,
    Tally,
    Versus,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.plans import PROBLEM, about, busiest, mean_value, problem, progress, solution
from lessons.views.worlds import GAMMA, MAP, SLIP

PIVOTS = Choice(
    "pivots",
    "single",
    "Change one state's action a step, or every state's (the default past 200 states)",
    ("single", "block"),
)
PRIMAL = r"\min \sum_s \mu(s) V(s) \quad \text{with every} \quad V(s) \ge Q(s,a)"
VIOLATION = r"\text{violation} = Q(s,a) - V(s)"
MOST_FOR_SINGLE = 200
LIMIT = 100_000


def plane(mdp: MDP, gamma: float, corners: list[Corner]) -> Callable[[int], Plot]:
    """The primal program of two live states: a line for each constraint, and the corners visited."""
    live = np.flatnonzero(~mdp.terminal)
    path = np.array([each.V[live] for each in corners])
    pad = max(float(np.ptp(path)), 1)
    x, y = (
        Axis(f"V({mdp.states[s]})", values.min() - 0.15 * pad, values.max() + 0.7 * pad)
        for s, values in zip(live.tolist(), path.T)
    )
    owner, action = np.nonzero(mdp.allowed[live])
    P = mdp.P[action * len(mdp.states) + live[owner]][:, live].toarray()
    normals, rewards = np.eye(2)[owner] - gamma * P, mdp.R[live[owner], action]

    def feasible(points: Matrix) -> Matrix:
        return np.asarray((points @ normals.T >= rewards).all(axis=1), dtype=float)

    def line(row: int, colour: int | str) -> Curve:
        (a, b), r = normals[row], rewards[row]
        if owner[row]:
            return Curve(x.across(), (r - a * x.across()) / b, colour=colour)
        return Curve((r - b * y.across()) / a, y.across(), colour=colour)

    shade = Shade(feasible, 2, 2)

    def draw(n: int) -> Plot:
        tight = corners[n].basis[live[owner]] == action
        marks: list[Mark] = [shade, *(line(row, "faint") for row in np.flatnonzero(~tight)[:8].tolist())]
        marks += [replace(line(row, 0), label="tight") for row in np.flatnonzero(tight).tolist()]
        marks.append(Points(path[:n, 0], path[:n, 1], colour="muted", glyph="○"))
        marks.append(Points([path[n, 0]], [path[n, 1]], "V", 1, "●"))
        return Plot("Feasible values, in green", x, y, marks)

    return draw


def start(setup: Setup) -> Run[Corner]:
    world, gamma = problem(setup)
    mdp, live = world.mdp, np.flatnonzero(~world.mdp.terminal)
    variables, constraints = program_size(mdp)
    mu = ~mdp.terminal / variables
    pivots = "block" if variables > MOST_FOR_SINGLE and "pivots" not in setup.given else setup[PIVOTS]
    first = first_corner(mdp, mu, gamma)
    draw = None
    if variables == 2:
        draw = plane(mdp, gamma, [first, *simplex(mdp, mu, gamma, first, pivots == "block")])

    def occupancies(now: Corner) -> Chart:
        if variables > 8:
            return world.chart("Occupancy λ", now.occupancy)
        names = [f"{mdp.states[s]}: {mdp.actions[now.basis[s]]}" for s in live.tolist()]
        marked = np.flatnonzero(now.entered[live]).tolist()
        return Tally("Occupancy λ", names, now.occupancy[live], float(now.occupancy.sum()), marked)

    def violations(now: Corner) -> Tally:
        names = [f"{mdp.states[s]}: {mdp.actions[a]}" for s, a in np.argwhere(mdp.allowed).tolist()]
        gaps = (now.Q - now.V[:, None])[mdp.allowed].round(9)
        colours = ["bad" if gap > 0 else "good" for gap in gaps]
        return Tally(
            "Q − V: violated above 0", names, gaps, float(np.abs(gaps).max()) or 1, (), colours, True
        )

    def show(moment: Moment[Corner]) -> View:
        now, before = moment.now, moment.before
        values = world.chart("Values and basis", now.V, mdp.always(now.basis) > 0, now.entered)
        charts = [values, occupancies(now), progress(moment, LIMIT)]
        if constraints <= 10:
            charts.insert(1, violations(now))
        if draw:
            charts = [draw(moment.n), *charts[1:], values]
        if moment.stopped == "finished":
            state = f"No constraint is violated, so this is V*. Both objectives are {num(mu @ now.V)}."
        elif moment.n:
            state = f"The objective is now {num(mu @ now.V)}."
        else:
            state = "The first corner is one policy; its V still violates a constraint."
        if not moment.n:
            return View(
                charts,
                [PRIMAL],
                f"{count(variables, 'variable')}, {count(constraints, 'constraint')}. {state}",
            )
        gains = before.Q[np.arange(len(mu)), now.basis] - before.V
        s = busiest(mdp, np.where(now.entered, gains, -np.inf))
        sums = world.look_ahead(s, int(now.basis[s]), before.V, gamma, before.Q)
        calc = Calc(PRIMAL, f"{sums.expression} - V", gains[s], {**sums.values, "V": before.V[s]}, "Q − V")
        entering, others = mdp.actions[now.basis[s]], int(now.entered.sum()) - 1
        text = f"In {world.place(s)}, {entering} replaces {mdp.actions[before.basis[s]]}"
        text += f", and {count(others, 'more state')} pivot too" * (others > 0)
        gap = Calc(VIOLATION, "Q - V", gains[s], {"Q": sums.result, "V": before.V[s]})
        ask = f"In {world.place(s)}, V = @V, and {entering} has Q = @Q. By how much is V ≥ Q violated?"
        return View(charts, [calc], f"{text}. {state}", Predict(ask, gap))

    def result(end: Moment[Corner]) -> dict[str, object]:
        now = end.now
        occupancy = {mdp.states[s]: {mdp.actions[now.basis[s]]: now.occupancy[s]} for s in live.tolist()}
        dual = now.occupancy @ mdp.R[np.arange(len(mu)), now.basis]
        return {**solution(world, now.V, gamma), "occupancy": occupancy, "primal": mu @ now.V, "dual": dual}

    fields = about(world, gamma)
    fields["adjusted"]["pivots"] = pivots
    return Run(
        first=first,
        steps=lambda rng: simplex(mdp, mu, gamma, first, pivots == "block"),
        limit=LIMIT,
        show=show,
        result=result,
        track=lambda step: {"value": mean_value(mdp, step.V)},
        **fields,
    )


LAB = old_lab(
    "linear-program",
    "The linear program",
    [
        replace(PROBLEM, default="two-states"),
        GAMMA,
        PIVOTS,
        replace(SLIP, when={"world": "maze"}),
        MAP,
    ],
    start,
    [simplex, corner],
    [
        Preset(
            "Where time is spent",
            "The occupancies add up to 1/(1 − γ) = 10, and most of that is spent running a good machine.",
            {"world": "three-states"},
            lambda run: (
                run.result["occupancy"]["good"]["run"] > 7
                and np.isclose(run.result["primal"], run.result["dual"])
            ),
        ),
        Preset(
            "One pivot at a time",
            "Single pivots fix one cell a step, which scales badly. Block pivots are policy iteration.",
            {"world": "cliff"},
            lambda run: run.end.n > 2 * run.other.end.n,
            Versus({"pivots": "block"}),
        ),
    ],
    file="mdp",
    rivals=["policy-iteration", "value-iteration"],
)
