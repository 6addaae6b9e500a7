"""TD(0), one transition at a time."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.temporal_difference import Backup, td0, update
from lessons.kit import Calc, Chart, Moment, Predict, Questions, Setup, Working, num
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import error_charts, value_chart
from lessons.model_free.settings import ALPHA
from lessons.model_free.temporal_difference.move_picture import after_update, before_update
from lessons.model_free.walk_picture import WalkPicture, shown
from lessons.model_free.walk_questions import new_value, which_way
from lessons.model_free.working import written_step

RULE = r"V(s) \leftarrow V(s) + \alpha (r + \gamma V(s') - V(s))"


class Online(PredictionLab[Backup]):
    rules, loops = [update], [td0]
    formulas = [RULE]
    colours = {"V(s)": "now", "r + γV(s′)": "target", "target": "target"}

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task, setup)
        self.alpha = setup[ALPHA]

    def steps(self, rng: Generator) -> Iterator[Backup]:
        return td0(self.task.transitions(rng), self.task.V, self.alpha or None, self.gamma)

    def on_the_walk(self, walk: WalkPicture, moment: Moment[Backup]) -> Chart:
        return after_update(walk, moment.step, self.gamma)

    def elsewhere(self, moment: Moment[Backup]) -> list[Chart]:
        V, updated = self.estimates(moment), [moment.now.moves[0].s] if moment.now else []
        return [value_chart(self.task, V, updated), *error_charts(self.task, moment, V)]

    def opening(self) -> str:
        return "Each step is one transition, and updates the state that it left."

    def narration(self, moment: Moment[Backup]) -> str:
        if self.concluded(moment):
            return (
                "Each value learnt from the next state's guess, so the rewards spread in from the exits. "
                + ("A fixed α keeps the values moving; a smaller one is steadier." if self.alpha else "")
            )
        s, _, r, s_next, end = moment.step.moves[0]
        here, there, delta = self.task.place(s), self.task.place(s_next), moment.step.target - moment.step.old
        verdict = "better than" if delta > 0 else "worse than" if delta < 0 else "just as"
        text = (
            f"From {here} to {there}, with reward {num(r)}. The TD error is {num(delta)}: {verdict} expected."
        )
        if self.walk and delta and not end:
            text += " TD does not wait for the exit: it learns from the next state's guess."
        if end:
            text += (
                " A terminal state is worth 0." if s_next == TERMINAL else " The episode is cut short here."
            )
        return text

    def working(self, moment: Moment[Backup]) -> Working:
        return self.formulas if self.concluded(moment) else [self.calc(moment.step)]

    def question(self, moment: Moment[Backup]) -> Questions:
        now, walk = moment.step, self.walk
        if now.target == now.old:
            return []
        if walk and walk.small:
            return self.asked_on(walk, now)
        here, there = self.task.place(now.moves[0].s), self.task.place(now.moves[0].s_next)
        ask = (
            f"From {here} (V = @V) the next move pays @r and reaches {there} (V = @ahead). "
            f"With {written_step(self.alpha, now.step).words} and γ = @gamma, what does V({here}) become?"
        )
        return [Predict(ask, self.calc(now), now.old)]

    def asked_on(self, walk: WalkPicture, now: Backup) -> Questions:
        s, before = now.moves[0].s, before_update(walk, now)
        if abs(now.target - now.old) < 0.02:  # too close to tell from rounded values
            return []
        given = f"{written_step(self.alpha, now.step).words} and γ = @gamma"
        seen = {"V": shown(now.old), "ahead": shown(now.ahead)}
        why = "A value moves towards its target: the reward plus γ times the next state's value."
        way = which_way(walk, before, s, now.target > now.old, why)
        value = new_value(given, self.calc(now), s, seen, before, after_update(walk, now, self.gamma))
        return [way, value] if self.gamma == 1 else [value]

    def changes(self, step: Backup) -> bool:
        return step.target != step.old

    def calc(self, now: Backup) -> Calc:
        move, step = now.moves[0], written_step(self.alpha, now.step)
        values = {"V": now.old, **step.values, "r": move.r, "gamma": self.gamma, "ahead": now.ahead}
        label = f"V({self.task.place(move.s)})"
        sums = f"V + {step.factor}*(r + gamma*ahead - V)"
        return Calc(
            RULE, sums, now.V[move.s], values, label, {"V": "now", "ahead": "target", "result": "now"}
        )
