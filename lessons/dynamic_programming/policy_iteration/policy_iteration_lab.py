"""The policy-iteration lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask
from algorithms.planning.bellman import greedy_actions, look_ahead, policy_value
from algorithms.planning.improvement import Improvement, improve
from algorithms.planning.policy_evaluation import Sweep, closed_form, policy_evaluation
from algorithms.planning.policy_iteration import policy_iteration
from lessons.dynamic_programming.policy_iteration.board import PolicyBoard
from lessons.dynamic_programming.policy_iteration.picture import (
    PLAN,
    headline,
    laid_out,
    pi,
    side_by_side,
    sums,
)
from lessons.dynamic_programming.policy_iteration.predictions import about_actions, about_values
from lessons.dynamic_programming.policy_iteration.presets import PRESETS
from lessons.dynamic_programming.policy_iteration.stages import Stage, stages
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Knob,
    Moment,
    Number,
    Predict,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.views.decision_problems import POLICY, PROBLEM, read_policy
from lessons.views.planner import Planner
from lessons.views.plans import FOLLOW, LOOK_AHEAD, mean_value, policy_backup, progress, solution
from lessons.views.solver import world_of
from lessons.views.worlds import GAMMA, MAP, SLIP

MOST_SWEEPS = 30
WORLD = replace(PROBLEM, default="room")
THETA = Number(
    "theta", 0.05, f"Sweeps stop once no value moves by more than θ, or after {MOST_SWEEPS}", 1e-9, 100
)
EVALUATION = Choice(
    "evaluation",
    "solve",
    "Solve at once; sweep and then solve (exact); or, if γ < 1, only sweep (rough)",
    ("solve", "exact", "rough"),
)
FIRST_POLICY = replace(
    POLICY, help="The first policy: uniform, one action, or an action for each state", example="up"
)
IMPROVE = rf"\pi'(s) = \argmax Q(s,\cdot), \quad {LOOK_AHEAD}"


class PolicyIteration(Planner[Stage]):
    title = "Policy iteration"
    params = [WORLD, GAMMA, SLIP, THETA, EVALUATION, FIRST_POLICY, MAP]
    loops = [policy_iteration, policy_evaluation, improve]
    knob = Knob(GAMMA, "γ", (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99))
    formulas = [FOLLOW]
    colours = {"◉": "now"}
    presets = PRESETS
    rivals = ["value-iteration", "linear-program"]
    limit = 200_000
    milestone = ("improvement", "beaten")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        defaults = {}
        if self.world.name == "room" and self.gamma < 1:  # at γ = 1, walking into a wall has no finite value
            defaults["policy"] = "right"
        if setup.data or "theta" in setup.given:
            defaults["evaluation"] = "exact"
        setup, self.adjusted = setup.with_defaults(defaults), {**self.adjusted, **defaults}
        self.theta, self.rough = setup[THETA], setup[EVALUATION] == "rough"
        self.most_sweeps = 0 if setup[EVALUATION] == "solve" else MOST_SWEEPS
        self.rules = [look_ahead, policy_value if self.most_sweeps else closed_form, greedy_actions]
        self.first_policy = read_policy(setup[FIRST_POLICY], self.mdp, self.gamma)
        self.board, self.noun = PolicyBoard(self.world), "arrow" if self.world.grid else "action"

    def steps(self, rng: Generator) -> Iterator[Stage]:
        run = policy_iteration(
            self.mdp, self.first_policy, self.gamma, self.theta, self.most_sweeps, self.rough
        )
        return stages(run, self.first_policy)

    def picture(self, moment: Moment[Stage]) -> list[Chart]:
        board, now, first = self.board, moment.now, self.first_policy > 0
        if now is None:
            world = board.plain(self.V0, first) if self.most_sweeps else board.unvalued(first)
            main = laid_out(board, f"The first policy, {pi(0)}", world, PLAN, [first])
        else:
            title = headline(now, self.noun, optimal=moment.stopped == "finished")
            main = laid_out(board, title, board.after(now), sums(board, now, self.gamma), now.policies)
        return [main, moment.gauge("value", "mean value", optional=True), progress(moment, self.limit)]

    def joint_picture(self, moment: Moment[Stage], rival: Rival) -> Chart:
        """The two worlds alone, since the rest would not fit twice."""
        pictures = world_of(self, moment), world_of(rival.lab, rival.moment)
        return side_by_side(pictures, rival.names, self._disagreement(moment, rival))

    def difference(self, moment: Moment[Stage], rival: Rival) -> str:
        if (differ := self._disagreement(moment, rival)) is None:
            return ""
        mine, theirs = (num(run.values("value")[-1]) for run in (moment, rival.moment))
        return (
            f"The policies differ in {count(differ.sum(), 'state')}. "
            f"The mean value is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."
        )

    def opening(self) -> str:
        return f"{pi(0)} is only a first guess. Watch its {self.noun}s and its values change in turn."

    def narration(self, moment: Moment[Stage]) -> str:
        stage = moment.step
        step, s = stage.last, self.board.focus(stage)
        place = f"◉ ({self.world.place(s)})" if self.world.grid else self.world.place(s)
        if isinstance(step, Sweep):
            if not step.exact:
                return f"This sweep changed the values by at most {num(step.change)}, in {place}."
            return f"All states are solved at once. This is the equation of {place}."
        if moment.stopped == "finished":
            return "The policy is greedy for its own values in every state, so it is optimal."
        if step.idled:
            return f"No look-ahead gains, but with γ = 1 {place} does better to earn 0 for ever."
        if not step.beaten.any():
            return "Nothing changed on these rough values. They will now be computed exactly, to be sure."
        best = " or ".join(self.world.action_names(stage.policies[-1][s])[:4])
        return f"In {place}, {best} beats the old policy, which is worth {num(step.V[s])}."

    def working(self, moment: Moment[Stage]) -> Working:
        return [self._calc(moment.step)]

    def question(self, moment: Moment[Stage]) -> Questions:
        stage = moment.step
        if isinstance(stage.last, Improvement):
            return about_actions(self.board, stage, self._calc(stage))
        if stage.last.exact:
            return about_values(self.board, stage, self._calc(stage))
        s, step = self.board.focus(stage), stage.last
        calc, given = policy_backup(self.world, s, step.policy, stage.old_V, self.gamma, step.V[s])
        return [Predict(f"{given} What is its new value?", calc, stage.old_V[s])]

    def track(self, step: Stage | None) -> Tracked:
        if step is None:  # sweeps start from 0, but a policy that will be solved has no values yet
            return {"value": 0} if self.most_sweeps else {}
        tracked = {"value": mean_value(self.mdp, step.last.V)}
        if isinstance(step.last, Improvement):
            tracked["beaten"] = step.last.beaten.sum()
        return tracked

    def result(self, end: Moment[Stage]) -> Result:
        found = solution(self.world, end.now.last.V if end.now else self.V0, self.gamma)
        return {**found, "improvements": np.count_nonzero(end.values("beaten"))}

    def _disagreement(self, moment: Moment[Stage], rival: Rival) -> Mask | None:
        """The states in which two runs of this lab on one world act differently."""
        mine, theirs = moment.now, rival.moment.now
        if not (mine and isinstance(theirs, Stage) and mine.policies[0].shape == theirs.policies[0].shape):
            return None
        return np.asarray((mine.policies[-1] != theirs.policies[-1]).any(axis=1))

    def _calc(self, stage: Stage) -> Calc:
        """The sum of the state in focus."""
        step, s = stage.last, self.board.focus(stage)
        actions = stage.policies[-1][s]
        if isinstance(step, Improvement):
            calc = self.world.look_ahead(s, int(actions.argmax()), step.V, self.gamma, step.Q, IMPROVE)
        else:
            read = step.V if step.exact else stage.old_V
            calc, _ = policy_backup(self.world, s, step.policy, read, self.gamma, step.V[s])
            if step.exact and actions.sum() == 1:
                calc = replace(calc, symbols=FOLLOW)
        if self.board.small:
            calc = replace(calc, label=calc.label.replace(self.mdp.states[s], "◉"))
        if self.board.walkable and isinstance(step, Improvement):
            return replace(calc, colours={"ahead": "target", "result": "now"})
        return replace(calc, colours={"result": "now"})
