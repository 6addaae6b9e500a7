"""The arms that a strategy plays: made up, or those of a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.bandits.regret import best_in_hindsight, gaps_of
from algorithms.problems.bandit import Bandit, against_ucb1, bernoulli, gaussian, recorded, scripted
from lessons.data.pulls import Pulls, read_pulls
from lessons.data.words import listed
from lessons.kit import (
    RUNS,
    Axis,
    Choice,
    EditArms,
    InputError,
    Integer,
    Numbers,
    Setup,
    Usage,
    num,
)

MOST_ARMS = 50
BANDIT = Choice(
    "bandit",
    "bernoulli",
    "Rewards of 0 or 1; with noise of variance 1; ten Gaussian arms drawn for each run; or rigged against UCB1",
    ("bernoulli", "gaussian", "testbed", "adversary"),
)
MEANS = Numbers(
    "means",
    (0.5, 0.3, 0.8),
    "Each arm's mean reward; the testbed draws its own",
    "0.2,0.8",
    0,
    1,
    MOST_ARMS,
)
PULLS = Integer("pulls", 36, "The horizon T", 1, 100_000, with_file="1")
FOUR_MEANS = "0.3,0.5,0.7,0.45"  # a harder problem, for long runs
MANY_RUNS = replace(RUNS, high=2000)


def opening_means(*means: float) -> Numbers:
    """`MEANS` with a lab's own default.

    With a file every lab has the same default, or a comparison would hand it on as the true means.
    """
    return replace(MEANS, default=means, with_file=MEANS.write(MEANS.default))


def arm_numbers(arms: ArrayLike) -> str:
    """Arms as the learner counts them, from 1."""
    return ", ".join(str(arm + 1) for arm in np.ravel(arms))


@dataclass(frozen=True, eq=False)
class Arms:
    name: str
    names: Sequence[str]
    horizon: int
    every_mean: Matrix  # runs × arms
    bandit: Callable[[Generator], Bandit]
    counts: Matrix  # runs × arms, before the first pull
    totals: Matrix
    binary: bool = True  # every reward is 0 or 1
    bounded: bool = True  # every reward is from 0 to 1
    varied: bool = False  # each run has means of its own
    editable: EditArms | None = None
    history: Sequence[tuple[int, float]] = ()  # a file's pulls
    estimated: bool = False  # the means are only the averages of those pulls
    table: Mask | None = None  # an adversary's rewards, rounds × arms
    notes: tuple[str, ...] = ()

    @property
    def means(self) -> Vector:
        """Those of the first run, which is the one that is drawn."""
        return np.asarray(self.every_mean[0])

    @property
    def played(self) -> int:
        return len(self.history)

    @property
    def stochastic(self) -> bool:
        return self.table is None

    @cached_property
    def hindsight(self) -> Vector | None:
        """Against an adversary, the best arm's total after each round."""
        return None if self.table is None else best_in_hindsight(self.table)

    @cached_property
    def labels(self) -> list[str]:
        return [f"arm {name}" for name in self.names]

    @cached_property
    def gaps(self) -> Matrix:
        return gaps_of(self.every_mean)

    @cached_property
    def reward_axis(self) -> Axis:
        if self.bounded:
            return Axis("reward", 0, 1)
        return Axis.around("reward", self.means - 1, self.means + 1, 0, margin=0.1)


