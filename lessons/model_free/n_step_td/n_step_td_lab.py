"""The lab “n-step TD”."""

from itertools import chain

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.temporal_difference import Backup, n_step_return, n_step_td
from lessons.kit import (
    RUNS,
    Calc,
    Integer,
    Moment,
    Points,
    Predict,
    Preset,
    Setup,
    Versus,
    count,
    numbered,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_free.error_study import CURVES, Learner, Trial, against_alpha
from lessons.model_free.experience import ALPHA, EPISODES, GAMMA, stride
from lessons.model_free.n_step_td.shared import LONG_WALK
from lessons.model_free.prediction import INITIAL, PROBLEM, evaluation

N = Integer("n", 3, "Rewards in the target before it falls back on an estimate", 1, 200)
RETURN = r"v_t^{(n)} = r_{t+1} + \dots + \gamma^{n-1} r_{t+n} + \gamma^n V(s_{t+n})"
WRITTEN_OUT = 4  # rewards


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


LAB = old_lab(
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
)
