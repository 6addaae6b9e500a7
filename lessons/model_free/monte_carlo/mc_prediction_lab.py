"""The Monte Carlo prediction lab."""

from collections.abc import Iterator
from dataclasses import replace

from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.reinforcement.monte_carlo import Evaluated, mc_prediction, returns, update, visits
from lessons.kit import (
    RUNS,
    Calc,
    Chart,
    Knob,
    Moment,
    Preset,
    Questions,
    Rows,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
)
from lessons.model_free.charts import MOST_ROWS, returns_listing
from lessons.model_free.monte_carlo.episode_picture import after_update, before_update
from lessons.model_free.prediction import INITIAL, PREDICTION_PROBLEM, evaluation, short_walk_defaults
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import error_charts, value_chart
from lessons.model_free.settings import EPISODES, GAMMA, MEAN_OR_ALPHA, VISITS
from lessons.model_free.walk_picture import WalkPicture, shown
from lessons.model_free.walk_questions import new_value, which_way
from lessons.model_free.working import cut_short, mc_calc, mc_question

RETURN = r"v_t = r_{t+1} + \gamma r_{t+2} + \gamma^2 r_{t+3} + \dots"
PRESETS = [
    Preset(
        "First or every",
        "Both errors shrink towards 0. Every-visit uses more returns, but one episode's are much alike.",
        {"problem": "walk", "runs": 30},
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
        {"problem": "walk", "alpha": 0.3, "runs": 30},
        lambda run: run.result["error"] > 2 * run.other.result["error"],
        Versus({"alpha": "1/N"}),
    ),
]


class MonteCarloPrediction(PredictionLab[Evaluated]):
    title = "Monte Carlo prediction"
    params = [PREDICTION_PROBLEM, VISITS, MEAN_OR_ALPHA, GAMMA, EPISODES, INITIAL, RUNS]
    rules, loops = [update, returns], [mc_prediction, visits]
    formulas = [RETURN]
    knob = Knob(MEAN_OR_ALPHA, "α", (0, 0.05, 0.1, 0.3, 0.5, 1))
    colours = {"V(s)": "now", "vₜ": "target"}
    file = "episodes"
    presets = PRESETS
    rivals = ["td-prediction", "n-step-td", "td-lambda"]

    def __init__(self, setup: Setup) -> None:
        setup = setup.with_defaults(short_walk_defaults(setup, {}))
        super().__init__(evaluation(setup, "returns"), setup)
        self.alpha, self.visits = setup[MEAN_OR_ALPHA], setup[VISITS]

    def steps(self, rng: Generator) -> Iterator[Evaluated]:
        first = self.visits == "first"
        return mc_prediction(self.task.episodes(rng), self.task.V, self.gamma, first, self.alpha or None)

    @property
    def lists_returns(self) -> bool:
        """Whether the picture lists each state's returns, which are tracked one to an episode."""
        return bool(self.walk and self.walk.small) and self.visits == "first" and not self.many_runs

    def track(self, step: Evaluated | None) -> Tracked:
        samples = step.samples if step and self.lists_returns else ()
        latest = {f"return {step.episode[sample.t].s}": sample.v for sample in samples if step}
        return {**super().track(step), **latest}

    def past_returns(self, walk: WalkPicture, moment: Moment[Evaluated]) -> list[Vector]:
        return [moment.values(f"return {s}") for s in range(walk.size)] if self.lists_returns else []

    def on_the_walk(self, walk: WalkPicture, moment: Moment[Evaluated]) -> Rows:
        now = moment.step
        change = "moves towards its return" if self.alpha else "takes the mean of its returns"
        title = f"Episode {moment.n} paid {num(now.episode[-1].r)}: each visited state {change}"
        return after_update(
            walk, now, self.past_returns(walk, moment), title if now.samples else "The episode was cut short"
        )

    def elsewhere(self, moment: Moment[Evaluated]) -> list[Chart]:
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
        counted = "once, at its first visit" if self.visits == "first" else "at every visit"
        return f"Each step plays a whole episode. A state on its path gets a return vₜ {counted}."

    def narration(self, moment: Moment[Evaluated]) -> str:
        if self.concluded(moment):
            return "No value used another state's guess: each learnt only from its own returns. " + (
                "A fixed α keeps the values moving." if self.alpha else "Their mean tends to the true value."
            )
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
        return (
            [self.calc(moment.step)] if moment.step.samples and not self.concluded(moment) else self.formulas
        )

    def question(self, moment: Moment[Evaluated]) -> Questions:
        now = moment.step
        if not now.samples or now.samples[0].old == now.samples[0].v:
            return []
        walk, sample = self.walk, now.samples[0]
        if not (walk and self.lists_returns and self.gamma == 1):
            return [mc_question(self.calc(now), sample, self.alpha)]
        s, before = now.episode[0].s, before_update(walk, now, self.past_returns(walk, moment))
        given = "α = @alpha" if self.alpha else "the new return included, so that N = @N"
        why = "Every state on the path moves towards the return, which here is the reward at the exit."
        after = self.on_the_walk(walk, moment)
        value = new_value(given, self.calc(now), s, {"old": shown(sample.old)}, before, after)
        if shown(sample.old) == sample.v:
            return []
        return [which_way(walk, before, s, sample.v > sample.old, why), value]

    def calc(self, now: Evaluated) -> Calc:
        calc = mc_calc("V(s)", f"V({self.task.place(now.episode[0].s)})", now.samples[0], self.alpha)
        return replace(calc, colours={"old": "now", "G": "target", "result": "now"})
