"""The PCA lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.problems.scaling import Scaling
from algorithms.selection.pca import Components, covariance, pca, project, reconstruct, variance_along
from lessons.kit import (
    MOST_POINTS,
    POINTS,
    Calc,
    Chart,
    Choice,
    EditPoints,
    InputError,
    Knob,
    Lab,
    Moment,
    Number,
    Panels,
    Pick,
    Predict,
    Questions,
    Result,
    Rival,
    Setup,
    Tally,
    Tracked,
    Working,
    count,
    num,
)
from lessons.model_selection.pca.pictures import Pictures
from lessons.model_selection.pca.problems import DATASET, PRESETS, chosen_problem
from lessons.model_selection.pca.turning import SECOND, Turn, Turning, degrees, direction

SCALING = Choice("scaling", "none", "Only centre the features, or standardise them", ("none", "standard"))
ANGLE = Number("angle", 110, "The angle in degrees at which the turning axis starts", 0, 180)
MOST_FEATURES = 300
VARIANCE = r"\text{variance} = w^\top S w"
RULE = r"\text{share} = \lambda_k / \sum_i \lambda_i"


Step = Turn | Components


class PrincipalComponents(Lab[Step]):
    """In a plane, an axis first turns towards the first component. On a file, every step is a component."""

    title = "Principal components"
    params = [DATASET, SCALING, ANGLE, POINTS]
    rules, loops = [variance_along, covariance, project, reconstruct], [pca]
    knob = Knob(ANGLE, "start angle", range(10, 180, 20))
    colours = {"◆": "now", "w₁": "now", "w₂": SECOND}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        table, scaled = chosen_problem(setup), setup[SCALING] == "standard"
        self.X, (N, self.M) = table.X, table.X.shape
        if not 2 <= self.M <= MOST_FEATURES:
            raise InputError(
                f"This lab takes 2 to {MOST_FEATURES} columns of numbers, and {table.name} has {self.M}."
            )
        if scaled:  # to a variance of 1 with the divisor N − 1, so that S is the correlation matrix
            self.X = Scaling.standard(table.X).apply(table.X) * np.sqrt((N - 1) / N)
        *_, self.every = pca(self.X)
        self.pictures = view = Pictures(table, self.X, self.every)
        self.turning = Turning(self.X, self.every, setup[ANGLE], view.points(view.X)) if view.flat else None
        self.turns = self.turning.turns if self.turning and not setup.data else []
        self.limit, self.subject, self.notes = len(self.turns) + self.M, table.name, table.notes
        self.formulas = [VARIANCE if view.flat else RULE]
        if not view.flat:
            self.unused = {"angle": "an axis is turned only through two features"}
        elif not scaled and N <= MOST_POINTS:
            self.editable = EditPoints(self.X, view.x, view.y)

    def steps(self, rng: Generator) -> Iterator[Step]:
        if self.turning:
            yield from (self.turning.at(turn.angle) for turn in self.turns)
        yield from pca(self.X)

    def _found(self, n: int) -> int:
        """How many components there are after n steps."""
        return max(n - len(self.turns), 0)

    def _path(self, turning: Turning, n: int) -> list[Turn]:
        return [turning.start, *self.turns[:n]]

    def _kept(self, k: int) -> float:
        return float(self.every.variances[:k].sum() / self.every.total)

    def _headline(self, n: int) -> str:
        k = self._found(n)
        if not self.turning:
            return f"With {k} of the {self.M} components, {self._kept(k):.1%} of the variance is kept"
        if n == 0:
            return "Which axis keeps the most of this cloud's spread? Try one, and then turn it"
        if k == 0:
            angle = degrees(self.turns[n - 1].angle)
            return f"Turn the axis to {angle}: the projections ◆ spread out, so the variance rises"
        if k == 1:
            return "No axis keeps more variance than this one: it is the first component, w₁"
        return f"The best axis, w₁, keeps {self._kept(1):.0%} of the variance. w₂ is at right angles to it"

    def picture(self, moment: Moment[Step]) -> list[Chart]:
        n, k = moment.n, self._found(moment.n)
        if self.turning:
            return [self.turning.picture(self._headline(n), self._path(self.turning, n), k)]
        main = Panels([self.pictures.main(k)], title=self._headline(n))
        return [
            main,
            self.pictures.shares(k),
            self.pictures.loadings(k),
            moment.gauge("kept", "share kept", optional=True),
        ]

    def opening(self) -> str:
        total = f"The {self.M} features have a total variance of {num(self.every.total)}."
        if self.turning:
            return (
                f"{total} Keep only each point's projection ◆ on an axis w, and the grey distances are lost."
            )
        return f"{total} With no component, every row is rebuilt as the mean."

    def narration(self, moment: Moment[Step]) -> str:
        step, k = moment.step, self._found(moment.n)
        if isinstance(step, Turn):
            return (
                f"zₙ is the position of a ◆ along the axis. The ◆ keep {step.variance / self.every.total:.0%} of "
                "the variance, and as they spread out, the grey distances that are lost get shorter."
            )
        if self.turning and k == 2:
            return (
                f"w₂ keeps the other {1 - self._kept(1):.0%}: the grey distances that w₁ alone loses. "
                "With both components nothing is lost, and the axes have only been turned."
            )
        if k == self.M:
            return "With every component kept, nothing is lost: the axes have only been turned."
        if self.turning:
            return (
                "PCA finds w₁ without a search: it is the eigenvector of the covariance S with the largest "
                f"eigenvalue, and that eigenvalue, {num(step.variances[0])}, is its variance."
            )
        where = "" if k == 1 else " at right angles to those before"
        return (
            f"Component {k} is the direction of greatest variance{where}. "
            f"With {count(k, 'score')} a row, {self._kept(k):.1%} of the variance is kept."
        )

    def _share(self, step: Components) -> Calc:
        values = {"v": step.variances[-1], "total": step.total}
        colour = SECOND if self.turning and len(step.variances) == 2 else "now"
        return Calc(RULE, "v/total", values["v"] / step.total, values, colours={"v": colour})

    def working(self, moment: Moment[Step]) -> Working:
        step = moment.step
        if isinstance(step, Components):
            return [self._share(step)]
        scores = project(self.X, self.every.mean, direction(step.angle)[:, None])
        values = {"squares": float(np.sum(scores**2)), "N": len(scores)}
        return [
            Calc(
                rf"{VARIANCE} = \sum_n z_n^2 / (N - 1)",
                "squares/(N - 1)",
                step.variance,
                values,
                colours={"result": "now"},
            )
        ]

    def question(self, moment: Moment[Step]) -> Questions:
        step, n, k, turning = moment.step, moment.n, self._found(moment.n), self.turning
        picks: list[Pick] = []
        if turning and (n == 1 or k == 1):
            picks = turning.ask_direction(self._path(turning, n - 1))
        if isinstance(step, Turn):
            return [*picks, turning.ask_loss(self._path(turning, n))] if turning else []
        share = self._share(step)

        def with_guess(guess: Vector) -> Chart:
            if turning:
                return turning.picture(self._headline(n), self._path(turning, n), k, guess[0] * step.total)
            shares = [guess[0], step.variances[-1] / step.total]
            return Tally(
                f"The share of component {k}", ["yours", "true"], shares, 1, colours=["guess", "now"]
            )

        ask = "The next eigenvalue is @v, and the total variance is @total. What is its share, from 0 to 1?"
        return [*picks, Predict(ask, share, with_guess=with_guess)]

    def joint_picture(self, moment: Moment[Step], rival: Rival) -> Chart | None:
        other = rival.lab
        if not isinstance(other, PrincipalComponents):
            return None
        return Panels([self._half(moment.n, rival.names[0]), other._half(rival.moment.n, rival.names[1])])

    def _half(self, n: int, name: str) -> Chart:
        """This run's half of a comparison."""
        if self.turning:
            both = self.turning.picture(name, self._path(self.turning, n), self._found(n))
            return Panels(both.charts[:1], title=name)
        return Panels([self.pictures.shares(n)], title=name)

    def difference(self, moment: Moment[Step], rival: Rival) -> str:
        mine, theirs = (each.values("kept")[-1] for each in (moment, rival.moment))
        return (
            f"The variance kept is {mine:.1%} with {rival.names[0]}, and {theirs:.1%} with {rival.names[1]}."
        )

    def track(self, step: Step | None) -> Tracked:
        if isinstance(step, Components):
            return {"kept": step.variances.sum() / step.total}
        turn = step or (self.turning.start if self.turning else None)
        return {"kept": turn.variance / self.every.total if turn else 0.0}

    def result(self, end: Moment[Step]) -> Result:
        k = self._found(end.n)
        variances, W = self.every.variances[:k], self.every.W[:, :k]
        return {"variance": variances, "share": variances / self.every.total, "components": W.T}
