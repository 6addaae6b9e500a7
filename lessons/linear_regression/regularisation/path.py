"""What the ridge and lasso labs share: the path of the weights from least squares, as λ rises."""

from abc import abstractmethod
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Knob,
    Lab,
    Moment,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Rival,
    Rows,
    Setup,
    Tracked,
    Words,
    Working,
    num,
)
from lessons.linear_regression.regularisation.geometry import Plane
from lessons.linear_regression.regularisation.picture import Fit, weight_bars, weight_paths
from lessons.linear_regression.regularisation.problem import LAMBDA, PROBLEM, SCALING, Problem
from lessons.views.linear import INTERCEPT

STOPS = (0, 0.001, 0.01, 0.1, 1, 2, 4, 8, 12, 16, 24, 32, 48, 100, 200, 1000, 1e4, 1e5, 1e6)


class OnPath(Protocol):
    @property
    def lam(self) -> float: ...

    @property
    def w(self) -> Vector: ...


Step = TypeVar("Step", bound=OnPath)


class PathLab(Lab[Step]):
    """A step is the solution at one λ. Both labs take the same values of λ, so they compare step by step."""

    params = [LAMBDA, PROBLEM, SCALING, INTERCEPT, POINTS]
    knob = Knob(LAMBDA, "last λ", STOPS)
    file = "table"
    norm: int  # of the weights, in the penalty

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = Problem(setup)
        self.names, self.fit = problem.names, Fit(problem)
        self.plane = Plane(problem, self.norm) if len(self.names) == 2 else None
        self.solved_at, self.solved = (
            np.append(0, problem.solved_at),
            np.vstack([problem.free, self.solutions()]),
        )
        # These three have an entry for each step, step 0 included.
        self.rows = np.append(0, 1 + np.searchsorted(problem.solved_at, problem.lambdas))
        self.lambdas, self.path = self.solved_at[self.rows], self.solved[self.rows]
        self.axis = Axis.around("w", self.path, 0)
        self.limit, self.subject, self.notes = len(problem.lambdas), problem.table.name, problem.table.notes
        self.adjusted = problem.defaults
        self.editable = self.fit.view.editable if problem.degree == 1 else None

    @abstractmethod
    def solutions(self) -> Matrix:
        """A row of weights for each λ that the problem is solved at."""

    @abstractmethod
    def one_weight(self, n: int, j: int) -> Calc:
        """The formula for weight j at step n, with the other weights held."""

    @abstractmethod
    def decision(self, n: int) -> Pick | None:
        """What to ask about step n before its number."""

    @abstractmethod
    def followed(self, n: int) -> int:
        """The weight that step n explains."""

    @abstractmethod
    def change(self, n: int) -> str:
        """A few words on what step n did to the weights."""

    def shrinkage(self, n: int) -> Vector:
        return np.asarray(np.abs(self.path[n - 1]) - np.abs(self.path[n]))

    def picture(self, moment: Moment[Step]) -> list[Chart]:
        n = moment.n
        others = [
            self._paths(n),
            self.fit.plot("The fit", self.path[n]),
        ]
        return [self.panels(n), moment.gauge("rss", "training RSS", optional=True), *others]

    def panels(self, n: int, guess: float | None = None) -> Panels:
        """The weights, and to their left the cause, if the problem is small enough to draw it."""
        if self.plane:
            paths = self._paths(n)
            if guess is not None:
                mark = Points(self.lambdas[n], guess, "", "guess", "◆", names=["you"])
                paths = replace(paths, marks=[*paths.marks, mark])
            plane = self.plane.plot(self.path[n], self.path[n - 1] if n else None)
            return Panels([plane, paths], (6, 5), title=self._title(n))
        bars = self.bars(n)
        if guess is not None:
            rows, j = list(bars.rows), self.followed(n)
            rows[j] = replace(rows[j], marks=[*rows[j].marks, Points(guess, 0, "", "guess", "◆")])
            bars = replace(bars, rows=rows)
        return Panels([self._curve(n), bars] if self.fit.view.simple else [bars], title=self._title(n))

    def which_weight(self, n: int, prompt: str, among: list[int], right: list[int], why: str) -> Pick:
        """Asks for one of these weights, on its bar if it has one."""
        return Pick(
            f"λ rises to {num(self.lambdas[n])}. {prompt}",
            [self.names[j] for j in among],
            [among.index(j) for j in right],
            [] if self.plane else [(j,) for j in among],
            panel=int(self.fit.view.simple),
            why=why,
        )

    def _title(self, n: int) -> str:
        if not self.lambdas[n]:
            return "No penalty, λ = 0: the weights of least squares"
        return f"The penalty λ rises to {num(self.lambdas[n])}: {self.change(n)}"

    def _paths(self, n: int) -> Plot:
        return weight_paths("The weights against λ", self.names, self.solved_at, self.solved, self.rows[n])

    def _earlier(self, n: int) -> int:
        """The step to draw as a ghost. The last step is set against least squares."""
        return 0 if n == self.limit else max(n - 1, 0)

    def bars(self, n: int) -> Rows:
        earlier, marked = self._earlier(n), self.followed(n) if 0 < n < self.limit else None
        bars = weight_bars("The weights", self.names, self.axis, self.path[n], self.path[earlier], marked)
        now: Words = [
            (f"█ at {self.at(n)}", 1),
            (f"   ░ at λ = {num(self.lambdas[earlier])}" if n else "", "ghost"),
        ]
        return replace(bars, caption=now)

    def _curve(self, n: int) -> Plot:
        w, earlier = self.path[n], self._earlier(n)
        titles = ("The fit chases the noise", "The fit swings less", "Small weights, a calm fit")
        if self.problem.degree == 1:
            titles = ("The least-squares line", "The line flattens", "The line flattens")
        stage = 0 if not self.lambdas[n] else 2 if n == self.limit and self.lambdas[n] >= 0.1 else 1
        return self.fit.step(
            titles[stage], w, self.path[earlier] if n else None, f"λ = {num(self.lambdas[earlier])}"
        )

    def joint_picture(self, moment: Moment[Step], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, PathLab):
            return None
        runs = (self, moment.n, rival.names[0]), (rival.lab, rival.moment.n, rival.names[1])
        if (
            self.problem.degree > 1
            and rival.lab.norm == self.norm
            and rival.lab.problem.kind == self.problem.kind
        ):
            theirs = rival.lab.fit.curve(
                rival.lab.path[rival.moment.n], rival.lab.at(rival.moment.n), "rival"
            )
            return self.fit.plot("Two fits", self.path[moment.n], theirs, label=self.at(moment.n))
        charts = [lab.plane.plot(lab.path[n]) if lab.plane else lab.bars(n) for lab, n, _ in runs]
        titles = [f"{lab.id}, {lab.at(n)}: {lab.zeros(n)}" for lab, n, _ in runs]
        return Panels([replace(chart, title=title) for chart, title in zip(charts, titles)])

    def at(self, n: int) -> str:
        return f"λ = {num(self.lambdas[n])}"

    def zeros(self, n: int) -> str:
        zero = np.flatnonzero(self.path[n] == 0)
        if len(zero) == 1:
            return f"{self.names[zero[0]]} is 0"
        return f"{len(zero)} weights are 0" if len(zero) else "no weight is 0"

    def difference(self, moment: Moment[Step], rival: Rival) -> str:
        if not isinstance(rival.lab, PathLab):
            return ""
        runs = (self, moment.n, rival.names[0]), (rival.lab, rival.moment.n, rival.names[1])
        return " ".join(
            f"With {name}, at {lab.at(n)}, {lab.zeros(n)} and RSS = {num(lab.problem.rss(lab.path[n]))}."
            for lab, n, name in runs
        )

    def working(self, moment: Moment[Step]) -> Working:
        return [self.one_weight(moment.n, self.followed(moment.n))]

    def question(self, moment: Moment[Step]) -> Questions:
        n, j = moment.n, self.followed(moment.n)
        calc, decision = self.one_weight(n, j), self.decision(n)
        number = Predict(
            f"At λ = @lam, {calc.label} has ρ = @rho and z = @z. What is {calc.label}?",
            calc,
            self.path[n - 1, j],
            picture=self.panels(n - 1),
            with_guess=lambda guess: self.panels(n, float(guess[0])),
        )
        return [decision, number] if decision else [number]

    def track(self, step: Step | None) -> Tracked:
        w = step.w if step else self.problem.free
        return {"lambda": step.lam if step else 0, "rss": self.problem.rss(w), "nonzero": np.count_nonzero(w)}

    def result(self, end: Moment[Step]) -> Result:
        w = end.now.w if end.now else self.problem.free
        return {
            "w": self.problem.raw(w),
            "lambda": self.lambdas[end.n],
            "rss": self.problem.rss(w),
            "nonzero": int(np.count_nonzero(w)),
        }
