"""The policy-search lab."""

import math
from collections.abc import Iterator
from dataclasses import replace

from numpy.random import Generator

from algorithms.arrays import Mask, Vector
from algorithms.planning.bellman import (
    action_values,
)
from algorithms.planning.policy_evaluation import closed_form, exact_values
from algorithms.planning.policy_search import Trial, count_policies, policy_search
from lessons.kit import (
    Calc,
    Chart,
    InputError,
    Moment,
    Points,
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
from lessons.views.decision_problems import PROBLEM
from lessons.views.planner import Planner
from lessons.views.plans import (
    greedy,
    mean_value,
    one_action,
    progress,
    solution,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

SMALL_PROBLEM = replace(PROBLEM, default="three-states", options=("two-states", "three-states", "ledge"))
BELLMAN = r"V^\pi(s) = R(s,\pi(s)) + \gamma \sum_{s'} P(s' \mid s,\pi(s))\, V^\pi(s')"
MOST_POLICIES = 20_000
PRESETS = [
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
            run.end.n == 256 and run.other.end.n < 10 and run.result["policy"] == run.other.result["policy"]
        ),
        Versus(lab="linear-program"),
    ),
]


class PolicySearch(Planner[Trial]):
    title = "Policy search"
    params = [SMALL_PROBLEM, GAMMA, replace(SLIP, when={"map": "SG"}), replace(MAP, example="S.G")]
    rules, loops = [closed_form], [policy_search, exact_values]
    formulas = [BELLMAN]
    presets = PRESETS
    rivals = ["policy-iteration", "value-iteration", "linear-program"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.first_live = int(self.mdp.terminal.argmin())  # the working is about this state
        self.total = self.limit = total = count_policies(self.mdp)
        if total > MOST_POLICIES:
            size = f"{total:,}" if total < 10**15 else f"about 10^{math.log10(total):.0f}"
            raise InputError(
                f"This problem has {size} policies, and policy search tries at most {MOST_POLICIES:,}; "
                "use policy-iteration."
            )

    def steps(self, rng: Generator) -> Iterator[Trial]:
        return policy_search(self.mdp, self.gamma)

    def picture(self, moment: Moment[Trial]) -> list[Chart]:
        total, tried = self.total, moment.curve("tried")
        plot = progress(
            moment, total, Points(tried.x, tried.y, "tried", "muted", "●" if total <= 20 else "·")
        )
        if moment.now is None:
            return [self.world.chart("No policy yet", self.V0), plot]
        V, used = self._shown(moment)
        title = f"Policy {moment.n:,} of {total:,}" if _winner(moment) is None else f"The best of {total:,}"
        return [self.world.chart(title, self.V0 if V is None else V, used), plot]

    def opening(self) -> str:
        return f"There are {self.total:,} deterministic policies. Each step solves for the values of the next one."

    def narration(self, moment: Moment[Trial]) -> str:
        mdp, now, winner = self.mdp, moment.step, _winner(moment)
        if winner is not None:
            mean = num(mean_value(mdp, winner))
            return f"All are tried. The winner has mean value {mean}, and is best in every state."
        if now.V is None or now.best is None:
            return "With γ = 1 this policy never ends and has no values, so it is passed over."
        verdict = "the best so far" if now.record else f"no better than {num(mean_value(mdp, now.best))}"
        return f"This policy's mean value is {num(mean_value(mdp, now.V))}: {verdict}."

    def working(self, moment: Moment[Trial]) -> Working:
        V, used = self._shown(moment)
        if V is None:
            return self.formulas
        s = self.first_live
        calc, _ = one_action(self.world, s, int(used[s].argmax()), V, self.gamma, V[s], BELLMAN)
        return [calc]

    def question(self, moment: Moment[Trial]) -> Questions:
        mdp, s, V = self.mdp, self.first_live, moment.step.V
        if V is None or _winner(moment) is not None:
            return []
        a = int(moment.step.policy[s].argmax())
        chance, successor = mdp.probability[s, a], mdp.successor[s, a]
        stay, others = chance @ (successor == s), (chance * V[successor]) @ (successor != s)
        if self.gamma * stay > 1 - 1e-9:  # then the equation is V = V
            return []
        values = {"R": mdp.R[s, a], "gamma": self.gamma, "stay": stay, "others": others}
        calc = Calc(BELLMAN, "(R + gamma*others)/(1 - gamma*stay)", V[s], values, f"V({mdp.states[s]})")
        ask = (
            f"In {self.world.place(s)}, the next policy takes {mdp.actions[a]}: R = @R, and it stays there with "
            "chance @stay. Over the other states, Σ P·V = @others; γ = @gamma. Solve for the state's value."
        )
        return [Predict(ask, calc)]

    def track(self, step: Trial | None) -> Tracked:
        best, V = (step.best, step.V) if step else (None, None)
        return {
            "value": math.nan if best is None else mean_value(self.mdp, best),
            "tried": math.nan if V is None else mean_value(self.mdp, V),
        }

    def result(self, end: Moment[Trial]) -> Result:
        V = self.V0 if end.now is None or end.now.best is None else end.now.best
        return {**solution(self.world, V, self.gamma), "policies": self.total}

    def _shown(self, moment: Moment[Trial]) -> tuple[Vector | None, Mask]:
        """The values and actions of the policy just tried; at the end, those of the winner."""
        winner = _winner(moment)
        if winner is None:
            return moment.step.V, moment.step.policy > 0
        return winner, greedy(self.mdp, action_values(self.mdp, winner, self.gamma), self.gamma)


def _winner(moment: Moment[Trial]) -> Vector | None:
    """The best values, once every policy has been tried."""
    return moment.step.best if moment.stopped == "finished" else None
