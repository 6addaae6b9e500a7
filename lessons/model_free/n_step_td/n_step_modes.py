"""The modes of the n-step TD lab: one learner, or a family of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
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
    Pick,
    Predict,
    Questions,
    Setup,
    Working,
    count,
    numbered,
)
from lessons.model_free.error_study import AgainstAlpha
from lessons.model_free.n_step_td.window import Window, after_update, before_update, tape, windows, with_tape
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import error_charts, value_chart
from lessons.model_free.settings import ALPHA
from lessons.model_free.walk_picture import WalkPicture, shown
from lessons.model_free.walk_questions import guessed
from lessons.model_free.working import written_step

N = Integer("n", 3, "Rewards in the target before it falls back on an estimate", 1, 200)
RETURN = r"v_t^{(n)} = r_{t+1} + \dots + \gamma^{n-1} r_{t+n} + \gamma^n V(s_{t+n})"
WRITTEN_OUT = 4  # rewards
VISITS = 6  # the latest ones, among which the learner picks


class OneLearner(PredictionLab[Window]):
    rules, loops = [discounted_return, update], [n_step_td]
    formulas = [RETURN]
    colours = {"target": "target"}

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task, setup)
        self.n, self.alpha = setup[N], setup[ALPHA]

    def steps(self, rng: Generator) -> Iterator[Window]:
        return windows(self.task.episodes(rng), self.task.V, self.n, self.alpha or None, self.gamma)

    def on_the_walk(self, walk: WalkPicture, moment: Moment[Window]) -> Chart:
        return with_tape(*after_update(walk, moment.step))

    def elsewhere(self, moment: Moment[Window]) -> list[Chart]:
        V, updated = self.estimates(moment), [moment.now.s] if moment.now else []
        return [value_chart(self.task, V, updated), *error_charts(self.task, moment, V)]

    def opening(self) -> str:
        return f"A value is updated {count(self.n, 'move')} after its visit, or when the episode ends."

    def narration(self, moment: Moment[Window]) -> str:
        if self.concluded(moment):
            return (
                f"Each reward reached up to {count(self.n, 'step')} back along the path. "
                "A larger n has noisier targets, and a fixed α keeps the values moving."
            )
        moves = moment.step.backup.moves
        route = [self.task.place(move.s) for move in moves[:WRITTEN_OUT]]
        if len(moves) > WRITTEN_OUT:
            route.append("…")
        there = self.task.place(moves[-1].s_next)
        ending = "with no estimate" if moves[-1].s_next == TERMINAL else f"plus the value of {there}"
        return f"{' → '.join(route)} → {there}. The target is {count(len(moves), 'reward')}, {ending}."

    def working(self, moment: Moment[Window]) -> Working:
        if self.concluded(moment):
            return self.formulas
        return [self.target(moment.step.backup), self.update(moment.step.backup)]

    def changes(self, step: Window) -> bool:
        return step.backup.target != step.backup.old

    def question(self, moment: Moment[Window]) -> Questions:
        now = moment.step.backup
        if now.target == now.old:
            return []
        if self.walk and self.walk.small:
            return self.asked_on(self.walk, moment.step)
        if moment.before and moment.before.backup.target == now.target:
            return []
        moves = now.moves
        here, there = self.task.place(moves[0].s), self.task.place(moves[-1].s_next)
        if len(moves) > WRITTEN_OUT:
            paid = "a discounted @rewards"
        else:
            paid = "rewards " + ", ".join(f"@r{i}" for i in range(len(moves)))
        ask = (
            f"From {here}, the next {count(len(moves), 'move')} paid {paid} and reached {there} (V = @ahead). "
            "With γ = @gamma, what is the target?"
        )
        return [Predict(ask, self.target(now))]

    def asked_on(self, walk: WalkPicture, now: Window) -> Questions:
        backup, before = now.backup, before_update(walk, now)
        after, moves = after_update(walk, now)
        which = Pick(
            f"With n = {self.n}, which visit on the path is updated now?",
            [f"{walk.name(move.s)} at time {t}" for t, move in enumerate(now.episode[: now.reached])][
                -VISITS:
            ],
            [now.t - max(now.reached - VISITS, 0)],
            [(0, t) for t in range(now.reached)][-VISITS:],
            panel=1,
            why=f"A state waits for {count(self.n, 'reward')}, so the update is that far behind the agent.",
            picture=with_tape(before, tape(walk, now)),
        )
        step = written_step(self.alpha, backup.step)
        target = self.target(backup)
        values = {**target.values, **step.values, "V": backup.old}
        sums = f"V + {step.factor}*({target.expression} - V)"
        calc = replace(self.update(backup), expression=sums, values=values, colours={})
        value = Predict(
            f"With {step.words} and γ = @gamma, what does {calc.label} become?",
            calc,
            backup.old,
            {"V": shown(backup.old), "ahead": shown(backup.ahead)},
            with_tape(before, tape(walk, now, count(len(backup.moves), "step"))),
            lambda guess: with_tape(guessed(after, now.s, guess[0]), moves),
        )
        # At the end of an episode several updates are due at once.
        plain = len(backup.moves) == self.n <= VISITS and now.reached > 1 and not backup.moves[-1].end
        return [which, value] if plain else [value]

    def update(self, now: Backup) -> Calc:
        s, step = now.moves[0].s, written_step(self.alpha, now.step)
        values = {"V": now.old, **step.values, "G": now.target}
        colours = {"V": "now", "G": "target", "result": "now"}
        return Calc("", f"V + {step.factor}*(G - V)", now.V[s], values, f"V({self.task.place(s)})", colours)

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
            {"result": "target"},
        )


class Family(AgainstAlpha):
    rules, loops = OneLearner.rules, OneLearner.loops
    symbol, members = "n", (1, 2, 4, 8, 16, 64)

    def learn(self, learner: int, episodes: Sequence[Episode]) -> Iterable[Row]:
        n, alpha = self.learners[learner]
        steps = n_step_td(chain(*episodes), self.task.V, int(n), alpha, self.gamma)
        return (step.V for step in steps if step.end)
