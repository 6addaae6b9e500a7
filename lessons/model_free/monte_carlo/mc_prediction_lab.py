"""The Monte Carlo prediction lab."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.reinforcement.monte_carlo import Evaluated, mc_prediction, returns, update, visits
from lessons.kit import RUNS, Calc, Chart, Moment, Preset, Questions, Setup, Versus, Working, count, num
from lessons.model_free.charts import MOST_ROWS, returns_listing
from lessons.model_free.prediction import INITIAL, PROBLEM, evaluation
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import error_charts, value_chart
from lessons.model_free.settings import EPISODES, GAMMA, MEAN_OR_ALPHA, VISITS
from lessons.model_free.working import cut_short, mc_calc, mc_question

RETURN = r"v_t = r_{t+1} + \gamma r_{t+2} + \gamma^2 r_{t+3} + \dots"
PRESETS = [
    Preset(
        "First or every",
        "Both errors shrink towards 0. Every-visit uses more returns, but one episode's are much alike.",
        {"runs": 30},
        lambda run: max(run.result["error"], run.other.result["error"]) < 0.08,
        Versus({"visits": "every"}),
    ),
    Preset(
        "Blackjack",
        "With no model of the cards, playing alone shows that sticking on 20 pays only from 20 or 21.",
        {"problem": "blackjack", "episodes": 20_000},
        lambda run: run.result["v"]["hard 20 v 10"] > 0.3 and run.result["v"]["hard 19 v 10"] < -0.5,
    ),
    Preset(
        "Never settling",
        "With a fixed α = 0.3 the last few returns dominate, so the error stops falling. The mean goes on.",
        {"alpha": 0.3, "runs": 30},
        lambda run: run.result["error"] > 2 * run.other.result["error"],
        Versus({"alpha": "1/N"}),
    ),
]


class MonteCarloPrediction(PredictionLab[Evaluated]):
    title = "Monte Carlo prediction"
    params = [PROBLEM, VISITS, MEAN_OR_ALPHA, GAMMA, EPISODES, INITIAL, RUNS]
    rules, loops = [update, returns], [mc_prediction, visits]
    formulas = [RETURN]
    file = "episodes"
    presets = PRESETS
    rivals = ["td-prediction", "n-step-td", "td-lambda"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(evaluation(setup, "returns"))
        self.alpha, self.gamma, self.visits = setup[MEAN_OR_ALPHA], setup[GAMMA], setup[VISITS]

    def steps(self, rng: Generator) -> Iterator[Evaluated]:
        first = self.visits == "first"
        return mc_prediction(self.task.episodes(rng), self.task.V, self.gamma, first, self.alpha or None)

    def picture(self, moment: Moment[Evaluated]) -> list[Chart]:
        task = self.task
        if moment.now is None:
            return [value_chart(task, task.V), *error_charts(task, moment, task.V)]
        episode, samples, V = moment.now
        return [
            value_chart(task, V, {episode[sample.t].s for sample in samples}),
            *error_charts(task, moment, V),
            returns_listing(episode, samples, [task.place(move.s) for move in episode[:MOST_ROWS]]),
        ]

    def opening(self) -> str:
        return f"Each step plays a whole episode, then uses its {self.visits}-visit returns."

    def narration(self, moment: Moment[Evaluated]) -> str:
        episode, samples, _ = moment.step
        if not samples:
            return cut_short(episode)
        name = self.task.place(episode[0].s)
        again = sum(episode[sample.t].s == episode[0].s for sample in samples) - 1
        text = (
            f"The episode took {count(len(episode), 'step')} from {name}, and returned {num(samples[0].v)}. "
            f"It gave {count(len(samples), f'{self.visits}-visit return')}"
        )
        return text + (f", {again:,} more of them to {name}." if again else ".")

    def working(self, moment: Moment[Evaluated]) -> Working:
        return [self.calc(moment.step)] if moment.step.samples else self.formulas

    def question(self, moment: Moment[Evaluated]) -> Questions:
        now = moment.step
        return [mc_question(self.calc(now), now.samples[0], self.alpha)] if now.samples else []

    def calc(self, now: Evaluated) -> Calc:
        return mc_calc("V(s)", f"V({self.task.place(now.episode[0].s)})", now.samples[0], self.alpha)
