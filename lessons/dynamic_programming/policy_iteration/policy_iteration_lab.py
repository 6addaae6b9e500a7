"""The policy-iteration lab."""

from dataclasses import replace

import numpy as np

from algorithms.planning.bellman import action_values
from algorithms.planning.improvement import Improvement, improve
from algorithms.planning.policy_evaluation import Sweep, policy_evaluation
from algorithms.planning.policy_iteration import policy_iteration
from lessons.kit import (
    Axis,
    Chart,
    Choice,
    Moment,
    Number,
    Pick,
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
    EVALUATE,
    LOOK_AHEAD,
    POLICY,
    PROBLEM,
    about,
    busiest,
    greedy,
    mean_value,
    policy_backup,
    problem,
    progress,
    q_tally,
    read_policy,
    solution,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

Step = Sweep | Improvement
THETA = Number("theta", 0.05, "Sweeps stop once no value moves by more than θ, or after 30", 1e-9, 100)
EVALUATION = Choice(
    "evaluation",
    "exact",
    "Solve exactly after the sweeps, or (if γ < 1) improve on rough values",
    ("exact", "rough"),
)
FIRST_POLICY = replace(
    POLICY, help="The first policy: uniform, one action, or an action for each state", example="up"
)
LIMIT = 200_000


def start(setup: Setup) -> Run[Step]:
    world, gamma = problem(setup)
    mdp, rough = world.mdp, setup[EVALUATION] == "rough"
    first = Sweep(read_policy(setup[POLICY], mdp, gamma), np.zeros_like(mdp.R), np.zeros(len(mdp.states)), 0)
    largest = max(float(np.abs(mdp.R).max()), 1e-3)

    def swept(now: Sweep, before: Step, charts: list[Chart]) -> View:
        moved = np.abs(now.V - before.V)
        s = busiest(mdp, moved)
        calc, given = policy_backup(world, s, now.policy, now.V if now.exact else before.V, gamma, now.V[s])
        text = f"Evaluation sweep: the largest change was {num(now.change)}, in {world.place(s)}."
        if now.exact:
            text = f"Solving the Bellman system finishes the evaluation; the sweeps were within {num(now.change)}."
        grid = world.chart("Evaluating the policy", now.V, now.policy > 0, moved >= 0.005)
        predict = None if now.exact else Predict(f"{given} What is its new value?", calc, before.V[s])
        return View([grid, *charts, q_tally(world, now.Q, s, now.policy[s] > 0)], [calc], text, predict)

    def improved(now: Improvement, charts: list[Chart], last: bool) -> View:
        gains = np.where(now.beaten, (now.Q + mdp.barred).max(axis=1) - now.V, -np.inf)
        s = int((gains if now.beaten.any() else mdp.allowed.sum(axis=1)).argmax())
        best = now.policy[s] > 0 if now.idled else greedy(mdp, now.Q, gamma)[s]
        calc = world.look_ahead(s, int(best.argmax()), now.V, gamma, now.Q, LOOK_AHEAD)
        if last:
            text = "No action can be beaten, so the policy is greedy for its own values: it is optimal."
        elif now.idled:
            text = f"No look-ahead gains, but with γ = 1 {world.place(s)} does better to earn 0 for ever."
        elif now.beaten.any():
            text = (
                f"Improvement: {count(now.beaten.sum(), 'state')} dropped an action that another one beats. "
                f"In {world.place(s)} the best is {' or '.join(world.action_names(best)[:4])}."
            )
        else:
            text = "Nothing changed on these rough values. They will now be computed exactly, to be sure."
        grid = world.chart(
            "Acting greedily", now.V, greedy(mdp, now.Q, gamma) if last else now.policy > 0, now.beaten
        )
        names, right = world.action_names(mdp.allowed[s]), np.flatnonzero(best[mdp.allowed[s]]).tolist()
        ask = Pick(f"The policy is now improved. Which action is greedy in {world.place(s)}?", names, right)
        fair = len(right) < len(names) <= 6 and not now.idled
        return View([grid, q_tally(world, now.Q, s, best), *charts], [calc], text, ask if fair else None)

    def show(moment: Moment[Step]) -> View:
        curve = moment.curve("change")
        y = Axis("largest change", 1e-4 * largest, 3 * largest, log=True)
        changes = Plot("Each sweep", Axis.steps(len(np.ravel(curve.x)), LIMIT, "sweep"), y, [curve])
        charts: list[Chart] = [progress(moment, LIMIT), changes]
        if isinstance(moment.now, Improvement):
            return improved(moment.now, charts, moment.stopped == "finished")
        if moment.n:
            return swept(moment.now, moment.before, charts)
        name = "The first policy" if setup[POLICY] else "The random policy"
        text = f"{name} will be evaluated first. Every value starts at 0, and sweeps use two arrays."
        return View([world.chart(name, first.V, first.policy > 0), *charts], [EVALUATE], text)

    def track(step: Step) -> dict[str, float]:
        tracked = {"value": mean_value(mdp, step.V)}
        if isinstance(step, Improvement):
            return tracked | {"beaten": step.beaten.sum()}
        return tracked if step is first or step.exact else tracked | {"change": step.change}

    def result(end: Moment[Step]) -> dict[str, object]:
        return {**solution(world, end.now.V, gamma), "improvements": np.count_nonzero(end.values("beaten"))}

    return Run(
        first=first,
        steps=lambda rng: policy_iteration(mdp, first.policy, gamma, setup[THETA], rough=rough),
        limit=LIMIT,
        show=show,
        result=result,
        track=track,
        milestone=("improvement", "beaten"),
        **about(world, gamma),
    )


LAB = old_lab(
    "policy-iteration",
    "Policy iteration",
    [PROBLEM, GAMMA, SLIP, THETA, EVALUATION, FIRST_POLICY, MAP],
    start,
    [policy_iteration, policy_evaluation, improve, action_values],
    [
        Preset(
            "Thin ice",
            "On ice the agent below the pit (row 2, column 3) turns its back on it and pushes into the edge.",
            {"world": "slippery", "gamma": 0.99, "slip": 0.5},
            lambda run: run.result["policy"]["2,3"] == ["down"] != run.other.result["policy"]["2,3"],
            Versus({"slip": 0}),
        ),
        Preset(
            "One round is enough",
            "The random policy's values are poor, yet acting greedily on them is already optimal here.",
            {"world": "corners", "gamma": 1},
            lambda run: run.end.values("beaten")[1] == 0 and np.isclose(run.result["v"]["0,3"], -3),
        ),
        Preset(
            "No way out",
            "This world never ends, so with γ = 1 its rewards add up for ever and there are no values.",
            {"world": "jumps", "gamma": 1},
            lambda run: run.end.stopped == "diverged",
        ),
        Preset(
            "Car rental",
            "441 states and 11 actions. From never moving a car, four improvements reach the best policy.",
            {"world": "car-rental", "policy": "move 0", "theta": 100},
            lambda run: run.result["improvements"] == 4,
        ),
    ],
    file="mdp",
    rivals=["value-iteration", "linear-program"],
)
