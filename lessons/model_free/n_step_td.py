"""The n-step TD and TD(λ) labs."""

from itertools import chain

import numpy as np

from algorithms.problems.experience import TERMINAL, Transition
from algorithms.reinforcement.temporal_difference import Backup, Credit, n_step_return, n_step_td, td_lambda
from lessons.kit.charts import Axis, Bars, Chart, Plot, Points
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import RUNS, Choice, Integer
from lessons.kit.working import Calc, Predict, count, numbered
from lessons.model_free.error_study import CURVES, Learner, Trial, against_alpha
from lessons.model_free.n_step_drills import DRILLS
from lessons.views.experience import ALPHA, DIVERGED, EPISODES, GAMMA, LAMBDA, TRACES, stride
from lessons.views.prediction import INITIAL, PROBLEM, evaluation

__all__ = ["DRILLS", "LABS"]

N = Integer("n", 3, "Rewards in the target before it falls back on an estimate", 1, 200)
UPDATES = Choice(
    "updates", "online", "Changes reach δ at once, or only in the next episode", ("online", "offline")
)
RETURN = r"v_t^{(n)} = r_{t+1} + \dots + \gamma^{n-1} r_{t+n} + \gamma^n V(s_{t+n})"
ERROR = r"\delta = r + \gamma V(s') - V(s)"
SPREAD = r"e \leftarrow \gamma\lambda e, \quad V \leftarrow V + \alpha\delta e"
WRITTEN_OUT = 4  # rewards
LONG_WALK = {"problem": "long-walk", "episodes": 10, "runs": 20}


def start_n_step(setup: Setup) -> Run[Backup] | Run[Trial]:
    task, n, alpha, gamma = evaluation(setup), setup[N], setup[ALPHA], setup[GAMMA]

    def learner(n: int, alpha: float) -> Learner:
        return lambda episodes: (
            step.V for step in n_step_td(chain(*episodes), task.V, n, alpha, gamma) if step.end
        )

    if setup[CURVES] == "family":
        return against_alpha(task, setup[RUNS], "n", (1, 2, 4, 8, 16, 64), learner)

    def target(now: Backup) -> Calc:
        rewards = [move.r for move in now.moves]
        if len(rewards) > WRITTEN_OUT:
            values, terms = {"rewards": n_step_return(rewards, 0, gamma)}, ["rewards"]
        else:
            values = numbered("r", rewards)
            terms = ["r0", "gamma*r1", "gamma^2*r2", "gamma^3*r3"][: len(rewards)]
        terms.append(f"gamma^{len(rewards)}*ahead")
        return Calc(
            RETURN, " + ".join(terms), now.target, {**values, "gamma": gamma, "ahead": now.ahead}, "target"
        )

    def show(moment: Moment[Backup]) -> View:
        now = moment.now
        if not now.moves:
            text = (
                f"Each step updates one state, once {count(n, 'more reward')} or the episode's end has come."
            )
            return View([task.chart(now.V), *task.progress(moment, now.V)], [RETURN], text)
        s, last, k = now.moves[0].s, now.moves[-1].s_next, len(now.moves)
        source = [] if last == TERMINAL else [Points(last, now.ahead, "looked at", 3, "○")]
        charts = [task.chart(now.V, [s], *source), *task.progress(moment, now.V)]
        here, there = task.place(s), task.place(last)
        step = stride(alpha, now.step)
        values = {"V": now.old, **step.values, "G": now.target}
        update = Calc("", f"V + {step.factor}*(G - V)", now.V[s], values, f"V({here})")
        route = " → ".join(
            [task.place(move.s) for move in now.moves[:WRITTEN_OUT]] + ["…"] * (k > WRITTEN_OUT)
        )
        ending = "and no estimate" if last == TERMINAL else f"and then the estimate of {there}"
        calc = target(now)
        paid = (
            f"rewards @{', @'.join(f'r{i}' for i in range(k))}"
            if "r0" in calc.values
            else "a discounted @rewards"
        )
        ask = (
            f"From {here}, the next {count(k, 'move')} paid {paid} and reached {there} (V = @ahead). "
            "With γ = @gamma, what is the target?"
        )
        text = f"{route} → {there}. The target is {count(k, 'reward')}, {ending}."
        return View(charts, [calc, update], text, Predict(ask, calc))

    return task.run(
        Backup((), 0, 0, 0, 0, task.V, None),
        lambda rng: n_step_td(task.transitions(rng), task.V, n, alpha or None, gamma),
        show,
        lambda step: (step.V, step.end),
    )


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


LABS = [
    Lab(
        "n-step-td",
        "n-step TD",
        [PROBLEM, N, ALPHA, GAMMA, EPISODES, INITIAL, RUNS, CURVES],
        start_n_step,
        [n_step_td, n_step_return],
        [
            Preset(
                "Four beats one",
                "In ten long walks, n = 4 carries the end's reward inwards much sooner than TD(0) does.",
                {**LONG_WALK, "n": 4, "alpha": 0.4},
                lambda run: run.result["error"] < 0.7 * run.other.result["error"],
                Versus({"n": 1}),
            ),
            Preset(
                "Too far ahead",
                "With n = 100 the targets are nearly whole returns, and their noise undoes the learning.",
                {**LONG_WALK, "n": 100, "alpha": 0.4},
                lambda run: run.result["error"] > 2 * run.other.result["error"],
                Versus({"n": 4}),
            ),
            Preset(
                "Every n and α",
                "Each n has its own best α, and a larger n needs a smaller one. A middle n has the least error.",
                {**LONG_WALK, "curves": "family"},
                lambda run: min(run.result["errors"], key=run.result["errors"].get).startswith(
                    ("n = 4,", "n = 8,")
                ),
            ),
        ],
        file="episodes",
        rivals=["td-prediction", "mc-prediction", "td-lambda"],
    ),
    Lab(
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
    ),
]
