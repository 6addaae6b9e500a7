"""The policy-search lab."""

import math
from collections.abc import Iterator
from dataclasses import replace

from numpy.random import Generator

from algorithms.planning.policy_evaluation import closed_form, exact_values
from algorithms.planning.policy_search import count_policies, policy_search
from lessons.dynamic_programming.policy_search.picture import Ranking, written
from lessons.dynamic_programming.policy_search.predictions import about_a_trial
from lessons.dynamic_programming.policy_search.presets import PRESETS
from lessons.dynamic_programming.policy_search.search import NOT_STARTED, Numbered, Search, searches
from lessons.kit import Chart, Gauge, InputError, Moment, Panels, Questions, Result, Setup, Tracked, Working
from lessons.views.decision_problems import PROBLEM
from lessons.views.plans import FOLLOW, mean_value, one_action, solution
from lessons.views.solver import Solver
from lessons.views.worlds import GAMMA, MAP, SLIP

SMALL_PROBLEM = replace(PROBLEM, default="three-states", options=("two-states", "three-states", "ledge"))
MOST_POLICIES = 20_000


class PolicySearch(Solver[Search]):
    title = "Policy search"
    params = [SMALL_PROBLEM, GAMMA, replace(SLIP, when={"map": "SG"}), replace(MAP, example="S.G")]
    rules, loops = [closed_form], [policy_search, exact_values]
    formulas = [FOLLOW]
    presets = PRESETS
    rivals = ["policy-iteration", "value-iteration", "linear-program"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.total = self.limit = total = count_policies(self.mdp)
        if total > MOST_POLICIES:
            size = f"{total:,}" if total < 10**15 else f"about 10^{math.log10(total):.0f}"
            raise InputError(
                f"This problem has {size} policies, and policy search tries at most {MOST_POLICIES:,}; "
                "use policy-iteration."
            )
        self.ranking = Ranking(self.board, self.gamma, total)

    def steps(self, rng: Generator) -> Iterator[Search]:
        return searches(policy_search(self.mdp, self.gamma))

    def picture(self, moment: Moment[Search]) -> list[Chart]:
        shown, world = _shown(moment), self.world_chart(moment)
        rows = self.ranking.rows(moment.now or NOT_STARTED, moment.stopped == "finished")
        table = self.ranking.table(shown.number, shown.trial.V) if shown else self.ranking.table(1, None)
        top = world if self.world.grid else table
        main = Panels([top, rows], (5, 11), down=True, title=self._headline(moment))
        kept = moment.now.best if moment.now else None
        best = Gauge("best so far", f"policy {kept.number:,}" if kept else "none yet", optional=True)
        return [main, best, table if self.world.grid else replace(world, title="The policy's chain")]

    def world_chart(self, moment: Moment[Search]) -> Chart:
        return self.ranking.world(_shown(moment))

    def opening(self) -> str:
        return "A policy gives each state one action. Each step evaluates one policy."

    def narration(self, moment: Moment[Search]) -> str:
        search, V = moment.step, moment.step.last.V
        if moment.stopped == "finished" and search.best:
            return "No other policy has a higher value in any state, so the winner is optimal."
        if V is None:
            return "With γ = 1 this policy never ends and has no values, so it is passed over."
        verdict = "keep" if search.last.record else "discard"
        mean = written(mean_value(self.mdp, V))
        return f"All states are solved together. Their mean V is {mean}, so {verdict} this policy."

    def working(self, moment: Moment[Search]) -> Working:
        shown = _shown(moment)
        if shown is None or (V := shown.trial.V) is None:
            return self.formulas
        s = self.ranking.focus(shown.number)
        calc, _ = one_action(self.world, s, int(shown.trial.policy[s].argmax()), V, self.gamma, V[s], FOLLOW)
        return [calc]

    def question(self, moment: Moment[Search]) -> Questions:
        if moment.stopped:  # the picture then shows the winner
            return []
        return about_a_trial(self.ranking, self.gamma, moment.step, moment.before or NOT_STARTED)

    def track(self, step: Search | None) -> Tracked:
        best = step.last.best if step else None
        return {"value": math.nan if best is None else mean_value(self.mdp, best)}

    def result(self, end: Moment[Search]) -> Result:
        best = end.now.last.best if end.now else None
        return {**solution(self.world, self.V0 if best is None else best, self.gamma), "policies": self.total}

    def _headline(self, moment: Moment[Search]) -> str:
        search = moment.now
        if search is None:
            return f"There are {self.total:,} policies. Find the values of each, and keep the best"
        if moment.stopped == "finished" and search.best:
            return f"All {self.total:,} are tried: policy {search.best.number:,} is the best, in every state"
        policy, old = f"Policy {moment.n:,} of {self.total:,}", search.old_best
        if search.last.V is None:
            return f"{policy} never ends"
        if old is None:
            return f"{policy} is solved for its values, and is the best so far"
        if search.last.record:
            return f"{policy} beats policy {old.number:,}, and is the new best"
        return f"{policy} does not beat policy {old.number:,}, the best so far"


def _shown(moment: Moment[Search]) -> Numbered | None:
    """The policy just tried; at the end, the winner."""
    if moment.now is None:
        return None
    return moment.now.best if moment.stopped == "finished" else moment.now.page[-1]
