"""The modes of the n-step TD lab: one learner, or a family of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from numpy.random import Generator

from algorithms.planning.returns import discounted_return
from algorithms.problems.experience import TERMINAL, Episode
from algorithms.reinforcement.monte_carlo import update
from algorithms.reinforcement.n_step_td import n_step_td
from algorithms.reinforcement.tables import Row
from algorithms.reinforcement.temporal_difference import Backup
from lessons.kit import (
    Calc,
    Chart,
    Integer,
    Moment,
    Points,
    Predict,
    Questions,
    Setup,
    Working,
    count,
    numbered,
)
from lessons.model_free.error_study import AgainstAlpha
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import error_charts, value_chart
from lessons.model_free.settings import ALPHA, GAMMA
from lessons.model_free.working import written_step

N = Integer("n", 3, "Rewards in the target before it falls back on an estimate", 1, 200)
RETURN = r"v_t^{(n)} = r_{t+1} + \dots + \gamma^{n-1} r_{t+n} + \gamma^n V(s_{t+n})"
WRITTEN_OUT = 4  # rewards


class OneLearner(PredictionLab[Backup]):
    rules, loops = [discounted_return, update], [n_step_td]
    formulas = [RETURN]

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task)
        self.n, self.alpha, self.gamma = setup[N], setup[ALPHA], setup[GAMMA]

    def steps(self, rng: Generator) -> Iterator[Backup]:
        return n_step_td(self.task.transitions(rng), self.task.V, self.n, self.alpha or None, self.gamma)

    def picture(self, moment: Moment[Backup]) -> list[Chart]:
        task, now = self.task, moment.now
        if now is None:
            return [value_chart(task, task.V), *error_charts(task, moment, task.V)]
        last = now.moves[-1].s_next
        source = [] if last == TERMINAL else [Points(last, now.ahead, "looked at", 3, "○")]
        return [value_chart(task, now.V, [now.moves[0].s], *source), *error_charts(task, moment, now.V)]

    def opening(self) -> str:
        return (
            f"Each step updates one state, once {count(self.n, 'more reward')} or the episode's end has come."
        )

    def narration(self, moment: Moment[Backup]) -> str:
        moves = moment.step.moves
        route = [self.task.place(move.s) for move in moves[:WRITTEN_OUT]]
        if len(moves) > WRITTEN_OUT:
            route.append("…")
        there = self.task.place(moves[-1].s_next)
        ending = "and no estimate" if moves[-1].s_next == TERMINAL else f"and then the estimate of {there}"
        return f"{' → '.join(route)} → {there}. The target is {count(len(moves), 'reward')}, {ending}."

    def working(self, moment: Moment[Backup]) -> Working:
        now = moment.step
        s, step = now.moves[0].s, written_step(self.alpha, now.step)
        values = {"V": now.old, **step.values, "G": now.target}
        moved = Calc("", f"V + {step.factor}*(G - V)", now.V[s], values, f"V({self.task.place(s)})")
        return [self.target(now), moved]

    def question(self, moment: Moment[Backup]) -> Questions:
        if moment.before and moment.before.target == moment.step.target:
            return []
        moves = moment.step.moves
        here, there = self.task.place(moves[0].s), self.task.place(moves[-1].s_next)
        if len(moves) > WRITTEN_OUT:
            paid = "a discounted @rewards"
        else:
            paid = "rewards " + ", ".join(f"@r{i}" for i in range(len(moves)))
        ask = (
            f"From {here}, the next {count(len(moves), 'move')} paid {paid} and reached {there} (V = @ahead). "
            "With γ = @gamma, what is the target?"
        )
        return [Predict(ask, self.target(moment.step))]

    def target(self, now: Backup) -> Calc:
        rewards = [move.r for move in now.moves]
        if len(rewards) > WRITTEN_OUT:
            values, terms = {"rewards": discounted_return(rewards, self.gamma)}, ["rewards"]
        else:
            values = numbered("r", rewards)
            terms = ["r0", "gamma*r1", "gamma^2*r2", "gamma^3*r3"][: len(rewards)]
        terms.append(f"gamma^{len(rewards)}*ahead")
        return Calc(
            RETURN,
            " + ".join(terms),
            now.target,
            {**values, "gamma": self.gamma, "ahead": now.ahead},
            "target",
        )


class Family(AgainstAlpha):
    rules, loops = OneLearner.rules, OneLearner.loops
    symbol, members = "n", (1, 2, 4, 8, 16, 64)

    def learn(self, learner: int, episodes: Sequence[Episode]) -> Iterable[Row]:
        n, alpha = self.learners[learner]
        steps = n_step_td(chain(*episodes), self.task.V, int(n), alpha, self.gamma)
        return (step.V for step in steps if step.end)
