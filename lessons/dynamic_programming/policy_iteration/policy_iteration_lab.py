"""The policy-iteration lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Vector
from algorithms.planning.bellman import (
    best_value,
    greedy_actions,
    look_ahead,
    policy_value,
)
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
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
)
from lessons.views.decision_problems import POLICY, PROBLEM, read_policy
from lessons.views.planner import Planner
from lessons.views.plans import (
    EVALUATE,
    LOOK_AHEAD,
    busiest,
    greedy,
    mean_value,
    policy_backup,
    progress,
    q_tally,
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
PRESETS = [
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
]


class PolicyIteration(Planner[Step]):
    title = "Policy iteration"
    params = [PROBLEM, GAMMA, SLIP, THETA, EVALUATION, FIRST_POLICY, MAP]
    rules = [look_ahead, policy_value, greedy_actions]
    loops = [policy_iteration, policy_evaluation, improve]
    formulas = [EVALUATE]
    presets = PRESETS
    rivals = ["value-iteration", "linear-program"]
    limit = 200_000
    milestone = ("improvement", "beaten")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.theta, self.rough = setup[THETA], setup[EVALUATION] == "rough"
        self.first_policy = read_policy(setup[POLICY], self.mdp, self.gamma)
        self.policy_name = "The first policy" if setup[POLICY] else "The random policy"
        largest = max(float(np.abs(self.mdp.R).max()), 1e-3)
        self.change_axis = Axis("largest change", 1e-4 * largest, 3 * largest, log=True)

    def steps(self, rng: Generator) -> Iterator[Step]:
        return policy_iteration(self.mdp, self.first_policy, self.gamma, self.theta, rough=self.rough)

    def picture(self, moment: Moment[Step]) -> list[Chart]:
        world, now, curve = self.world, moment.now, moment.curve("change")
        sweeps = Axis.steps(len(np.ravel(curve.x)), self.limit, "sweep")
        plots = [progress(moment, self.limit), Plot("Each sweep", sweeps, self.change_axis, [curve])]
        if now is None:
            return [world.chart(self.policy_name, self.V0, self.first_policy > 0), *plots]
        if isinstance(now, Improvement):
            s, best = self._improved_state(now)
            arrows = greedy(self.mdp, now.Q, self.gamma) if moment.stopped == "finished" else now.policy > 0
            grid = world.chart("Acting greedily", now.V, arrows, now.beaten)
            return [grid, q_tally(world, now.Q, s, best), *plots]
        moved = self._moved(moment)
        s = busiest(self.mdp, moved)
        grid = world.chart("Evaluating the policy", now.V, now.policy > 0, moved >= 0.005)
        return [grid, *plots, q_tally(world, now.Q, s, now.policy[s] > 0)]

    def opening(self) -> str:
        return (
            f"{self.policy_name} will be evaluated first. Every value starts at 0, and sweeps use two arrays."
        )

    def narration(self, moment: Moment[Step]) -> str:
        now = moment.step
        if moment.stopped == "finished":
            return "No action can be beaten, so the policy is greedy for its own values: it is optimal."
        if isinstance(now, Improvement):
            return self._improvement_story(now)
        if now.exact:
            return f"Solving the Bellman system finishes the evaluation; the sweeps were within {num(now.change)}."
        place = self.world.place(busiest(self.mdp, self._moved(moment)))
        return f"Evaluation sweep: the largest change was {num(now.change)}, in {place}."

    def working(self, moment: Moment[Step]) -> Working:
        now = moment.step
        if isinstance(now, Improvement):
            s, best = self._improved_state(now)
            return [self.world.look_ahead(s, int(best.argmax()), now.V, self.gamma, now.Q, LOOK_AHEAD)]
        s, read = busiest(self.mdp, self._moved(moment)), now.V if now.exact else self._before(moment)
        calc, _ = policy_backup(self.world, s, now.policy, read, self.gamma, now.V[s])
        return [calc]

    def question(self, moment: Moment[Step]) -> Questions:
        now, before = moment.step, self._before(moment)
        if isinstance(now, Improvement):
            return self._which_is_greedy(now)
        if now.exact:
            return []
        s = busiest(self.mdp, self._moved(moment))
        calc, given = policy_backup(self.world, s, now.policy, before, self.gamma, now.V[s])
        return [Predict(f"{given} What is its new value?", calc, before[s])]

    def track(self, step: Step | None) -> Tracked:
        tracked = {"value": mean_value(self.mdp, step.V if step else self.V0)}
        if isinstance(step, Improvement):
            tracked["beaten"] = step.beaten.sum()
        elif step and not step.exact:
            tracked["change"] = step.change
        return tracked

    def result(self, end: Moment[Step]) -> Result:
        found = solution(self.world, end.now.V if end.now else self.V0, self.gamma)
        return {**found, "improvements": np.count_nonzero(end.values("beaten"))}

    def _before(self, moment: Moment[Step]) -> Vector:
        return moment.before.V if moment.before else self.V0

    def _moved(self, moment: Moment[Step]) -> Vector:
        return np.abs(moment.step.V - self._before(moment))

    def _improved_state(self, now: Improvement) -> tuple[int, Mask]:
        """The state that gains most, or else the one with the most actions; and its best actions."""
        mdp = self.mdp
        gains = np.where(now.beaten, best_value(now.Q + mdp.barred) - now.V, -np.inf)
        s = int((gains if now.beaten.any() else mdp.allowed.sum(axis=1)).argmax())
        return s, now.policy[s] > 0 if now.idled else greedy(mdp, now.Q, self.gamma)[s]

    def _improvement_story(self, now: Improvement) -> str:
        s, best = self._improved_state(now)
        place = self.world.place(s)
        if now.idled:
            return f"No look-ahead gains, but with γ = 1 {place} does better to earn 0 for ever."
        if now.beaten.any():
            return (
                f"Improvement: {count(now.beaten.sum(), 'state')} dropped an action that another one beats. "
                f"In {place} the best is {' or '.join(self.world.action_names(best)[:4])}."
            )
        return "Nothing changed on these rough values. They will now be computed exactly, to be sure."

    def _which_is_greedy(self, now: Improvement) -> Questions:
        s, best = self._improved_state(now)
        allowed = self.mdp.allowed[s]
        names, right = self.world.action_names(allowed), np.flatnonzero(best[allowed]).tolist()
        if now.idled or not len(right) < len(names) <= 6:
            return []
        return [
            Pick(
                f"The policy is now improved. Which action is greedy in {self.world.place(s)}?", names, right
            )
        ]
