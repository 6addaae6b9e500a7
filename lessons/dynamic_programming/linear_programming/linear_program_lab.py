"""The linear-program lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.planning.bellman import (
    look_ahead,
)
from algorithms.planning.linear_program import Corner, corner, first_corner, program_size, simplex, violations
from lessons.dynamic_programming.linear_programming.feasible_plane import FeasiblePlane
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Moment,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    Tracked,
    Versus,
    Working,
    count,
    num,
)
from lessons.views.decision_problems import PROBLEM
from lessons.views.planner import Planner
from lessons.views.plans import (
    busiest,
    mean_value,
    progress,
    solution,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

PIVOTS = Choice(
    "pivots",
    "single",
    "Change one state's action a step, or every state's (the default past 200 states)",
    ("single", "block"),
)
PRIMAL = r"\min \sum_s \mu(s) V(s) \quad \text{with every} \quad V(s) \ge Q(s,a)"
VIOLATION = r"\text{violation} = Q(s,a) - V(s)"
MOST_FOR_SINGLE = 200
PRESETS = [
    Preset(
        "Where time is spent",
        "The occupancies add up to 1/(1 − γ) = 10, and most of that is spent running a good machine.",
        {"world": "three-states"},
        lambda run: (
            run.result["occupancy"]["good"]["run"] > 7
            and np.isclose(run.result["primal"], run.result["dual"])
        ),
    ),
    Preset(
        "One pivot at a time",
        "Single pivots fix one cell a step, which scales badly. Block pivots are policy iteration.",
        {"world": "cliff"},
        lambda run: run.end.n > 2 * run.other.end.n,
        Versus({"pivots": "block"}),
    ),
]


class LinearProgram(Planner[Corner]):
    title = "The linear program"
    params = [
        replace(PROBLEM, default="two-states"),
        GAMMA,
        PIVOTS,
        replace(SLIP, when={"world": "maze"}),
        MAP,
    ]
    rules, loops = [violations, look_ahead], [simplex, corner]
    formulas = [PRIMAL]
    presets = PRESETS
    rivals = ["policy-iteration", "value-iteration"]
    limit = 100_000

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.live = np.flatnonzero(~self.mdp.terminal).tolist()
        self.variables, self.constraints = program_size(self.mdp)
        self.mu = ~self.mdp.terminal / self.variables
        large = self.variables > MOST_FOR_SINGLE
        self.pivots = "block" if large and "pivots" not in setup.given else setup[PIVOTS]
        self.adjusted = {**self.adjusted, "pivots": self.pivots}
        self.first = first_corner(self.mdp, self.mu, self.gamma)
        self.plane = None
        if self.variables == 2:
            self.plane = FeasiblePlane(self.mdp, self.gamma, [self.first, *self._corners()])

    def steps(self, rng: Generator) -> Iterator[Corner]:
        return self._corners()

    def picture(self, moment: Moment[Corner]) -> list[Chart]:
        now = moment.now or self.first
        values = self.world.chart("Values and basis", now.V, self.mdp.always(now.basis) > 0, now.entered)
        side: list[Chart] = [self._violations(now)] if self.constraints <= 10 else []
        side += [self._occupancies(now), progress(moment, self.limit)]
        return [self.plane.plot(moment.n), *side, values] if self.plane else [values, *side]

    def opening(self) -> str:
        size = f"{count(self.variables, 'variable')}, {count(self.constraints, 'constraint')}."
        if next(self._corners(), None) is None:
            return f"{size} {self._optimum(self.first)}"
        return f"{size} The first corner is one policy; its V still violates a constraint."

    def narration(self, moment: Moment[Corner]) -> str:
        now, before, actions = moment.step, moment.before or self.first, self.mdp.actions
        (s, _), others = self._pivot(moment), int(now.entered.sum()) - 1
        text = f"In {self.world.place(s)}, {actions[now.basis[s]]} replaces {actions[before.basis[s]]}"
        if others > 0:
            text += f", and {count(others, 'more state')} pivot too"
        if moment.stopped == "finished":
            return f"{text}. {self._optimum(now)}"
        return f"{text}. The objective is now {num(self.mu @ now.V)}."

    def working(self, moment: Moment[Corner]) -> Working:
        before, (s, gap) = moment.before or self.first, self._pivot(moment)
        Q = self.world.look_ahead(s, int(moment.step.basis[s]), before.V, self.gamma, before.Q)
        return [Calc(PRIMAL, f"{Q.expression} - V", gap, {**Q.values, "V": before.V[s]}, "Q − V")]

    def question(self, moment: Moment[Corner]) -> Questions:
        before, (s, gap) = moment.before or self.first, self._pivot(moment)
        a = moment.step.basis[s]
        ask = (
            f"In {self.world.place(s)}, V = @V, and {self.mdp.actions[a]} has Q = @Q. "
            "By how much is V ≥ Q violated?"
        )
        return [Predict(ask, Calc(VIOLATION, "Q - V", gap, {"Q": before.Q[s, a], "V": before.V[s]}))]

    def track(self, step: Corner | None) -> Tracked:
        return {"value": mean_value(self.mdp, (step or self.first).V)}

    def result(self, end: Moment[Corner]) -> Result:
        mdp, now = self.mdp, end.now or self.first
        return {
            **solution(self.world, now.V, self.gamma),
            "occupancy": {mdp.states[s]: {mdp.actions[now.basis[s]]: now.occupancy[s]} for s in self.live},
            "primal": self.mu @ now.V,
            "dual": now.occupancy @ mdp.R[np.arange(len(now.V)), now.basis],
        }

    def _corners(self) -> Iterator[Corner]:
        return simplex(self.mdp, self.mu, self.gamma, self.first, self.pivots == "block")

    def _pivot(self, moment: Moment[Corner]) -> tuple[int, float]:
        """Of the states that changed action, the one whose constraint was most violated, and by how much."""
        now, before = moment.step, moment.before or self.first
        gaps = violations(before.Q, before.V)[np.arange(len(now.V)), now.basis]
        s = busiest(self.mdp, np.where(now.entered, gaps, -np.inf))
        return s, gaps[s]

    def _optimum(self, now: Corner) -> str:
        return f"No constraint is violated, so this is V*. Both objectives are {num(self.mu @ now.V)}."

    def _occupancies(self, now: Corner) -> Chart:
        if self.variables > 8:
            return self.world.chart("Occupancy λ", now.occupancy)
        names = [f"{self.mdp.states[s]}: {self.mdp.actions[now.basis[s]]}" for s in self.live]
        marked = np.flatnonzero(now.entered[self.live]).tolist()
        return Tally("Occupancy λ", names, now.occupancy[self.live], float(now.occupancy.sum()), marked)

    def _violations(self, now: Corner) -> Tally:
        mdp = self.mdp
        names = [f"{mdp.states[s]}: {mdp.actions[a]}" for s, a in np.argwhere(mdp.allowed).tolist()]
        gaps = violations(now.Q, now.V)[mdp.allowed].round(9)
        colours = ["bad" if gap > 0 else "good" for gap in gaps]
        return Tally(
            "Q − V: violated above 0", names, gaps, float(np.abs(gaps).max()) or 1, (), colours, True
        )
