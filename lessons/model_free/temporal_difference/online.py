"""TD(0), one transition at a time."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.temporal_difference import Backup, td0, update
from lessons.kit import Calc, Chart, Moment, Predict, Questions, Setup, Working, num
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import error_charts, value_chart
from lessons.model_free.settings import ALPHA, GAMMA
from lessons.model_free.working import written_step

RULE = r"V(s) \leftarrow V(s) + \alpha (r + \gamma V(s') - V(s))"


class Online(PredictionLab[Backup]):
    rules, loops = [update], [td0]
    formulas = [RULE]

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task)
        self.alpha, self.gamma = setup[ALPHA], setup[GAMMA]

    def steps(self, rng: Generator) -> Iterator[Backup]:
        return td0(self.task.transitions(rng), self.task.V, self.alpha or None, self.gamma)

    def picture(self, moment: Moment[Backup]) -> list[Chart]:
        V, updated = self.estimates(moment), [moment.now.moves[0].s] if moment.now else []
        return [value_chart(self.task, V, updated), *error_charts(self.task, moment, V)]

    def opening(self) -> str:
        return "Each step is one transition, and updates the state that it left."

    def narration(self, moment: Moment[Backup]) -> str:
        s, _, r, s_next, end = moment.step.moves[0]
        here, there, delta = self.task.place(s), self.task.place(s_next), moment.step.target - moment.step.old
        verdict = "better than" if delta > 0 else "worse than" if delta < 0 else "just as"
        text = (
            f"From {here} to {there}, with reward {num(r)}. The TD error is {num(delta)}: {verdict} expected."
        )
        if end:
            text += (
                " A terminal state is worth 0." if s_next == TERMINAL else " The episode is cut short here."
            )
        return text

    def working(self, moment: Moment[Backup]) -> Working:
        return [self.calc(moment.step)]

    def question(self, moment: Moment[Backup]) -> Questions:
        now = moment.step
        here, there = self.task.place(now.moves[0].s), self.task.place(now.moves[0].s_next)
        ask = (
            f"From {here} (V = @V) the next move pays @r and reaches {there} (V = @ahead). "
            f"With {written_step(self.alpha, now.step).words} and γ = @gamma, what does V({here}) become?"
        )
        return [Predict(ask, self.calc(now), now.old)]

    def calc(self, now: Backup) -> Calc:
        move, step = now.moves[0], written_step(self.alpha, now.step)
        values = {"V": now.old, **step.values, "r": move.r, "gamma": self.gamma, "ahead": now.ahead}
        label = f"V({self.task.place(move.s)})"
        return Calc(RULE, f"V + {step.factor}*(r + gamma*ahead - V)", now.V[move.s], values, label)