def chosen_arms(setup: Setup) -> Arms:
    """The chosen kind of arms, or those of a recorded history, to continue from."""
    runs, kind, horizon = setup[MANY_RUNS], setup[BANDIT], setup[PULLS]
    if setup.data:
        return _recorded_arms(setup, read_pulls(setup.data))
    every = setup.rng().standard_normal((runs, 10)) if kind == "testbed" else np.tile(setup[MEANS], (runs, 1))
    means, nothing = every[0], np.zeros(every.shape)
    if len(means) < 2:
        raise InputError("means needs at least two arms, such as 0.2,0.8.")
    names, editable = [str(arm + 1) for arm in range(len(means))], EditArms(means.tolist())
    arms = Arms(
        "Bernoulli arms",
        names,
        horizon,
        every,
        partial(bernoulli, means),
        nothing,
        nothing,
        editable=editable,
    )
    if kind == "bernoulli":
        return arms
    if kind == "adversary":
        wins = against_ucb1(means, horizon + 1, setup.rng())  # the player looks one step ahead
        return replace(arms, name="an adversary", bandit=lambda rng: scripted(wins), table=wins)
    arms = replace(arms, name="Gaussian arms", bandit=partial(gaussian, every), binary=False, bounded=False)
    return replace(arms, name="ten-armed testbed", varied=True, editable=None) if kind == "testbed" else arms


def _recorded_arms(setup: Setup, file: Pulls) -> Arms:
    """New rewards are drawn from the file's, unless the learner sets the means or the kind of bandit."""
    if len(file.arms) > MOST_ARMS:
        raise InputError(f"A bandit may have at most {MOST_ARMS} arms; {file.name} has {len(file.arms)}.")
    runs, known = setup[MANY_RUNS], MEANS.name in setup.given
    names = _names_for(setup[MEANS], file) if known else file.arms
    history = [(names.index(file.arms[arm]), reward) for arm, reward in file.pulls]
    pulled, rewards = np.array(history).T
    paid = [rewards[pulled == arm] for arm in range(len(names))]
    counts = np.tile([float(len(each)) for each in paid], (runs, 1))
    totals = np.tile([each.sum() for each in paid], (runs, 1))
    every = np.tile(setup[MEANS], (runs, 1)) if known else totals / counts
    binary, bounded = bool(np.isin(rewards, (0, 1)).all()), bool(rewards.min() >= 0 and rewards.max() <= 1)

    kind = _kind_of_rewards(setup, file, bounded)
    if kind == "recorded":
        bandit, drawn = partial(recorded, paid), "drawn from those that the arm has paid"
    elif kind == "gaussian":
        bandit, drawn = partial(gaussian, every), "the arm's mean plus noise of variance 1"
        binary = bounded = False
    else:
        bandit, drawn = partial(bernoulli, every[0]), "0 or 1, with the arm's mean"

    means = ", ".join(f"{name}: {num(mean)}" for name, mean in zip(names, every[0]))
    note = f"The true means are {means}." if known else "Until you set means, the averages stand in for them."
    setup.report(Usage(file.name, len(history), file.rows))
    return Arms(
        file.name,
        names,
        setup[PULLS],
        every,
        bandit,
        counts,
        totals,
        binary=binary,
        bounded=bounded,
        history=history,
        estimated=not known,
        notes=(*file.notes, f"{note} Each new reward is {drawn}."),
    )


def _kind_of_rewards(setup: Setup, file: Pulls, bounded: bool) -> str:
    """Where the rewards after a file's come from: recorded, bernoulli or gaussian."""
    if BANDIT.name not in setup.given:
        if MEANS.name not in setup.given:
            return "recorded"
        return "bernoulli" if bounded else "gaussian"
    kind = setup[BANDIT]
    if kind not in ("bernoulli", "gaussian"):
        raise InputError(
            f"bandit={kind} makes arms of its own, so it cannot go on from {file.name}; unset it."
        )
    if kind == "bernoulli" and not bounded:
        raise InputError(f"{file.name} has rewards outside 0 to 1, so set bandit=gaussian, not bernoulli.")
    return kind


def _names_for(means: Sequence[float], file: Pulls) -> Sequence[str]:
    """An arm for each mean. If arms are numbered, the file need not have pulled them all."""
    if len(means) == len(file.arms):
        return file.arms
    first = 0 if "0" in file.arms else 1
    numbered = [str(arm) for arm in range(first, first + len(means))]
    if not set(file.arms) <= set(numbered):
        raise InputError(f"means needs one number for each of the {listed('arm', file.arms)} of {file.name}.")
    return numbered
