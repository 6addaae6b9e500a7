"""What the lab of every strategy tracks, draws and reports: pulls and regret."""

from dataclasses import replace
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Matrix
from algorithms.bandits import exp3, exploration, thompson, ucb1
from algorithms.bandits.regret import pseudo_regret
from algorithms.bandits.runs import estimates
from lessons.kit import (
    Axis,
    Chart,
    Colour,
    Curve,
    Lab,
    Mark,
    Moment,
    Plot,
    Result,
    Rival,
    Setup,
    Tracked,
    count,
)
from lessons.multi_armed_bandits.arm_rows import paid
from lessons.multi_armed_bandits.arms import Arms, chosen_arms
from lessons.multi_armed_bandits.contest import Contest, Side

P = TypeVar("P", bound=exp3.Pull | exploration.Pull | thompson.Pull | ucb1.Pull)
STRATEGIES = ("ucb1", "thompson-sampling", "epsilon-greedy", "softmax-exploration", "exp3")
RUNS_FOR_AVERAGES = 10  # with fewer, the averages of a single round are only noise


def rivals_of(lab: str) -> list[str]:
    return [name for name in STRATEGIES if name != lab]


class StrategyLab(Lab[P]):
    """A step holds every run. The first run is the one that is drawn and narrated."""

    file = "pulls"
    batched = True

    def __init__(self, setup: Setup) -> None:
        self.arms = arms = chosen_arms(setup)
        self.runs = len(arms.counts)
        self.limit, self.subject = arms.horizon, arms.name
        self.notes, self.editable = arms.notes, arms.editable
        self.unused = {"q0": "the file has tried every arm"} if arms.counts.all() else {}
        self.spoken = {"arm": self.spoken_arm}

    def spoken_arm(self, arm: ArrayLike) -> str:
        """The name of the first run's arm."""
        return f"arm {self.arms.names[int(np.ravel(arm)[0])]}"

    def spoken_choice(self, returned: object) -> str:
        """For a lab whose rule returns an arm. What its loop yields is not shown."""
        return self.spoken_arm(returned) if isinstance(returned, int) else ""

    def tallies(self, step: P | None) -> tuple[Matrix, Matrix]:
        """The pulls and the summed rewards after a step, or at the start."""
        return (step.counts, step.totals) if step else (self.arms.counts, self.arms.totals)

    def outcome(self, step: P) -> str:
        """What the first run's pull paid."""
        return paid(step.reward[0], self.arms.binary)

    def most_pulled(self, step: P) -> str:
        """Such as 'arm 3 got 20 of the 36 pulls'."""
        N = step.counts[0]
        return f"{self.spoken_arm(N.argmax())} got {N.max():,.0f} of the {count(int(N.sum()), 'pull')}"

    def concludes(self, moment: Moment[P]) -> bool:
        """Whether the run is over, and was long enough to sum up."""
        return bool(moment.stopped) and not self.arms.played and moment.n > 2 * len(self.arms.names)

    def for_raster(self, step: P | None) -> Tracked:
        """The first run's pull. Every run reports it, so that the mean over runs leaves it as it is."""
        if step is None:
            return {}
        return {"arm": np.full(self.runs, step.arm[0]), "paid": np.full(self.runs, step.reward[0])}

    def track(self, step: P | None) -> Tracked:
        arms, (counts, totals) = self.arms, self.tallies(step)
        if arms.hindsight is None:
            regret = pseudo_regret(counts, arms.gaps)
        else:
            regret = arms.hindsight[step.t if step else 0] - totals.sum(axis=1)
        if step is None or self.runs < RUNS_FOR_AVERAGES:
            return {"regret": regret}
        best = self.runs - np.count_nonzero(arms.gaps[np.arange(self.runs), step.arm])
        return {"regret": regret, "reward": step.reward.sum() / self.runs, "best": 100 * best / self.runs}

    def regret_plot(self, moment: Moment[P], *bounds: Mark, reach: float = 0) -> Plot:
        """Its axis doubles whenever the curve, or `reach`, outgrows it. Weak regret can be negative."""
        curve, stochastic = moment.curve("regret", "regret"), self.arms.stochastic
        top = max(float(np.max(curve.y if curve.high is None else curve.high)), reach, 4)
        foot = 0 if stochastic else -float(np.min(curve.y))
        low = -(2 ** np.ceil(np.log2(foot))) if foot > 0 else 0
        y = Axis("pseudo-regret" if stochastic else "weak regret", low, 2 ** np.ceil(np.log2(top)))
        return Plot("Regret", Axis.steps(moment.n, self.limit, "pulls"), y, [*bounds, curve])

    def progress(self, moment: Moment[P]) -> list[Chart]:
        """The charts after the picture: the regret and, over many runs, the averages of each round."""
        arms = self.arms
        charts: list[Chart] = [
            moment.gauge("regret", counts="pulls", optional=True),
            self.regret_plot(moment),
        ]
        if arms.stochastic and self.runs >= RUNS_FOR_AVERAGES:
            x, means = Axis.steps(moment.n, self.limit, "pulls"), arms.every_mean
            y = Axis.around("reward", 0, means.mean(), 1.1 * means.max(axis=1).mean(), margin=0)
            charts += [
                Plot("Runs on the best arm", x, Axis("%", 0, 100), [moment.curve("best")]),
                Plot("Average reward", x, y, [moment.curve("reward")]),
            ]
        return charts

    def side(self, moment: Moment[P], name: str, colour: Colour) -> Side:
        def curve(tracked: str) -> Curve:
            return replace(moment.curve(tracked, name, colour), dotted=colour == "rival")

        on_best = curve("best") if self.arms.varied and self.runs >= RUNS_FOR_AVERAGES else None
        return Side(self.arms, self.tallies(moment.now)[0].mean(axis=0), curve("regret"), on_best)

    def contest(self, moment: Moment[P], rival: Rival) -> Contest:
        mine = self.side(moment, rival.names[0], 1)
        theirs = cast(StrategyLab[Any], rival.lab).side(rival.moment, rival.names[1], "rival")
        return Contest(Axis.steps(moment.n, self.limit, "pulls"), (mine, theirs))

    def joint_picture(self, moment: Moment[P], rival: Rival) -> Chart:
        """Two sets of arms would not fit, so runs are compared by their pulls and their regret."""
        return self.contest(moment, rival).picture()

    def difference(self, moment: Moment[P], rival: Rival) -> str:
        contest = self.contest(moment, rival)
        return contest.narration() if moment.now else contest.opening()

    def result(self, end: Moment[P]) -> Result:
        """A file's own figures are kept apart from those that include simulated pulls."""
        arms = self.arms
        last = {**_summary(arms, *self.tallies(end.now)), "regret": end.values("regret")[-1]}
        if not arms.history:
            return last
        regret = {} if arms.estimated else {"regret": pseudo_regret(arms.counts, arms.gaps)[0]}
        return {**_summary(arms, arms.counts, arms.totals), **regret, "simulated": last}


def _summary(arms: Arms, counts: Matrix, totals: Matrix) -> dict[str, Any]:
    return {
        "pulls": dict(zip(arms.names, counts.mean(axis=0))),
        "estimates": dict(zip(arms.names, estimates(counts, totals).mean(axis=0))),
        "reward": totals.sum(axis=1).mean(),
    }
