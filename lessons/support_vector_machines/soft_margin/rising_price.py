"""The soft margin as the price of slack rises: a step is the best street for one value of C."""

from collections.abc import Iterator
from math import isfinite

import numpy as np
from numpy.random import Generator

from algorithms.kernels.dual_problem import origin
from algorithms.kernels.soft_margin import Solution, sweep
from algorithms.kernels.svm import objective, slacks
from lessons.kit import (
    Calc,
    Chart,
    Lab,
    Mark,
    Moment,
    Notes,
    Pick,
    Plot,
    Predict,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.support_vector_machines.problem import COST, Problem
from lessons.support_vector_machines.soft_margin.picture import (
    KEY,
    PENALTY,
    change,
    cost_bars,
    narrowed,
    street_plot,
    width_note,
)
from lessons.support_vector_machines.street import SLACK, Street, side_by_side
from lessons.support_vector_machines.training import ROWS
from lessons.support_vector_machines.training_charts import conditions_plot

SHARES_OF_C = (0.01, 0.03, 0.1, 0.3, 1)  # the last step is the C that was set
MOST_OPTIONS = 8
COST_FORMULA = r"\text{cost} = \frac{1}{2}\|w\|^2 + C \sum \xi"
SLACK_FORMULA = r"\xi = \max(0, 1 - t \cdot f(x))"


def example(moment: Moment[Solution]) -> int:
    """The point whose slack is worked out. The three with the most take turns."""
    longest = np.argsort(moment.step.margins, kind="stable")[:3]
    turns = int(np.count_nonzero(moment.step.xi[longest])) or 1
    return int(longest[(moment.n + 1) % turns])


class RisingPrice(Lab[Solution]):
    rules, loops = [slacks, objective], [sweep]
    formulas = [SLACK_FORMULA, COST_FORMULA]
    colours = {"½‖w‖²": PENALTY, "ξ": SLACK, "slack": SLACK, "old street": "ghost"}
    limit = len(SHARES_OF_C)

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = Problem(setup, setup[COST], ROWS)
        self.street = Street(problem)
        self.prices = [share * problem.C for share in SHARES_OF_C]
        self.subject, self.notes = problem.table.name, problem.notes
        self.adjusted, self.editable = problem.adjusted, problem.view.editable

    def steps(self, rng: Generator) -> Iterator[Solution]:
        return sweep(self.problem.kernel, self.problem.X, self.problem.t, self.prices)

    def picture(self, moment: Moment[Solution]) -> list[Chart]:
        now = moment.now
        if now is None:
            prices = Notes(
                "price of slack", [f"step {n}: C = {num(C)}" for n, C in enumerate(self.prices, 1)]
            )
            return [self.street.plot(None, title="Where should the street go?"), prices]
        return [
            self._plot(moment),
            width_note(now, moment.before),
            *cost_bars(now, moment.before),
            KEY,
            conditions_plot(self.problem.t, now.machine, now.C),
        ]

    def _plot(self, moment: Moment[Solution], *extra: Mark) -> Plot:
        now, row = moment.step, example(moment)
        ring = self.street.ring(row, f"ξ = {num(now.xi[row])}", SLACK)
        return street_plot(self.street, now, moment.before, ring, *extra)

    def opening(self) -> str:
        return (
            "The street is the band where the score f(x) is between −1 and +1. A point may "
            "enter or cross it, but pays C for each unit of slack ξ. Each step raises C."
        )

    def narration(self, moment: Moment[Solution]) -> str:
        now, before = moment.step, moment.before
        paying = count(int(np.count_nonzero(now.xi)), "point has", "points have")
        if not isfinite(now.width):
            return "No street is worth its ½‖w‖² here, so w is all but 0 and every point gets the same score."
        if before is None:
            return (
                f"Slack is how far a point falls short of its own class's edge. The best street "
                f"balances it against ½‖w‖², which wants a wide street. {paying} slack."
            )
        if not before.xi.any():
            return "No point had any slack, so its price does not matter. This is the hard margin."
        if not narrowed(now, before):
            return f"Slack is dearer, but a much narrower street would not pay. {paying} slack."
        return (
            "At this price the old street pays too much for slack. The narrower new street "
            f"has a larger ½‖w‖² but costs less in all. Now {paying} slack."
        )

    def working(self, moment: Moment[Solution]) -> Working:
        now = moment.step
        values = {"penalty": now.norm2 / 2, "C": now.C, "slack": now.xi.sum()}
        colours = {"penalty": PENALTY, "slack": SLACK}
        return [
            self._slack(moment),
            Calc(COST_FORMULA, "penalty + C*slack", now.cost, values, colours=colours),
        ]

    def _slack(self, moment: Moment[Solution]) -> Calc:
        now, row = moment.step, example(moment)
        t = self.problem.t[row]
        values = {"t": t, "f": t * now.margins[row]}
        return Calc(SLACK_FORMULA, "max(0, 1 - t*f)", now.xi[row], values, colours={"result": SLACK})

    def question(self, moment: Moment[Solution]) -> Questions:
        return [*self._decision(moment), self._ask_for_slack(moment)]

    def _decision(self, moment: Moment[Solution]) -> list[Pick]:
        now, before = moment.step, moment.before
        if before is None or not narrowed(now, before):
            return []
        rise = f"C rises from {num(before.C)} to {num(now.C)}."
        if moment.n == 2:  # the answer is the same at every rise, so it is asked once
            why = "Slack is dearer, and a narrower street needs less of it."
            return [Pick(f"{rise} What does the street do?", ["It widens", "It narrows"], [1], why=why)]
        points = self.problem.view.plane[before.xi > 0]
        if len(points) > MOST_OPTIONS:
            return []
        freed = Pick(
            f"{rise} Pick a point whose slack falls to 0.",
            [num(point) for point in points],
            np.flatnonzero(now.xi[before.xi > 0] == 0).tolist(),
            points.tolist(),
            why="As the street narrows, the points nearest their edge usually leave it first.",
            picture=street_plot(self.street, before, None),
        )
        return [freed]

    def _ask_for_slack(self, moment: Moment[Solution]) -> Predict:
        now, row, street = moment.step, example(moment), self.street
        f = round(float(self.problem.t[row] * now.margins[row]), 2)
        return Predict(
            "What is the slack ξ of the ringed point?",
            self._slack(moment),
            seen={"f": f},
            picture=street.plot(now.machine, street.ring(row, f"f(x) = {num(f)}"), title=change(now, None)),
            with_guess=lambda guess: self._plot(moment, *street.guessed_slack(now.machine, row, guess[0])),
        )

    def joint_picture(self, moment: Moment[Solution], rival: Rival) -> Chart | None:
        return side_by_side(self.picture(moment)[0], rival)

    def difference(self, moment: Moment[Solution], rival: Rival) -> str:
        runs = moment.now, rival.moment.now
        return " ".join(
            f"At C = {num(run.C)} the street is {num(run.width)} wide, and Σξ = {num(run.xi.sum())}."
            for run in runs
            if isinstance(run, Solution)
        )

    def track(self, step: Solution | None) -> Tracked:
        return {"width": step.width, **self.problem.progress(step.machine, step.C)} if step else {}

    def result(self, end: Moment[Solution]) -> Result:
        if end.now is None:
            return self.problem.result(origin(self.problem.t), self.problem.C)
        return self.problem.result(end.now.machine, end.now.C)
