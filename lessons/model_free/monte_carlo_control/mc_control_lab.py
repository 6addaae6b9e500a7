"""The Monte Carlo control lab."""

from collections.abc import Iterator
from dataclasses import replace

from numpy.random import Generator

from algorithms.reinforcement.epsilon_greedy import epsilon_greedy
from algorithms.reinforcement.monte_carlo import Improved, mc_control, returns, update, visits
from lessons.kit import (
    Calc,
    Chart,
    Moment,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
)
from lessons.model_free.charts import MOST_ROWS, returns_listing
from lessons.model_free.control import ACTIONS, DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS, WORLD
from lessons.model_free.control_base import ControlLab
from lessons.model_free.control_charts import action_tally, reward_curve, value_charts
from lessons.model_free.recorded import never_ended
from lessons.model_free.settings import GAMMA, MEAN_OR_ALPHA, VISITS
from lessons.model_free.working import cut_short, mc_calc, mc_question
from lessons.views.worlds import MAP, SLIP

RULE = r"Q(s,a) \leftarrow Q(s,a) + (v_t - Q(s,a))/N(s,a)"
PRESETS = [
    Preset(
        "Blackjack",
        "From wins and losses alone it learns to stick (blue) on 20, and to hit (orange) on 12 against a 7.",
        {"world": "blackjack", "episodes": 30_000, "decay": 0.15},
        lambda run: (
            run.result["policy"]["hard 20 v 10"] == ["stick"]
            and run.result["policy"]["hard 12 v 7"] == ["hit"]
        ),
    ),
    Preset(
        "Fading or fixed ε",
        "A fixed ε = 0.6 goes on paying for its random moves. A fading ε earns more in the end.",
        {"runs": 5},
        lambda run: run.result["mean_of_last_100"] > run.other.result["mean_of_last_100"] + 2,
        Versus({"epsilon": 0.6, "decay": 0}),
    ),
    Preset(
        "Lost on the cliff",
        "Episodes here seldom end in 1,000 steps, so there are no returns to learn from. SARSA needs none.",
        {"world": "cliff", "epsilon": 0.1, "decay": 0, "episodes": 100},
        lambda run: (
            run.end.values("return")[-20:].mean() < -500 < run.other.end.values("return")[-20:].mean()
        ),
        Versus({"alpha": 0.5}, "sarsa"),
    ),
]


class MonteCarloControl(ControlLab[Improved]):
    title = "Monte Carlo control"
    params = [
        replace(WORLD, default="maze"),
        replace(EPSILON, default=1),
        replace(DECAY, default=0.3),
        MEAN_OR_ALPHA,
        GAMMA,
        VISITS,
        MANY_EPISODES,
        SLIP,
        MAP,
        MEAN_RUNS,
        ACTIONS,
    ]
    rules, loops = [update, returns, epsilon_greedy], [mc_control, visits]
    formulas = [RULE]
    presets = PRESETS
    rivals = ["sarsa", "q-learning"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, "returns")
        self.alpha, self.visits = setup[MEAN_OR_ALPHA], setup[VISITS]

    def steps(self, rng: Generator) -> Iterator[Improved]:
        env, behave = self.task.experience(rng)
        return mc_control(env, behave, self.task.Q, self.gamma, self.visits == "first", self.alpha or None)

    def picture(self, moment: Moment[Improved]) -> list[Chart]:
        task = self.task
        if moment.now is None:
            main, *others = value_charts(task, task.Q)
        else:
            _, episode, samples, Q = moment.now
            main, *others = value_charts(task, Q, {episode[sample.t].s for sample in samples})
            names = [f"{task.states[move.s]} {task.actions[move.a]}" for move in episode[:MOST_ROWS]]
            others.append(returns_listing(episode, samples, names))
            others.append(action_tally(task, Q, episode[0].s, [episode[0].a]))
        return [main, *reward_curve(task, moment), *others]

    def opening(self) -> str:
        return f"Each step plays a whole episode, then uses its {self.visits}-visit returns."

    def narration(self, moment: Moment[Improved]) -> str:
        task, (k, episode, samples, _) = self.task, moment.step
        if not samples:
            return cut_short(episode)
        explored = (
            "" if task.record else f", with ε = {num(task.setting(EPSILON) / k ** task.setting(DECAY))},"
        )
        return (
            f"Episode {k:,}{explored} took {count(len(episode), 'step')} and gave "
            f"{count(len(samples), f'{self.visits}-visit return')}. The policy follows the new Q."
        )

    def working(self, moment: Moment[Improved]) -> Working:
        return [self.calc(moment.step)] if moment.step.samples else self.formulas

    def question(self, moment: Moment[Improved]) -> Questions:
        now = moment.step
        return [mc_question(self.calc(now), now.samples[0], self.alpha)] if now.samples else []

    def track(self, step: Improved | None) -> Tracked:
        return {**super().track(step), "lost": 1.0 if step and not step.samples else 0.0}

    def result(self, end: Moment[Improved]) -> Result:
        return {**super().result(end), "thrown_away": round(end.values("lost").sum())}

    def shortfall(self, end: Moment[Improved]) -> str:
        if self.task.record:
            return super().shortfall(end)
        return never_ended(end.values("lost").sum(), self.task.length)

    def calc(self, now: Improved) -> Calc:
        first = now.episode[0]
        return mc_calc("Q(s,a)", self.task.pair(first.s, first.a), now.samples[0], self.alpha)
