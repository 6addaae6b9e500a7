"""The policy-evaluation lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.errors import Unsolvable
from algorithms.planning.bellman import (
    look_ahead,
    policy_value,
)
from algorithms.planning.policy_evaluation import (
    Sweep,
    closed_form,
    exact_values,
    in_place_sweeps,
    policy_evaluation,
    two_array_sweeps,
)
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    num,
)
from lessons.views.decision_problems import POLICY, PROBLEM, read_policy
from lessons.views.planner import Planner
from lessons.views.plans import (
    EVALUATE,
    busiest,
    policy_backup,
    solution,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

SWEEP = Choice("sweep", "two-array", "Read the last sweep's values, or the newest", ("two-array", "in-place"))
THETA = Number("theta", 0.001, "Sweeps stop once no value moves by more than θ, or after 1,000", 1e-9, 100)
MOST_SWEEPS = 1000
PRESETS = [
    Preset(
        "In place is quicker",
        "Reading the newest values reaches the same −14, −20 and −22 in about two thirds of the sweeps.",
        {"gamma": 1},
        lambda run: 0.6 < run.other.end.n / run.end.n < 0.7 and np.isclose(run.other.result["v"]["0,3"], -22),
        Versus({"sweep": "in-place"}),
    ),
    Preset(
        "Value is not reward",
        "Cell A pays 10 but is worth less, since it leads to the edge. Cell B pays 5 and is worth more.",
        {"world": "jumps"},
        lambda run: run.result["v"]["0,1"] < 10 and run.result["v"]["0,3"] > 5,
    ),
    Preset(
        "It never ends",
        "Always going up, most cells push at the top edge for ever. With γ = 1 they have no value.",
        {"policy": "up", "gamma": 1},
        lambda run: run.end.stopped == "diverged",
    ),
]


class PolicyEvaluation(Planner[Sweep]):
    title = "Policy evaluation"
    params = [
        replace(PROBLEM, default="corners"),
        GAMMA,
        SWEEP,
        POLICY,
        THETA,
        replace(SLIP, when={"policy": "up"}),
        MAP,
    ]
    rules = [look_ahead, policy_value, closed_form]
    loops = [policy_evaluation, two_array_sweeps, in_place_sweeps]
    formulas = [EVALUATE]
    presets = PRESETS
    limit = MOST_SWEEPS + 1

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.sweep, self.theta = setup[SWEEP], setup[THETA]
        self.in_place = self.sweep == "in-place"
        self.policy = read_policy(setup[POLICY], self.mdp, self.gamma)
        self.policy_name = "given" if setup[POLICY] else "uniform"
        self.arrows = self.policy > 0 if (self.policy != self.mdp.uniform_policy()).any() else None
        try:
            self.exact = exact_values(self.mdp, self.policy, self.gamma)
        except Unsolvable:  # the first step says why
            self.exact = np.full(len(self.V0), np.nan)
        solvable = np.isfinite(self.exact).all()
        self.span = (min(self.exact.min(), 0), max(self.exact.max(), 0)) if solvable else (0, 1)
        self.target = (
            [self.world.chart("The linear solve", self.exact, self.arrows, span=self.span)]
            if solvable
            else []
        )

    def steps(self, rng: Generator) -> Iterator[Sweep]:
        return policy_evaluation(
            self.mdp, self.policy, self.V0, self.gamma, self.theta, MOST_SWEEPS, self.in_place
        )

    def picture(self, moment: Moment[Sweep]) -> list[Chart]:
        now = moment.now
        title = "Exact values" if now and now.exact else f"After sweep {moment.n}"
        marked = np.arange(len(self.V0)) == self._busiest(moment) if now and not now.exact else None
        values = self.world.chart(title, now.V if now else self.V0, self.arrows, marked, span=self.span)
        size = max(-self.span[0], self.span[1]) or 1
        x, y = (
            Axis.steps(moment.n, MOST_SWEEPS, "sweep"),
            Axis("largest error", 1e-4 * size, 2 * size, log=True),
        )
        return [values, Plot("Distance to the solve", x, y, [moment.curve("error")]), *self.target]

    def opening(self) -> str:
        return f"Values start at 0. Each {self.sweep} sweep backs up every state under the {self.policy_name} policy."

    def narration(self, moment: Moment[Sweep]) -> str:
        change = num(moment.step.change)
        if moment.step.exact:
            return f"Solving (I − γP)V = R gives the limit at once. The sweeps had come within {change}."
        text = f"The largest change was {change}, in {self.world.place(self._busiest(moment))}."
        return f"{text} It read the new values of the states before it." if self.in_place else text

    def working(self, moment: Moment[Sweep]) -> Working:
        calc, _ = self._backup(moment, self._busiest(moment))
        return [calc]

    def question(self, moment: Moment[Sweep]) -> Questions:
        if moment.step.exact:
            return []
        s = self._busiest(moment)
        calc, given = self._backup(moment, s)
        return [Predict(f"{given} What is its new value?", calc, self._before(moment)[s])]

    def track(self, step: Sweep | None) -> Tracked:
        if step and step.exact:
            return {}
        return {"error": np.abs((step.V if step else self.V0) - self.exact).max()}

    def result(self, end: Moment[Sweep]) -> Result:
        return solution(self.world, end.now.V if end.now else self.V0, self.gamma)

    def _before(self, moment: Moment[Sweep]) -> Vector:
        return moment.before.V if moment.before else self.V0

    def _busiest(self, moment: Moment[Sweep]) -> int:
        return busiest(self.mdp, np.abs(moment.step.V - self._before(moment)))

    def _backup(self, moment: Moment[Sweep], s: int) -> tuple[Calc, str]:
        """The working of state s, from the values that it read."""
        now = moment.step
        read = now.V if now.exact else self._before(moment)
        if self.in_place:
            read = np.append(now.V[:s], read[s:])
        return policy_backup(self.world, s, self.policy, read, self.gamma, now.V[s])
