"""The lab that leaves out each point of an SVM."""

from collections.abc import Iterator
from dataclasses import replace

from numpy.random import Generator

from algorithms.kernels.svm import LeftOut, is_error, leave_one_out, leave_one_out_bound, train
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    InputError,
    Knob,
    Lab,
    Moment,
    Pick,
    Preset,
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
from lessons.support_vector_machines.street import SUPPORT, Street, side_by_side
from lessons.support_vector_machines.svm_bounds.picture import LeftOutPicture
from lessons.views.boundary import DATASET, SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SCALING, SIGMA

ROWS = RowLimit(600, "it trains one SVM for each")
BOUND = r"\text{bound on the error rate} = \text{support vectors}/N"
RATE = r"\text{error rate} = \text{errors}/N"
PRESETS = [
    Preset(
        "A tight bound",
        "With a clear gap and a large C, at most three points hold the boundary. The rest cannot be errors.",
        {"dataset": "separable", "C": 100},
        lambda run: run.result["errors"] <= run.result["support_vectors"] <= 3,
    ),
    Preset(
        "An empty bound",
        "A narrow kernel makes nearly every point a support vector. The bound is huge, yet errors are few.",
        {"dataset": "separable", "kernel": "gaussian", "sigma": 0.3},
        lambda run: run.result["bound"] >= 0.85 and run.result["error"] < 0.2,
    ),
    Preset(
        "Overlap",
        "Where the classes mix, many points are support vectors, and only some of those are errors.",
        {"dataset": "overlap"},
        lambda run: 0 < run.result["errors"] < run.result["support_vectors"],
    ),
]


class SvmLeaveOneOut(Lab[LeftOut]):
    title = "Leave-one-out for an SVM"
    params = [
        COST,
        replace(DATASET, default="one-outpost"),
        replace(SAMPLES, high=200),
        *(KERNEL, DEGREE, SIGMA, SCALING, LABELLED_POINTS),
    ]
    rules, loops = [is_error, leave_one_out_bound], [leave_one_out, train]
    knob = Knob(COST, "C", (0.003, 0.01, 0.03, 0.1, 1))
    colours = {"support vectors": SUPPORT, "support vector": SUPPORT, "errors": "bad"}
    spoken = {"n": lambda n: f"point {n + 1}"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = Problem(setup, setup[COST], ROWS)
        if min((problem.t > 0).sum(), (problem.t < 0).sum()) < 2:
            raise InputError("Leaving a point out needs at least two points in each class.")
        self.full = train(problem.kernel, problem.X, problem.t, problem.C)
        self.plane = LeftOutPicture(Street(problem), self.full)
        self.support, self.total, self.N = self.plane.support, self.plane.total, len(problem.t)
        values = {"S": self.total, "N": self.N}
        self.bound = Calc(BOUND, "S/N", leave_one_out_bound(self.full.alpha), values, colours={"S": SUPPORT})
        self.limit, self.formulas = self.N, [self.bound]
        self.subject, self.notes = problem.table.name, problem.notes
        self.adjusted, self.editable = problem.adjusted, problem.view.editable

    def steps(self, rng: Generator) -> Iterator[LeftOut]:
        problem = self.problem
        return leave_one_out(problem.kernel, problem.X, problem.t, problem.C)

    def changes(self, step: LeftOut) -> bool:
        """The first point with α = 0 is shown, since it stands for all of them."""
        return bool(self.support[step.n] or self.support[: step.n].all())

    def picture(self, moment: Moment[LeftOut]) -> list[Chart]:
        plane = self.plane
        if moment.now is None:
            plot = plane.whole(f"Trained on all {self.N} points")
        else:
            plot = plane.summary(moment) if moment.stopped else plane.without(moment.now)
        return [plot, *plane.record(moment), moment.gauge("errors", optional=True), plane.counts(moment)]

    def opening(self) -> str:
        return (
            f"Trained on all {self.N} points, the SVM has {self.total} support vectors. "
            "Now leave out each point in turn."
        )

    def narration(self, moment: Moment[LeftOut]) -> str:
        now = moment.step
        verdict = f"t·f(x) = {num(now.margin)}, which is {'right' if now.margin > 0 else 'an error'}"
        if moment.stopped:
            return (
                f"The last point gets {verdict}. Only a support vector can be an error, "
                f"so there could be at most {self.total}. There {'was' if now.errors == 1 else 'were'} {now.errors}."
            )
        if self.support[now.n]:
            return (
                f"Point {now.n + 1} is a support vector, so the boundary may move without it. "
                f"The retrained SVM gives it {verdict}."
            )
        return f"Point {now.n + 1} has α = 0, so training without it gives the same w. It gets {verdict}."

    def working(self, moment: Moment[LeftOut]) -> Working:
        errors = moment.step.errors
        rate = Calc(RATE, "E/N", errors / self.N, {"E": errors, "N": self.N}, "so far", {"E": "bad"})
        return [self.bound, rate]

    def question(self, moment: Moment[LeftOut]) -> Questions:
        now, plane = moment.step, self.plane
        moved, n = plane.moved(now), now.n
        name = plane.street.name(n, "next")
        alpha = "" if plane.street.small else f", with α = {num(self.full.alpha[n])},"
        moves = Pick(
            f"Point {n + 1}{alpha} is left out next. Does the boundary move?",
            ["It moves", "It stays"],
            # In a tie a support vector may not be missed, and with every α at a bound b is not unique.
            [int(not moved)] if moved == self.support[n] else [0, 1],
            why="Only the support vectors are in w = Σαtx, so only they can be missed.",
            picture=plane.whole(f"Trained on all {self.N} points", name),
        )
        judged = Pick(
            "Is the retrained SVM's class for the point left out correct?",
            ["correct", "an error"],
            [int(now.margin <= 0)],
            why="It is an error if it lies on the other class's side of the new boundary.",
            picture=plane.without(now, judged=False),
        )
        # A point close to the boundary, or one with hidden features, cannot be judged by eye.
        plain = moved and abs(now.margin) > 0.2 and self.problem.X.shape[1] == 2
        return [moves, judged] if plain else [moves]

    def joint_picture(self, moment: Moment[LeftOut], rival: Rival) -> Chart | None:
        return side_by_side(self.picture(moment)[0], rival)

    def difference(self, moment: Moment[LeftOut], rival: Rival) -> str:
        results = self.result(moment), rival.lab.result(rival.moment)
        return " ".join(
            f"With {name}: {count(run['errors'], 'error')} so far, of at most {run['support_vectors']}."
            for name, run in zip(rival.names, results)
        )

    def track(self, step: LeftOut | None) -> Tracked:
        return {"errors": step.errors if step else 0}

    def result(self, end: Moment[LeftOut]) -> Result:
        errors = end.now.errors if end.now else 0
        return {
            "errors": errors,
            "error": errors / max(end.n, 1),
            "support_vectors": self.total,
            "bound": self.bound.result,
        }
