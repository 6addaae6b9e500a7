"""The TD(0) lab, online and in a batch."""

from dataclasses import replace
from itertools import chain

import numpy as np

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.monte_carlo import mc_prediction
from algorithms.reinforcement.temporal_difference import Backup, Sweep, batch_td, td0
from lessons.kit import (
    RUNS,
    Axis,
    Calc,
    Choice,
    InputError,
    Moment,
    Plot,
    Predict,
    Preset,
    Setup,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_free.error_study import CURVES, Learner, Trial, by_episode
from lessons.model_free.experience import ALPHA, EPISODES, GAMMA, stride
from lessons.model_free.prediction import INITIAL, PROBLEM, Evaluation, Simulated, evaluation

MODE = Choice(
    "mode",
    "online",
    "Learn from each transition once, or sweep them all until V settles",
    ("online", "batch"),
)
RULE = r"V(s) \leftarrow V(s) + \alpha (r + \gamma V(s') - V(s))"
BATCH_RULE = r"V(s) \leftarrow V(s) + \alpha (\text{mean of } [r + \gamma V(s')] - V(s))"
MOST_SWEEPS = 50_000
MOST_IN_BATCH = (
    1_000_000  # transitions; all are simulated before the first sweep, which cannot be interrupted
)


def online(task: Evaluation, alpha: float, gamma: float) -> Run[Backup]:
    def show(moment: Moment[Backup]) -> View:
        now = moment.now
        charts = [task.chart(now.V, [move.s for move in now.moves]), *task.progress(moment, now.V)]
        if not now.moves:
            return View(charts, [RULE], "Each step is one transition, and updates the state that it left.")
        s, _, r, s_next, end = now.moves[0]
        here, there, delta = task.place(s), task.place(s_next), now.target - now.old
        step = stride(alpha, now.step)
        values = {"V": now.old, **step.values, "r": r, "gamma": gamma, "ahead": now.ahead}
        calc = Calc(RULE, f"V + {step.factor}*(r + gamma*ahead - V)", now.V[s], values, f"V({here})")
        verdict = (
            "better than expected" if delta > 0 else "worse than expected" if delta else "just as expected"
        )
        text = f"From {here} to {there}, with reward {num(r)}. The TD error is {num(delta)}: {verdict}."
        if end:
            text += (
                " A terminal state is worth 0." if s_next == TERMINAL else " The episode is cut short here."
            )
        ask = (
            f"From {here} (V = @V) the next move pays @r and reaches {there} (V = @ahead). "
            f"With {step.words} and γ = @gamma, what does V({here}) become?"
        )
        return View(charts, [calc], text, Predict(ask, calc, now.old))

    return task.run(
        Backup((), 0, 0, 0, 0, task.V, None),
        lambda rng: td0(task.transitions(rng), task.V, alpha or None, gamma),
        show,
        lambda step: (step.V, step.end),
    )


def batch(task: Evaluation, runs: int, alpha: float, gamma: float) -> Run[Sweep]:
    if isinstance(task.source, Simulated):
        most = round(MOST_IN_BATCH / task.source.mean_length)
        if task.length * runs > most:
            raise InputError(
                f"A batch takes at most {most:,} episodes of this problem, over all runs; "
                "lower episodes, or set mode=online."
            )
    V = np.array(task.V)
    first, scale = Sweep(V, V, V), max(task.record.largest_reward if task.record else 1, 1e-3)

    def show(moment: Moment[Sweep]) -> View:
        targets, old, V = moment.now
        s = int(np.abs(V - old).argmax())
        y = Axis("largest change", 1e-9 * scale, 10 * scale, log=True)
        changes = Plot("Each sweep", Axis.steps(moment.n, MOST_SWEEPS, "sweep"), y, [moment.curve("change")])
        charts = [task.chart(V, [s] if moment.n else []), changes]
        if V[s] == old[s]:
            return View(charts, [BATCH_RULE], "Each step sweeps all the transitions, until no value moves.")
        label, values = f"V({task.place(s)})", {"V": old[s], "alpha": alpha, "target": targets[s]}
        calc = Calc(BATCH_RULE, "V + alpha*(target - V)", V[s], values, label)
        text = f"In this sweep of the same transitions, {label} moved most."
        if moment.stopped == "finished":
            text = "Settled: these are the exact values of the Markov chain that best fits the transitions."
        ask = f"{label} is @V, and its TD targets average @target. With α = @alpha, what does it become?"
        return View(charts, [calc], text, Predict(ask, calc, old[s]))

    return Run(
        first=first,
        steps=lambda rng: batch_td(task.transitions(rng), V, alpha, gamma),
        limit=MOST_SWEEPS,
        show=show,
        result=lambda end: task.result(end.now.V),
        track=lambda step: {} if step is first else {"change": np.abs(step.V - step.old).max()},
        subject=task.name,
        notes=task.notes,
        shortfall=task.shortfall,
        unused=task.unused,
        adjusted={"episodes": task.length},
    )


def family(task: Evaluation, runs: int, gamma: float) -> Run[Trial]:
    def td(alpha: float) -> Learner:
        return lambda episodes: (step.V for step in td0(chain(*episodes), task.V, alpha, gamma) if step.end)

    def mc(alpha: float) -> Learner:
        return lambda episodes: (step.V for step in mc_prediction(episodes, task.V, gamma, False, alpha))

    return by_episode(
        task,
        runs,
        {f"TD {alpha}": td(alpha) for alpha in (0.05, 0.1, 0.15)},
        {f"MC {alpha}": mc(alpha) for alpha in (0.01, 0.02, 0.04)},
    )


def start(setup: Setup) -> Run[Backup] | Run[Sweep] | Run[Trial]:
    task, alpha, gamma = evaluation(setup), setup[ALPHA], setup[GAMMA]
    if setup[CURVES] == "family":
        return family(task, setup[RUNS], gamma)
    if setup[MODE] == "online":
        return online(task, alpha, gamma)
    return batch(
        task, setup[RUNS], alpha or 1, gamma
    )  # N errors, each with step 1/N, are one whole step to their mean


LAB = old_lab(
    "td-prediction",
    "TD(0) prediction",
    [PROBLEM, ALPHA, GAMMA, MODE, EPISODES, INITIAL, replace(RUNS, when={"mode": "online"}), CURVES],
    start,
    [td0, batch_td],
    [
        Preset(
            "Against Monte Carlo",
            "On the same walks, each with a step size that suits it, TD's error falls faster than Monte Carlo's.",
            {"alpha": 0.05, "initial": 0.5, "runs": 30},
            lambda run: run.result["error"] < 0.7 * run.other.result["error"],
            Versus({"alpha": 0.03, "visits": "every"}, "mc-prediction"),
        ),
        Preset(
            "Every step size",
            "A larger α learns sooner, and then levels off higher. All three TD curves end below Monte Carlo's.",
            {"curves": "family", "initial": 0.5, "runs": 100},
            lambda run: (
                (errors := run.result["errors"])["TD 0.05"] < errors["TD 0.1"] < errors["TD 0.15"]
                and errors["TD 0.15"] < min(errors[f"MC {alpha}"] for alpha in (0.01, 0.02, 0.04))
            ),
        ),
        Preset(
            "Same data, two views",
            "A was seen once, and returned 0. Monte Carlo says 0; batch TD says 0.75, because A led to B.",
            {"problem": "two-states", "mode": "batch", "alpha": 0.5},
            lambda run: abs(run.result["v"]["A"] - 0.75) < 1e-6 and run.other.result["v"]["A"] == 0,
            Versus({"alpha": "1/N"}, "mc-prediction"),
        ),
        Preset(
            "A bad first guess",
            "Start every value at 5. TD's targets inherit the mistake; Monte Carlo's returns do not.",
            {"initial": 5, "runs": 10, "episodes": 50},
            lambda run: run.result["error"] > 3 * run.other.result["error"],
            Versus({}, "mc-prediction"),
        ),
    ],
    file="episodes",
    rivals=["mc-prediction", "n-step-td", "td-lambda"],
)
