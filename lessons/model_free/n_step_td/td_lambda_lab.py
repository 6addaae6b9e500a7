"""The lab “TD(λ)”."""

from itertools import chain

import numpy as np

from algorithms.problems.experience import Transition
from algorithms.reinforcement.temporal_difference import Credit, td_lambda
from lessons.kit import (
    RUNS,
    Axis,
    Bars,
    Calc,
    Chart,
    Choice,
    Moment,
    Plot,
    Predict,
    Preset,
    Setup,
    Versus,
    count,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_free.error_study import CURVES, Learner, Trial, against_alpha
from lessons.model_free.experience import ALPHA, DIVERGED, EPISODES, GAMMA, LAMBDA, TRACES, stride
from lessons.model_free.n_step_td.shared import LONG_WALK
from lessons.model_free.prediction import INITIAL, PROBLEM, evaluation

UPDATES = Choice(
    "updates", "online", "Changes reach δ at once, or only in the next episode", ("online", "offline")
)
ERROR = r"\delta = r + \gamma V(s') - V(s)"
SPREAD = r"e \leftarrow \gamma\lambda e, \quad V \leftarrow V + \alpha\delta e"


def start_lambda(setup: Setup) -> Run[Credit] | Run[Trial]:
    task, lam, alpha, gamma = evaluation(setup), setup[LAMBDA], setup[ALPHA], setup[GAMMA]
    V, replacing, online = np.array(task.V), setup[TRACES] == "replacing", setup[UPDATES] == "online"
    first = Credit(Transition(0, 0, 0, 0, None), 0, 0, 0, np.zeros(len(V)), np.zeros(len(V)), V)

    def learner(lam: float, alpha: float) -> Learner:
        return lambda episodes: (
            step.V
            for step in td_lambda(chain(*episodes), V, lam, alpha, gamma, replacing, online)
            if step.move.end
        )

    if setup[CURVES] == "family":
        return against_alpha(task, setup[RUNS], "λ", (0, 0.4, 0.8, 0.9, 0.95, 1), learner)

    def traces(now: Credit) -> Chart:
        if task.truth is None or "walk" not in task.name:
            return task.by_state("Eligibility traces", "e", now.e, [] if now is first else [now.move.s])
        x = np.flatnonzero(task.live)
        y = Axis("e", 0, max(1 if replacing else 3, np.ceil(now.e.max())))
        return Plot(
            "Eligibility traces", Axis.of("state", task.states[: len(x)]), y, [Bars(x, now.e[x], colour=1)]
        )

    def show(moment: Moment[Credit]) -> View:
        now = moment.now
        credited = np.flatnonzero(now.e * now.delta).tolist()
        charts = [task.chart(now.V, credited), traces(now), *task.progress(moment, now.V)]
        if now is first:
            text = f"Each step is one transition. Its error is shared out by {setup[TRACES]} traces."
            return View(charts, [ERROR, SPREAD], text)
        s, _, r, s_next, end = now.move
        others = np.where(np.arange(len(V)) == s, 0, now.e)
        shown = int(others.argmax()) if others.any() else s
        values = {"r": r, "gamma": gamma, "ahead": now.ahead, "V": now.here}
        error = Calc(ERROR, "r + gamma*ahead - V", now.delta, values, "δ")
        # A run that has finished before the others shows its last step again, so `before` may be `now`.
        old = (
            now.V[shown] - now.steps[shown] * now.delta * now.e[shown]
            if moment.before is now
            else moment.before.V[shown]
        )
        label, step = f"V({task.place(shown)})", stride(alpha, now.steps[shown])
        values = {"V": old, **step.values, "delta": now.delta, "e": now.e[shown]}
        update = Calc(SPREAD, f"V + {step.factor}*delta*e", now.V[shown], values, label)
        shared = (
            f"{count(len(credited), 'state')} shared the error"
            if credited
            else "No surprise, so no value moves"
        )
        text = f"From {task.place(s)} to {task.place(s_next)}. {shared}."
        ask = f"The next TD error is @delta. {label} is @V, its trace will be @e and {step.words}. What does it become?"
        text += " The traces now return to 0." if end else ""
        text = DIVERGED if moment.stopped == "diverged" else text
        return View(charts, [error, update], text, Predict(ask, update, old))

    return task.run(
        first,
        lambda rng: td_lambda(task.transitions(rng), V, lam, alpha or None, gamma, replacing, online),
        show,
        lambda step: (step.V, step.move.end),
    )


LAB = old_lab(
    "td-lambda",
    "TD(λ)",
    [PROBLEM, LAMBDA, ALPHA, GAMMA, TRACES, UPDATES, EPISODES, INITIAL, RUNS, CURVES],
    start_lambda,
    [td_lambda],
    [
        Preset(
            "One reward, shared",
            "After a single walk TD(0) has changed one state. With traces, every state on the way has learnt.",
            {"problem": "long-walk", "episodes": 1, "lambda": 0.9, "alpha": 0.3},
            lambda run: (
                sum(map(bool, run.result["v"].values())) >= 10
                and sum(map(bool, run.other.result["v"].values())) == 1
            ),
            Versus({"lambda": 0}),
        ),
        Preset(
            "Against TD(0)",
            "Over ten long walks, λ = 0.8 ends with far less error than λ = 0 at the same step size.",
            {**LONG_WALK, "alpha": 0.2},
            lambda run: run.result["error"] < 0.6 * run.other.result["error"],
            Versus({"lambda": 0}),
        ),
        Preset(
            "Traces pile up",
            "With λ = 1, revisits push αe far above 1 and the values overshoot. Replacing traces stay in bounds.",
            {"problem": "long-walk", "episodes": 10, "lambda": 1, "alpha": 0.5},
            lambda run: run.end.values("error").max() > 2 > run.other.end.values("error").max(),
            Versus({"traces": "replacing"}),
        ),
        Preset(
            "Every λ and α",
            "A middle λ has the least error. The nearer λ is to 1, the smaller the α at which it overshoots.",
            {**LONG_WALK, "runs": 10, "curves": "family"},
            lambda run: min(run.result["errors"], key=run.result["errors"].get).startswith(
                ("λ = 0.4,", "λ = 0.8,")
            ),
        ),
    ],
    file="episodes",
    rivals=["td-prediction", "mc-prediction", "n-step-td"],
)
