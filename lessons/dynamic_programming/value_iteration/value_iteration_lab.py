"""The value-iteration lab."""

from itertools import islice

import numpy as np

from algorithms.arrays import Mask
from algorithms.planning.bellman import best_actions
from algorithms.planning.value_iteration import Backup, optimal_sweeps, undiscounted, value_iteration
from lessons.kit import (
    Axis,
    Curve,
    Integer,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Setup,
    Versus,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.plans import (
    LOOK_AHEAD,
    PROBLEM,
    TIE,
    about,
    busiest,
    greedy,
    mean_value,
    one_action,
    problem,
    progress,
    q_tally,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

EPSILON = Number("epsilon", 1e-11, "Stop once every value is sure to be within ε of V*", 1e-12, 100)
HORIZON = Integer("horizon", 0, "The number of steps that the task lasts; 0 for no limit", 0, 10_000)
UPDATE = rf"V(s) \leftarrow \max_a Q(s,a), \quad {LOOK_AHEAD}"
LIMIT = 1_000_000


def start(setup: Setup) -> Run[Backup]:
    world, gamma = problem(setup)
    mdp, horizon = world.mdp, setup[HORIZON]
    first = Backup(np.zeros_like(mdp.R), np.zeros(len(mdp.states)), 0)
    opening = next(optimal_sweeps(mdp, gamma)).change
    y = Axis("change", 1e-6 * (opening or 1), 3 * (opening or 1), log=True)

    def best_in(step: Backup) -> Mask:
        # With a deadline nothing goes on for ever, so an action that waits may truly be as good.
        return best_actions(step.Q, mdp.allowed, TIE) if horizon else greedy(mdp, step.Q, gamma)

    def changes(moment: Moment[Backup]) -> Plot:
        x = Axis.steps(moment.n, horizon or LIMIT, "sweep")
        k = np.linspace(1, x.high, 40)
        bound = Curve(k, opening * gamma ** (k - 1), "γᵏ bound", "muted", dotted=True)
        return Plot("Contraction", x, y, [bound, moment.curve("change")])

    def narrate(moment: Moment[Backup], s: int) -> str:
        now = moment.now
        if now.exact:
            return f"With γ = 1 a small change proves nothing, so V* is solved for. It was {num(now.change)} away."
        if horizon:
            return f"These are the best values and moves with {count(moment.n, 'step')} to go."
        if now.change == 0:
            return "Nothing moved, so the optimality equation holds: these values are V*."
        text = f"The largest change was {num(now.change)}, in {world.place(s)}."
        if gamma < 1:
            text += f" So every value is within {num(now.change * gamma / (1 - gamma))} of V*."
        return text

    def show(moment: Moment[Backup]) -> View:
        now, before = moment.now, moment.before
        plots = [changes(moment), progress(moment, horizon or LIMIT)]
        if not moment.n:
            text = "Every value starts at 0. Each two-array sweep looks one step further ahead."
            return View([world.chart("Values", now.V), *plots], [UPDATE], text)
        moved, best = np.abs(now.V - before.V), best_in(now)
        s = busiest(mdp, moved)
        read = now.V if now.exact else before.V
        calc, given = one_action(world, s, int(best[s].argmax()), read, gamma, now.V[s], UPDATE)
        ask = Predict(f"{given} No action is better. What is the new value?", calc, before.V[s])
        title = "Optimal values" if now.exact else f"{count(moment.n, 'step')} ahead"
        charts = [world.chart(title, now.V, best, moved >= 0.005), *plots, q_tally(world, now.Q, s, best[s])]
        return View(charts, [calc], narrate(moment, s), None if now.exact else ask)

    def track(step: Backup) -> dict[str, float]:
        tracked = {"value": mean_value(mdp, step.V)}
        return tracked if step is first or step.exact else tracked | {"change": step.change}

    return Run(
        first=first,
        steps=lambda rng: (
            islice(optimal_sweeps(mdp, gamma), horizon)
            if horizon
            else value_iteration(mdp, gamma, setup[EPSILON])
        ),
        limit=horizon or LIMIT,
        show=show,
        result=lambda end: world.result(end.now.V, end.now.Q, best_in(end.now)),
        track=track,
        **about(world, gamma),
    )


LAB = old_lab(
    "value-iteration",
    "Value iteration",
    [PROBLEM, GAMMA, SLIP, HORIZON, EPSILON, MAP],
    start,
    [value_iteration, optimal_sweeps, undiscounted],
    [
        Preset(
            "A deadline",
            "With 2 days left a broken machine is not worth fixing. With 20 days left it is.",
            {"world": "three-states", "gamma": 1, "horizon": 2},
            lambda run: (
                (run.result["policy"]["broken"], run.other.result["policy"]["broken"]) == (["run"], ["fix"])
            ),
            Versus({"horizon": 20}),
        ),
        Preset(
            "The gambler",
            "The coin wins 40% of the time, so few large bets are best: with 50, stake it all.",
            {"world": "gambler"},
            lambda run: run.result["policy"]["50"] == ["stake 50"] and np.isclose(run.result["v"]["50"], 0.4),
        ),
        Preset(
            "Slow when γ nears 1",
            "The policy is right within a few sweeps, but at γ = 0.99 the values crawl on for over a thousand.",
            {"world": "three-states", "gamma": 0.99, "epsilon": 0.001},
            lambda run: run.end.n > 1000 > 10 * run.other.end.n,
            Versus({"gamma": 0.9}),
        ),
    ],
    file="mdp",
    rivals=["policy-iteration", "linear-program"],
)
