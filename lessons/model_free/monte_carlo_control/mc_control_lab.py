"""The Monte Carlo control lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.reinforcement.epsilon_greedy import epsilon_greedy
from algorithms.reinforcement.monte_carlo import Improved, mc_control, returns, update, visits
from lessons.kit import (
    Calc,
    Chart,
    Knob,
    Moment,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
)
from lessons.model_free.action_board import ActionBoard
from lessons.model_free.charts import MOST_ROWS, returns_listing
from lessons.model_free.control import ACTIONS, DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS, WORLD
from lessons.model_free.control_base import ControlLab
from lessons.model_free.control_charts import action_tally, reward_curve, value_charts
from lessons.model_free.monte_carlo_control.episode_board import EpisodeBoard
from lessons.model_free.recorded import never_ended
from lessons.model_free.settings import GAMMA, MEAN_OR_ALPHA, VISITS
from lessons.model_free.two_runs import Run, progress_in_words, rewards_of_both
from lessons.model_free.working import cut_short, mc_calc, mc_question
from lessons.views.worlds import MAP, SLIP

MOST_ASKED = 9  # moves; a small window shows no more of an episode
FIRST_EPSILON = replace(EPSILON, default=1)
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
        {"world": "maze", "runs": 5},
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
        replace(WORLD, default="small-maze"),
        FIRST_EPSILON,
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
    knob = Knob(FIRST_EPSILON, "ε₁", (0, 0.1, 0.3, 0.6, 1))
    colours = {"Q(s, a)": "now", "vₜ": "target"}
    presets = PRESETS
    rivals = ["sarsa", "q-learning"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, "returns")
        self.alpha, self.visits = setup[MEAN_OR_ALPHA], setup[VISITS]
        grid = self.task.grid
        self.view = EpisodeBoard(self.task, grid) if grid and ActionBoard(self.task, grid).small else None
        if self.view:
            letters = self.view.letters
            self.spoken = {**self.spoken, "s": lambda s: letters.get(s, self.task.place(s))}

    def steps(self, rng: Generator) -> Iterator[Improved]:
        env, behave = self.task.experience(rng)
        return mc_control(env, behave, self.task.Q, self.gamma, self.visits == "first", self.alpha or None)

    def picture(self, moment: Moment[Improved]) -> list[Chart]:
        view, Q = self.view, self.table(moment)
        if view is None:
            return self.without_board(moment)
        if moment.now is None:
            main: Chart = view.start(Q)
        elif moment.stopped:
            main = view.learnt(moment.n, Q)
        else:
            main = view.episode(moment.now)
        gauge = moment.gauge("return", "episode reward", "episode", optional=True)
        return [main, gauge, *reward_curve(self.task, moment)]

    def without_board(self, moment: Moment[Improved]) -> list[Chart]:
        """For a file, blackjack, or a grid too large to show every action's value."""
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
        return (
            f"Each step plays a whole episode, then uses its {self.visits}-visit returns. A return sums "
            f"the rewards from a move to the end, with γ = {num(self.gamma)}. ε is the chance of a random move."
        )

    def joint_picture(self, moment: Moment[Improved], rival: Rival) -> Chart | None:
        runs = self.both(moment, rival)
        return rewards_of_both(*runs) if runs else None

    def difference(self, moment: Moment[Improved], rival: Rival) -> str:
        return " ".join(map(progress_in_words, self.both(moment, rival)))

    def both(self, moment: Moment[Improved], rival: Rival) -> list[Run]:
        """The two runs of a comparison, if they act in the same grid world."""
        if (
            not self.task.grid
            or not isinstance(rival.lab, ControlLab)
            or rival.lab.task.grid != self.task.grid
        ):
            return []
        return [Run(rival.names[0], self, moment), Run(rival.names[1], rival.lab, rival.moment)]

    def narration(self, moment: Moment[Improved]) -> str:
        task, (k, episode, samples, _) = self.task, moment.step
        if not samples:
            return cut_short(episode)
        if self.view and moment.stopped:
            return "The greedy policy takes the best move of each cell. It was learnt from returns alone."
        repeats = self.view and len(samples) < len(episode)
        effect = "A move seen before is skipped." if repeats else "The policy follows the new Q."
        explored = (
            "" if task.record else f", with ε = {num(task.setting(EPSILON) / k ** task.setting(DECAY))},"
        )
        return (
            f"Episode {k:,}{explored} took {count(len(episode), 'step')} and gave "
            f"{count(len(samples), f'{self.visits}-visit return')}. {effect}"
        )

    def working(self, moment: Moment[Improved]) -> Working:
        return (
            [self.calc(moment.step)]
            if moment.step.samples and not (self.view and moment.stopped)
            else self.formulas
        )

    def question(self, moment: Moment[Improved]) -> Questions:
        now, view = moment.step, self.view
        if not now.samples:
            return []
        if view is None or not view.has_tape or len(now.episode) > MOST_ASKED:
            return [mc_question(self.calc(now), now.samples[0], self.alpha)]
        old, (s, a, *_), sample = self.old(moment), now.episode[0], now.samples[0]
        picture, q = view.before_update(now, old), np.asarray(now.Q[s])
        given = f"With α = {num(self.alpha)}, what" if self.alpha else "N includes this episode. What"
        greedy = Pick(
            f"{given} is the best move in cell {view.letters[s]} after its Q values are updated?",
            [f"the move {action}" for action in self.task.actions],
            np.flatnonzero(q >= q.max() - 0.1).tolist(),  # the picture rounds to 0.1
            [(*view.board.cell(s), action) for action in range(len(q))],
            why="It has the largest Q, once each move made has gone towards its return.",
            picture=picture,
        )
        value = Predict(
            f"{given} is the new Q of move 1, {view.move(s, a)}?",
            self.calc(now),
            sample.old,
            {"old": round(sample.old, view.board.decimals), "G": float(f"{sample.v:.3g}"), "N": sample.N},
            picture,
            lambda guess: view.episode(
                now, f"{view.move(s, a)} becomes {num(sample.new)}; yours is {num(guess[0])}"
            ),
        )
        return [greedy, value]

    def old(self, moment: Moment[Improved]) -> Matrix:
        return np.asarray(moment.before.Q if moment.before else self.task.Q)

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
        label = f"Q({self.view.move(first.s, first.a)})" if self.view else self.task.pair(first.s, first.a)
        calc = mc_calc("Q(s,a)", label, now.samples[0], self.alpha)
        return replace(calc, colours={"old": "now", "G": "target", "result": "now"})
