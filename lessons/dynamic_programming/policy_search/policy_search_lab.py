"""The policy-search lab."""

import math
from dataclasses import replace

import numpy as np

from algorithms.planning.bellman import action_values
from algorithms.planning.policy_evaluation import exact_values
from algorithms.planning.policy_search import Trial, count_policies, policy_search
from lessons.kit import InputError, Moment, Points, Predict, Preset, Setup, Versus, num
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.plans import PROBLEM, about, greedy, mean_value, one_action, problem, progress, solution
from lessons.views.worlds import GAMMA, MAP, SLIP

SMALL_PROBLEM = replace(PROBLEM, default="three-states", options=("two-states", "three-states", "ledge"))
BELLMAN = r"V^\pi(s) = R(s,\pi(s)) + \gamma \sum_{s'} P(s' \mid s,\pi(s))\, V^\pi(s')"
MOST_POLICIES = 20_000


def start(setup: Setup) -> Run[Trial]:
    world, gamma = problem(setup)
    mdp, total = world.mdp, count_policies(world.mdp)
    if total > MOST_POLICIES:
        size = f"{total:,}" if total < 10**15 else f"about 10^{math.log10(total):.0f}"
        raise InputError(
            f"This problem has {size} policies, and policy search tries at most {MOST_POLICIES:,}; "
            "use policy-iteration."
        )
    zeros, s = np.zeros(len(mdp.states)), int(mdp.terminal.argmin())

    def show(moment: Moment[Trial]) -> View:
        now = moment.now
        tried = moment.curve("tried")
        plot = progress(
            moment, total, Points(tried.x, tried.y, "tried", "muted", "●" if total <= 20 else "·")
        )
        if not moment.n:
            text = f"There are {total:,} deterministic policies. Each step solves for the values of the next one."
            return View([world.chart("No policy yet", zeros), plot], [BELLMAN], text)
        title, used, V = f"Policy {moment.n:,} of {total:,}", now.policy > 0, now.V
        text = "With γ = 1 this policy never ends and has no values, so it is passed over."
        if V is not None and now.best is not None:
            verdict = "the best so far" if now.record else f"no better than {num(mean_value(mdp, now.best))}"
            text = f"This policy's mean value is {num(mean_value(mdp, V))}: {verdict}."
        if moment.stopped == "finished" and now.best is not None:
            title, V = f"The best of {total:,}", now.best
            used = greedy(mdp, action_values(mdp, V, gamma), gamma)
            text = f"All are tried. The winner has mean value {num(mean_value(mdp, V))}, and is best in every state."
        if V is None:
            return View([world.chart(title, zeros, used), plot], [BELLMAN], text)
        calc, given = one_action(world, s, int(used[s].argmax()), V, gamma, V[s], BELLMAN)
        ask = Predict(f"{given} What value does that give the state?", calc)
        return View([world.chart(title, V, used), plot], [calc], text, ask)

    def track(step: Trial) -> dict[str, float]:
        return {
            "value": math.nan if step.best is None else mean_value(mdp, step.best),
            "tried": math.nan if step.V is None else mean_value(mdp, step.V),
        }

    return Run(
        first=Trial(mdp.uniform_policy(), None, None, False),
        steps=lambda rng: policy_search(mdp, gamma),
        limit=total,
        show=show,
        result=lambda end: {
            **solution(world, zeros if end.now.best is None else end.now.best, gamma),
            "policies": total,
        },
        track=track,
        **about(world, gamma),
    )


LAB = old_lab(
    "policy-search",
    "Policy search",
    [SMALL_PROBLEM, GAMMA, replace(SLIP, when={"map": "SG"}), replace(MAP, example="S.G")],
    start,
    [policy_search, exact_values],
    [
        Preset(
            "Short-sighted",
            "The same 8 policies, ranked anew: at γ = 0.3 no repair pays for itself.",
            {"gamma": 0.3},
            lambda run: all(best == ["run"] for best in run.result["policy"].values()),
        ),
        Preset(
            "Four cells: 256",
            "Four free cells already make 256 policies. The simplex method gets there in under 10 steps.",
            {"world": "ledge"},
            lambda run: (
                run.end.n == 256
                and run.other.end.n < 10
                and run.result["policy"] == run.other.result["policy"]
            ),
            Versus(lab="linear-program"),
        ),
    ],
    file="mdp",
    rivals=["policy-iteration", "value-iteration", "linear-program"],
)
