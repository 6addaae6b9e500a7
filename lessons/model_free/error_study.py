"""A family of learners on the same episodes: error by episode for each α, or against α for each n or λ."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.problems.experience import Episode
from algorithms.reinforcement.tables import Row
from lessons.kit import (
    RUNS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Lab,
    Listing,
    Moment,
    Plot,
    Predict,
    Questions,
    Result,
    Setup,
    Working,
    count,
    num,
)
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_charts import error_axis
from lessons.model_free.settings import GAMMA

CURVES = Choice(
    "curves",
    "one",
    "Follow one learner, or chart the errors of a whole family of step sizes",
    ("one", "family"),
)
MOST_EPISODES = 1000
ALPHAS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1)
MEAN = r"E \leftarrow E + (\text{error} - E)/k"


class Trial(NamedTuple):
    k: int  # the run
    learner: int
    errors: Vector  # at the start, and after each episode
    old: Vector  # this learner's mean errors over the earlier runs
    means: tuple[Vector, ...]  # of every learner; NaN until it has run

    @property
    def diverged(self) -> bool:
        return not np.isfinite(self.means[self.learner]).all()


class ErrorStudy(Lab[Trial]):
    """One step is one learner on one run."""

    formulas = [MEAN]
    batched = True
    unused = dict.fromkeys(("alpha", "n", "lambda"), "curves=family tries values of its own")
    scored: str  # how `score` sums up the errors, in words

    def __init__(self, task: Evaluation, setup: Setup, names: Sequence[str]) -> None:
        if task.truth is None:
            raise InputError(
                "curves=family measures errors, so it needs a simulated problem with known values."
            )
        if task.length > MOST_EPISODES:
            raise InputError(f"curves=family takes at most {MOST_EPISODES:,} episodes a run; lower episodes.")
        self.task, self.names, self.runs, self.gamma = task, names, setup[RUNS], setup[GAMMA]
        self.subject, self.limit = task.name, self.runs * len(names)
        self.unknown = (np.full(task.length + 1, np.nan),) * len(names)

    @abstractmethod
    def learn(self, learner: int, episodes: Sequence[Episode]) -> Iterable[Row | Vector]:
        """That learner's V after each episode."""

    @abstractmethod
    def score(self, errors: Vector) -> float:
        """One number for a learner's errors over a run."""

    def steps(self, rng: Generator) -> Iterator[Trial]:
        task, means = self.task, list(self.unknown)
        for k in range(1, self.runs + 1):
            episodes = list(task.episodes(rng))
            for learner in range(len(self.names)):
                errors = np.array([task.error(V) for V in (task.V, *self.learn(learner, episodes))])
                old = means[learner] if k > 1 else np.zeros(len(errors))
                means[learner] = old + (errors - old) / k
                yield Trial(k, learner, errors, old, tuple(means))

    def opening(self) -> str:
        return f"Each step gives one learner {count(self.task.length, 'episode')}, the same ones for all."

    def narration(self, moment: Moment[Trial]) -> str:
        now = moment.step
        text = f"Run {now.k} of {self.runs}, {self.names[now.learner]}: "
        if now.diverged:
            return text + "this learner has diverged."
        return text + f"the RMS error {self.scored} was {num(self.score(now.errors))}."

    def working(self, moment: Moment[Trial]) -> Working:
        return self.formulas if moment.step.diverged else [self.calc(moment.step)]

    def question(self, moment: Moment[Trial]) -> Questions:
        now, name = moment.step, self.names[moment.step.learner]
        ask = f"For {name} the mean error so far is @E. Run @k gives @error. What is the new mean?"
        return [] if now.diverged else [Predict(ask, self.calc(now), self.score(now.old))]

    def result(self, end: Moment[Trial]) -> Result:
        scores = zip(self.names, map(self.score, self.means(end)))
        return {"errors": {name: error for name, error in scores if np.isfinite(error)}}

    def means(self, moment: Moment[Trial]) -> tuple[Vector, ...]:
        return moment.now.means if moment.now else self.unknown

    def calc(self, now: Trial) -> Calc:
        values = {"E": self.score(now.old), "error": self.score(now.errors), "k": now.k}
        return Calc(MEAN, "E + (error - E)/k", self.score(now.means[now.learner]), values, "mean error")


class AgainstAlpha(ErrorStudy):
    """A curve for each value of n or λ."""

    scored = "averaged over the episodes"
    symbol: str
    members: Sequence[float]

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        self.learners = list(product(self.members, ALPHAS))
        super().__init__(task, setup, [f"{self.symbol} = {m}, α = {alpha}" for m, alpha in self.learners])

    def score(self, errors: Vector) -> float:
        return float(errors[1:].mean())

    def picture(self, moment: Moment[Trial]) -> list[Chart]:
        task, symbol, members = self.task, self.symbol, self.members
        scores = np.reshape([self.score(mean) for mean in self.means(moment)], (len(members), len(ALPHAS)))
        curves = [Curve(ALPHAS, scores[i], f"{symbol}={m}", i) for i, m in enumerate(members)]
        rows = [
            [str(m), num(ALPHAS[np.nanargmin(row)]), num(np.nanmin(row))]
            for m, row in zip(members, scores)
            if np.isfinite(row).any()
        ]
        y = error_axis(task)
        lowest = scores.min(initial=y.high, where=np.isfinite(scores))
        y = replace(y, low=y.high * min(np.floor(4 * lowest / y.high), 1) / 4)
        return [
            Plot(f"Mean error over {count(task.length, 'episode')}", Axis("α", 0, 1), y, curves),
            Listing("At the best α", [symbol, "α", "error"], rows),
        ]
