"""The linear-program lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.planning.bellman import look_ahead
from algorithms.planning.linear_program import corner, first_corner, program_size, simplex, violations
from lessons.dynamic_programming.linear_programming.constraints import MOST_LISTED, listed, name
from lessons.dynamic_programming.linear_programming.feasible_plane import FeasiblePlane
from lessons.dynamic_programming.linear_programming.predictions import about_a_check, about_a_pivot
from lessons.dynamic_programming.linear_programming.presets import PRESETS
from lessons.dynamic_programming.linear_programming.stages import Stage, stages
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Moment,
    Panels,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
    numbered,
)
from lessons.views.decision_problems import PROBLEM
from lessons.views.plans import LOOK_AHEAD, mean_value, one_action, solution
from lessons.views.solver import Solver
from lessons.views.worlds import GAMMA, MAP, SLIP

WORLD = replace(PROBLEM, default="two-states")
PIVOTS = Choice(
    "pivots",
    "single",
    "Change one state's action a pivot, or every state's (the default past 200 states)",
    ("single", "block"),
)
PRIMAL = r"\min \sum \mu(s) V(s) \quad \text{with every} \quad V(s) \ge Q(s,a)"
TIGHT = rf"\text{{tight: }} V(s) = {LOOK_AHEAD}"
MOST_FOR_SINGLE = 200


class LinearProgram(Solver[Stage]):
    title = "The linear program"
    params = [WORLD, GAMMA, PIVOTS, replace(SLIP, when={"world": "maze"}), MAP]
    rules, loops = [violations, look_ahead], [simplex, corner]
    formulas = [PRIMAL, LOOK_AHEAD]
    presets = PRESETS
    rivals = ["policy-iteration", "value-iteration"]
    limit = 200_000

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.live = np.flatnonzero(~self.mdp.terminal).tolist()
        self.variables, self.constraints = program_size(self.mdp)
        self.mu = ~self.mdp.terminal / self.variables
        large = self.variables > MOST_FOR_SINGLE
        self.pivots = "block" if large and "pivots" not in setup.given else setup[PIVOTS]
        self.adjusted = {**self.adjusted, "pivots": self.pivots}
        first = first_corner(self.mdp, self.mu, self.gamma)
        self.start, self.plane = Stage(first, first, 0), None
        if self.variables == 2 and self.constraints <= MOST_LISTED:
            path = [stage.now.V for stage in self._stages() if stage.check]
            self.plane = FeasiblePlane(self.mdp, self.gamma, path)

    def steps(self, rng: Generator) -> Iterator[Stage]:
        return self._stages()

    def picture(self, moment: Moment[Stage]) -> list[Chart]:
        stage, world = moment.now or self.start, self.world_chart(moment)
        panels = [self.plane.plot(stage) if self.plane else world]
        if self.constraints <= MOST_LISTED:
            panels.append(listed(self.mdp, stage, drawn=self.plane is not None))
        main = Panels(panels, (2, 1)[: len(panels)], title=self._headline(stage))
        occupancy = self.world.chart("Occupancy λ", stage.now.occupancy)
        return [main, moment.gauge("value", "objective Σ μV", optional=True), occupancy]

    def world_chart(self, moment: Moment[Stage]) -> Chart:
        stage = moment.now or self.start
        marked = stage.check.entering if stage.check else stage.now.entered
        return self.board.plain(stage.now.V, self.mdp.always(stage.now.basis) > 0, marked=marked)

    def opening(self) -> str:
        size = f"{count(self.variables, 'state')} and {count(self.constraints, 'constraint')}"
        return f"There are {size}. μ gives each state the same weight."

    def narration(self, moment: Moment[Stage]) -> str:
        stage, actions = moment.step, self.mdp.actions
        if stage.optimal:
            return "Nothing is violated, so this is V*. Tight constraints are the best actions."
        s, a = stage.entering
        place = self.world.place(s)
        if stage.check:
            return f"The action {actions[a]} has a Q above V({self.mdp.states[s]}), so V must rise to be feasible."
        others = int(stage.now.entered.sum()) - 1
        text = f"In state '{place}', {actions[a]} replaces {actions[stage.before.basis[s]]}"
        text += f", and so on in {count(others, 'more state')}" if others else ""
        return f"{text}. V now holds this new policy's values."

    def working(self, moment: Moment[Stage]) -> Working:
        stage = moment.step
        if not stage.check:
            s, a = stage.entering
            tight, _ = one_action(self.world, s, a, stage.now.V, self.gamma, stage.now.V[s], TIGHT)
            return [replace(tight, colours={"result": "now"})]
        if not stage.optimal:
            return [self._gap(stage)]
        total = {"total": stage.now.V.sum()} if len(self.live) > 3 else numbered("v", stage.now.V[self.live])
        expression = f"({' + '.join(total)})/{self.variables}"
        return [Calc(PRIMAL, expression, self.mu @ stage.now.V, total, "Σ μV")]

    def question(self, moment: Moment[Stage]) -> Questions:
        stage, mdp = moment.step, self.mdp
        if not stage.check:
            return about_a_pivot(self.plane, stage) if self.plane else []
        s, a = stage.entering
        if stage.optimal or stage.gaps[s, a] <= 0:
            return []
        if self.plane:
            chances = mdp.P[[a * len(mdp.states) + s]].toarray()[0]
            outcomes = [
                mdp.states[to] + (f" (chance {num(p, 6)})" if p < 1 else "")
                for to, p in enumerate(chances)
                if p
            ]
            return about_a_check(self.plane, stage, self._gap(stage), " or ".join(outcomes))
        calc = self._gap(stage)
        _, given = one_action(self.world, s, a, stage.now.V, self.gamma, 0, "")
        return [Predict(f"{given} There V = @V. What is Q − V?", calc)]

    def track(self, step: Stage | None) -> Tracked:
        return {"value": round(mean_value(self.mdp, (step or self.start).now.V), 12)}

    def result(self, end: Moment[Stage]) -> Result:
        mdp, now = self.mdp, (end.now or self.start).now
        return {
            **solution(self.world, now.V, self.gamma),
            "occupancy": {mdp.states[s]: {mdp.actions[now.basis[s]]: now.occupancy[s]} for s in self.live},
            "primal": self.mu @ now.V,
            "dual": now.occupancy @ mdp.R[np.arange(len(now.V)), now.basis],
        }

    def _stages(self) -> Iterator[Stage]:
        run = simplex(self.mdp, self.mu, self.gamma, self.start.now, self.pivots == "block")
        return stages(run, self.start)

    def _headline(self, stage: Stage) -> str:
        if stage.optimal:
            return "Check: every constraint holds. V* is the lowest corner of the feasible region"
        if not (stage.check or stage.pivots):
            return "Each action demands V ≥ Q. Find the lowest V that meets every demand"
        constraint = name(self.mdp, *stage.entering)
        if not stage.check:
            return f"Pivot {stage.pivots}: V moves until '{constraint}' is tight"
        if stage.gaps[stage.entering] <= 0:
            return f"Check: with γ = 1, '{constraint}' does better by earning 0 for ever"
        return f"Check: V is not feasible, and '{constraint}' is violated most"

    def _gap(self, stage: Stage) -> Calc:
        """By how much the constraint that will enter is violated."""
        now, (s, a) = stage.now, stage.entering
        Q = self.world.look_ahead(s, a, now.V, self.gamma, now.Q)
        values = {**Q.values, "V": now.V[s]}
        return Calc(
            LOOK_AHEAD,
            f"{Q.expression} - V",
            stage.gaps[s, a],
            values,
            "Q − V",
            {"V": "now", "result": "bad"},
        )
