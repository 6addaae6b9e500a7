"""A family of learners on the same episodes: error by episode for each α, or against α for each n or λ."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.problems.experience import Episode
from algorithms.reinforcement.tables import Row
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Listing,
    Moment,
    Plot,
    Predict,
    count,
    num,
)
from lessons.kit.legacy import Run, View
from lessons.model_free.experience import widened
from lessons.model_free.prediction import Evaluation

CURVES = Choice(
    "curves",
    "one",
    "Follow one learner, or chart the errors of a whole family of step sizes",
    ("one", "family"),
)
MOST_EPISODES = 1000
ALPHAS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1)
MEAN = r"E \leftarrow E + (\text{error} - E)/k"
Learner = Callable[[Sequence[Episode]], Iterable[Row | Vector]]  # gives V after each episode


class Trial(NamedTuple):
    k: int  # the run
    learner: int
    errors: Vector  # at the start, and after each episode
    old: Vector  # this learner's mean errors over the earlier runs
    means: tuple[Vector, ...]  # of every learner; NaN until it has run


def _study(
    task: Evaluation,
    runs: int,
    learners: dict[str, Learner],
    score: Callable[[Vector], float],
    scored: str,
    charts: Callable[[Trial], list[Chart]],
) -> Run[Trial]:
    """One step is one learner on one run. `score` sums up its errors, and `scored` says how."""
    if task.truth is None:
        raise InputError("curves=family measures errors, so it needs a simulated problem with known values.")
    if task.length > MOST_EPISODES:
        raise InputError(f"curves=family takes at most {MOST_EPISODES:,} episodes a run; lower episodes.")
    names, unknown = list(learners), np.full(task.length + 1, np.nan)
    first = Trial(0, 0, unknown, unknown, (unknown,) * len(names))

    def steps(rng: Generator) -> Iterator[Trial]:
        means = [*first.means]
        for k in range(1, runs + 1):
            episodes = list(task.episodes(rng))
            for index, learn in enumerate(learners.values()):
                errors = np.array([task.error(V) for V in (task.V, *learn(episodes))])
                old = means[index] if k > 1 else np.zeros(len(errors))
                means[index] = old + (errors - old) / k
                yield Trial(k, index, errors, old, tuple(means))

    def show(moment: Moment[Trial]) -> View:
        k, index, errors, old, means = now = moment.now
        if not k:
            text = f"Each step gives one learner {count(task.length, 'episode')}, the same ones for all."
            return View(charts(now), [MEAN], text)
        text = f"Run {k} of {runs}, {names[index]}: "
        if not np.isfinite(means[index]).all():
            return View(charts(now), [MEAN], text + "this learner has diverged.")
        values = {"E": score(old), "error": score(errors), "k": k}
        calc = Calc(MEAN, "E + (error - E)/k", score(means[index]), values, "mean error")
        ask = f"For {names[index]} the mean error so far is @E. Run @k gives @error. What is the new mean?"
        text += f"the RMS error {scored} was {num(score(errors))}."
        return View(charts(now), [calc], text, Predict(ask, calc, score(old)))

    def result(end: Moment[Trial]) -> dict[str, object]:
        scores = zip(names, map(score, end.now.means))
        return {"errors": {name: error for name, error in scores if np.isfinite(error)}}

    unused = dict.fromkeys(("alpha", "n", "lambda"), "curves=family tries values of its own")
    return Run(first, steps, runs * len(names), show, result, subject=task.name, unused=unused, batched=True)


def _error_axis(task: Evaluation) -> Axis:
    return Axis("RMS error", 0, 1.1 * max(task.error(task.V), 0.2))


def by_episode(task: Evaluation, runs: int, td: dict[str, Learner], mc: dict[str, Learner]) -> Run[Trial]:
    """A learning curve for each learner. Monte Carlo's are dotted."""
    learners, x = td | mc, np.arange(task.length + 1)

    def charts(now: Trial) -> list[Chart]:
        curves = [Curve(x, now.means[i], name, i, dotted=name in mc) for i, name in enumerate(learners)]
        y = widened(_error_axis(task), *(np.nan_to_num(mean[-1]) for mean in now.means))
        return [Plot("Error by step size", Axis("episode", 0, task.length, whole=True), y, curves)]

    return _study(task, runs, learners, lambda errors: float(errors[-1]), "at the end", charts)


def against_alpha(
    task: Evaluation, runs: int, symbol: str, members: Sequence[float], learner: Callable[..., Learner]
) -> Run[Trial]:
    """A curve for each value of n or λ. `learner` takes that value and α."""
    learners = {f"{symbol} = {m}, α = {alpha}": learner(m, alpha) for m, alpha in product(members, ALPHAS)}

    def score(errors: Vector) -> float:
        return float(errors[1:].mean())

    def charts(now: Trial) -> list[Chart]:
        scores = np.reshape([score(mean) for mean in now.means], (len(members), len(ALPHAS)))
        curves = [Curve(ALPHAS, scores[i], f"{symbol}={m}", i) for i, m in enumerate(members)]
        rows = [
            [str(m), num(ALPHAS[np.nanargmin(row)]), num(np.nanmin(row))]
            for m, row in zip(members, scores)
            if np.isfinite(row).any()
        ]
        y = _error_axis(task)
        lowest = scores.min(initial=y.high, where=np.isfinite(scores))
        y = replace(y, low=y.high * min(np.floor(4 * lowest / y.high), 1) / 4)
        return [
            Plot(f"Mean error over {count(task.length, 'episode')}", Axis("α", 0, 1), y, curves),
            Listing("At the best α", [symbol, "α", "error"], rows),
        ]

    return _study(task, runs, learners, score, "averaged over the episodes", charts)
