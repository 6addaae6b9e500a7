"""The fitted-q-iteration lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.problems.corridor import STRIDE, random_moves, true_q
from algorithms.reinforcement.fitted_q import Refit, fitted_q_iteration, neighbours, polynomial, q_targets
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Curve,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Pick,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rings,
    Rival,
    Rule,
    Setup,
    Tracked,
    Versus,
    Working,
    num,
)
from lessons.model_free.beyond_tables.refit_picture import (
    SIDES,
    X,
    corridor,
    fits,
    fitted,
    moves,
    one_action,
    origin_of_target,
    shaded,
)
from lessons.views.worlds import GAMMA

DISCOUNT = replace(GAMMA, default=0.8)
SAMPLES = Integer("samples", 60, "The transitions in the batch", 20, 500)
REGRESSOR = Choice("regressor", "neighbours", "What is fitted to the targets", ("neighbours", "polynomial"))
K = Integer("k", 3, "The neighbours averaged", 1, 10)
DEGREE = Integer("degree", 4, "The degree of the polynomial", 0, 9, when={"regressor": "polynomial"})
TARGET = r"t = r + \gamma \max Q(x', \cdot)"
OVERSHOOT = 10  # a target of twice the largest possible return
PLACES = ("0.1 to the left", "at the ring", "0.1 to the right")

PRESETS = [
    Preset(
        "Too few moves",
        "Averaging neighbours always settles for γ < 1, but with 30 moves it settles far from Q*.",
        {"samples": 30},
        lambda run: run.end.stopped == "finished" and run.result["error"] > 2 * run.other.result["error"],
        Versus({"samples": 400}),
    ),
    Preset(
        "It blows up",
        "A flexible polynomial overshoots between few points, and each refit feeds on the last one's error.",
        {"regressor": "polynomial", "degree": 9, "samples": 30},
        lambda run: run.end.stopped == "diverged" and run.end.n > 10,
    ),
]


class FittedQIteration(Lab[Refit]):
    title = "Fitted Q-iteration"
    params = [DISCOUNT, SAMPLES, REGRESSOR, K, DEGREE]
    rules, loops = [q_targets], [fitted_q_iteration, neighbours, polynomial]
    formulas = [TARGET]
    knob = Knob(DISCOUNT, "γ", (0.3, 0.5, 0.7, 0.8, 0.9, 0.95))
    colours = {"max Q(x′, ·)": "target"}
    idle = "that hardly changed the fit"
    presets = PRESETS
    subject = "a corridor"
    limit = 100

    def __init__(self, setup: Setup) -> None:
        self.gamma, self.batch = setup[DISCOUNT], random_moves(setup[SAMPLES], setup.rng())
        self.fit = neighbours(setup[K]) if setup[REGRESSOR] == "neighbours" else polynomial(setup[DEGREE])
        self.truth = true_q(X, self.gamma)

    def steps(self, rng: Generator) -> Iterator[Refit]:
        return fitted_q_iteration(self.batch, self.fit, self.gamma)

    def picture(self, moment: Moment[Refit]) -> list[Chart]:
        if moment.now is None:
            title = f"{len(self.batch.x)} recorded moves in a corridor: only those that leave it are paid"
            main = corridor(title, moves(self.batch, self.batch.reward, "reward"))
        elif moment.stopped == "finished":
            best = shaded(self.truth.max(axis=1), "muted", "the true value")
            title = (
                f"Settled: compare the higher fit with the truth (shaded). Error {self.error(moment.now):.2f}"
            )
            Q = fitted(moment.now)
            main = corridor(title, [best, *fits(Q)], Q.ravel())
        else:
            main = self.refit(moment)
        return [main, moment.gauge("error", "RMS error", "refit", optional=True)]

    def refit(self, moment: Moment[Refit], *extra: Mark) -> Plot:
        now, i = moment.step, self.most_changed(moment)[0]
        title = "Targets come from the best old fit (shaded); a new fit follows them"
        if moment.n == 1:
            title = "The first targets are the rewards, and each action gets a fit"
        elif now.targets.max() > OVERSHOOT:
            title = "The fit overshoots, and the new targets feed on its error"
        marks = [
            shaded(fitted(moment.before).max(axis=1), "target", "the old fit"),
            *one_action(self.batch, now, self.batch.action[i]),
            *origin_of_target(self.batch, now, i, self.gamma),
        ]
        other = 1 - int(self.batch.action[i])
        if moment.n == 1:  # there is room for the other action, which explains the value at the left exit
            marks += one_action(self.batch, now, other)
        else:
            marks.insert(1, Curve(X, fitted(now)[:, other], SIDES[other], other, dotted=True))
        return corridor(title, [*marks, *extra], now.targets, now.ahead)

    def opening(self) -> str:
        return (
            "Each mark is one recorded move of 0.1, to the left or the right. Q starts at 0. Each step gives "
            "every move a target, and fits a curve to the targets of each action."
        )

    def narration(self, moment: Moment[Refit]) -> str:
        if moment.stopped == "finished":
            return "The targets no longer move. The error that remains comes from the fit and the batch."
        if moment.step.targets.max() > OVERSHOOT:
            return "No return can exceed 5. The fit overshoots, the max picks that up, and the error feeds on itself."
        i = self.most_changed(moment)[0]
        other = f"The moves to the {SIDES[1 - self.batch.action[i]]} get their own fit in the same way."
        if self.batch.ended[i]:
            return f"The ringed move goes out of the corridor, so its target is just its reward. {other}"
        return f"The ringed move paid 0, so its target is γ times the old fit's best value where it lands. {other}"

    def joint_picture(self, moment: Moment[Refit], rival: Rival) -> Chart | None:
        mine, theirs = (fitted(run.now).max(axis=1) for run in (moment, rival.moment))
        marks: list[Mark] = [
            Curve(X, mine, rival.names[0], 1),
            Curve(X, theirs, rival.names[1], "rival", True),
        ]
        if isinstance(rival.lab, FittedQIteration) and rival.lab.gamma == self.gamma:
            marks.insert(0, shaded(self.truth.max(axis=1), "muted", "the true value"))
        return corridor(
            "The best fitted value of each run; any shading is the true value", marks, mine, theirs
        )

    def difference(self, moment: Moment[Refit], rival: Rival) -> str:
        return " ".join(
            f"With {name}, the RMS error of Q is {num(run.values('error')[-1], 2)}."
            for name, run in zip(rival.names, (moment, rival.moment))
        )

    def working(self, moment: Moment[Refit]) -> Working:
        if moment.stopped == "finished":
            return self.formulas
        return [self.calc(moment.step, self.most_changed(moment)[0])]

    def question(self, moment: Moment[Refit]) -> Questions:
        batch, (i, old) = self.batch, self.most_changed(moment)
        if moment.before is None or batch.ended[i]:
            return []
        x, landed = batch.x[i], batch.x_next[i]
        q = moment.before.Q(np.array([landed]))[0]
        marks = [
            *fits(fitted(moment.before), "old fit"),
            Rings([x], [old]),
        ]
        title = f"The ringed move goes {SIDES[batch.action[i]]} from x = {x:.2f}, and pays 0"
        places = [(at, moment.before.Q(np.array([at])).max()) for at in (x - STRIDE, x, x + STRIDE)]
        inside = {name: at for name, at in zip(PLACES, places) if 0 <= at[0] <= 1}
        where = Pick(
            "Where is the old fit read, to make this target?",
            list(inside),
            [list(inside).index(PLACES[2 * batch.action[i]])],
            list(inside.values()),
            why="The target uses the best value at the position where the move lands.",
            picture=corridor(title, marks, q),
        )
        values = [Points([landed], [q[a]], colour=a, glyph="◆", names=[num(q[a])]) for a in range(len(SIDES))]
        target = Predict(
            "It lands at the two ◆. With γ = @gamma, what is its target?",
            self.calc(moment.step, i),
            old,
            {"r": 0, "ahead": float(f"{q.max():.3g}")},
            corridor(title, [*marks, *values], q),
            lambda guess: self.refit(moment, Rule(y=guess[0], label="yours", colour="guess")),
        )
        return [where, target]

    def changes(self, step: Refit) -> bool:
        return bool(step.change >= 0.01)

    def track(self, step: Refit | None) -> Tracked:
        return {"error": self.error(step)}

    def diverged(self, step: Refit) -> bool:
        return not np.abs(step.targets).max() < 1e6

    def result(self, end: Moment[Refit]) -> Result:
        return {"error": self.error(end.now), "turns_right_from": X[fitted(end.now).argmax(axis=1).argmax()]}

    def error(self, step: Refit | None) -> float:
        return float(np.sqrt(np.mean((fitted(step) - self.truth) ** 2)))

    def most_changed(self, moment: Moment[Refit]) -> tuple[int, float]:
        """The move whose target changed most, and its target before."""
        old = moment.before.targets if moment.before else np.zeros(len(self.batch.x))
        change = np.abs(moment.step.targets - old)
        if moment.n <= 3:  # the first steps follow one front of the value, from the right exit
            change *= self.batch.action
        i = int(change.argmax())
        return i, old[i]

    def calc(self, now: Refit, i: int) -> Calc:
        values = {"r": self.batch.reward[i], "gamma": self.gamma, "ahead": now.ahead[i]}
        label = f"t({self.batch.x[i]:.2f}, {SIDES[self.batch.action[i]]})"
        return Calc(
            TARGET, "r + gamma*ahead", now.targets[i], values, label, {"ahead": "target", "result": "now"}
        )
