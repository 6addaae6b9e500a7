"""The TD(0) lab, online and in a batch, and its drill."""

from dataclasses import replace
from itertools import chain
from random import Random

import numpy as np

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.monte_carlo import mc_prediction
from algorithms.reinforcement.temporal_difference import Backup, Sweep, batch_td, td0
from lessons.kit.charts import Axis, Plot
from lessons.kit.drill import Drill, Redraw
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import RUNS, Choice
from lessons.kit.questions import Compute, Mistake, Question
from lessons.kit.working import Calc, Predict, factor, num, tex
from lessons.model_free import by_hand
from lessons.model_free.error_study import CURVES, Learner, Trial, by_episode
from lessons.views.experience import ALPHA, EPISODES, GAMMA, stride
from lessons.views.prediction import INITIAL, PROBLEM, Evaluation, evaluation

MODE = Choice(
    "mode",
    "online",
    "Learn from each transition once, or sweep them all until V settles",
    ("online", "batch"),
)
RULE = r"V(s) \leftarrow V(s) + \alpha (r + \gamma V(s') - V(s))"
BATCH_RULE = r"V(s) \leftarrow V(s) + \alpha (\text{mean of } [r + \gamma V(s')] - V(s))"
MOST_SWEEPS = 50_000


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


def batch(task: Evaluation, alpha: float, gamma: float) -> Run[Sweep]:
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
        notes=task.record.notes if task.record else (),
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
    return batch(task, alpha or 1, gamma)  # N errors, each with step 1/N, are one whole step to their mean


LABS = [
    Lab(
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
]


def td_trace(random: Random) -> Question:
    alpha, gamma = random.choice([(0.5, 1), (0.5, 0.5), (0.5, 0.8), (0.2, 1), (0.1, 1)])
    rewards = (-4, 0, 4, 8) if alpha == 0.5 else (-10, 0, 10, 20)
    recordings = [by_hand.draw_episode(random, length, 3, rewards) for length in (4, 2)]

    def trace(alpha: float, gamma: float) -> list[Backup]:
        return list(td0(by_hand.moves_of(recordings), (0, 0, 0), alpha, gamma))

    steps = trace(alpha, gamma)
    fifth = steps[4]
    if len(set(recordings[0].states)) < 3 or not (fifth.ahead and fifth.old) or fifth.target == fifth.old:
        raise Redraw
    by_hand.require_short([step.V for step in steps])
    by_hand.require_short([step.target for step in steps])
    mc = list(mc_prediction(by_hand.episodes_of(recordings), (0, 0, 0), gamma, False, alpha))

    def values(episode: int, last: int) -> Compute:
        mistakes = by_hand.telling(
            steps[last].V,
            Mistake(
                "left out the next state's value",
                trace(alpha, 0)[last].V,
                r"The target is $r + \gamma V(s')$.",
            ),
            Mistake("left out the discount", trace(alpha, 1)[last].V, r"$V(s')$ is multiplied by $\gamma$."),
            Mistake(
                "left out the step size", trace(1, gamma)[last].V, r"Move only a share $\alpha$ of the way."
            ),
            Mistake(
                "used the whole return", mc[episode - 1].V, "That is Monte Carlo. TD looks one step ahead."
            ),
        )
        return Compute(
            f"What are $V(A)$, $V(B)$ and $V(C)$ after episode {episode}?", steps[last].V, 2, mistakes
        )

    delta = fifth.target - fifth.old
    slips = by_hand.telling(
        delta,
        Mistake("gave the target", fifth.target, "The error is the target less the old value."),
        Mistake("subtracted the wrong way round", -delta, r"$\delta = r + \gamma V(s') - V(s)$."),
    )
    lines = [
        rf"{t}. $V({by_hand.STATES[move.s]}) = {tex(step.old)} + {alpha}({tex(move.r)} + {gamma} \cdot "
        f"{factor(step.ahead)} - {factor(step.old)}) = {tex(step.V[move.s])}$"
        for t, step in enumerate(steps, 1)
        for move in step.moves
    ]
    return Question(
        rf"Run TD(0) with $\alpha = {alpha}$ and $\gamma = {gamma}$, updating after every transition. All values "
        f"start at 0. The episodes are written as state, reward, state, …{by_hand.chains(recordings)}".rstrip(),
        [
            values(1, 3),
            Compute(r"What is the TD error $\delta$ of the first transition of episode 2?", delta, 2, slips),
            values(2, 5),
        ],
        f"Apply ${RULE}$, with the newest values and 0 for the end:\n\n" + "\n".join(lines) + "\n\n"
        rf"So $V = {tex(steps[3].V)}$ after line 4, the bracket of line 5 is $\delta = {tex(delta)}$, "
        f"and finally $V = {tex(steps[5].V)}$.",
        "Only the state just left changes. Its target is the reward plus the discounted value of the next state.",
        by_hand.link("td-prediction", {"alpha": alpha, "gamma": gamma}, recordings),
    )


DRILLS = [Drill("td-trace", "Trace TD(0)", td_trace)]
