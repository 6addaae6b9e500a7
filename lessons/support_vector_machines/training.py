"""SMO, step by step: what the hard-margin and the soft-margin lab share."""

from collections.abc import Iterator
from math import inf, isinf, sqrt

from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.arrays import Vector
from algorithms.kernels.accelerated_smo import accelerated_smo
from algorithms.kernels.dual_problem import Dual, Pair, origin
from algorithms.kernels.smo import best_partner, curvature, smo, step_size
from algorithms.kernels.svm import standing
from lessons.data.table import RowLimit
from lessons.kit import (
    Calc,
    Chart,
    Contour,
    Lab,
    Mark,
    Moment,
    Pick,
    Plot,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.support_vector_machines.problem import Problem
from lessons.support_vector_machines.street import SUPPORT, Street
from lessons.support_vector_machines.training_charts import conditions_plot, objectives_plot
from lessons.support_vector_machines.training_picture import (
    alpha_name,
    alpha_notes,
    end_plot,
    step_plot,
    worse,
)

ROWS = RowLimit(10_000, "an SVM's training time grows with their square")
DUAL = r"\max \sum \alpha_n - \frac{1}{2} \sum \sum \alpha_n \alpha_m t_n t_m k(x_n, x_m)"
DUAL_VALUE = r"\text{dual} = \sum \alpha_n - \frac{1}{2}\|w\|^2"


class SvmTraining(Lab[Dual]):
    rules, loops = [step_size, curvature, best_partner], [smo, accelerated_smo]
    spoken = dict.fromkeys("ij", lambda n: f"point {n + 1}")
    colours = {"support vectors": SUPPORT, "support vector": SUPPORT, "δ": "now"}
    file = "table"
    limit = 500_000

    def __init__(self, setup: Setup, C: float = inf) -> None:
        self.problem = problem = Problem(setup, C, ROWS)
        self.street = Street(problem)
        self.t, self.C, self.origin = problem.t, C, origin(problem.t)
        bounds = r"\alpha_n \ge 0" if isinf(C) else r"0 \le \alpha_n \le C"
        self.formulas = [rf"{DUAL}, \quad {bounds}, \quad \sum \alpha_n t_n = 0"]
        self.subject, self.notes = problem.table.name, problem.notes
        self.adjusted, self.editable = problem.adjusted, problem.view.editable

    def steps(self, rng: Generator) -> Iterator[Dual]:
        return accelerated_smo(self.problem.kernel, self.problem.X, self.t, self.C)

    def picture(self, moment: Moment[Dual]) -> list[Chart]:
        now, before = moment.now or self.origin, moment.before or self.origin
        notes = alpha_notes(self.street, now, before)
        return [self._plot(moment), *notes, objectives_plot(moment), conditions_plot(self.t, now, self.C)]

    def _plot(self, moment: Moment[Dual], *extra: Mark) -> Plot:
        street, now = self.street, moment.now
        if now is None:
            return street.plot(None, *street.numbers(), title="Which points will hold the street?")
        if moment.stopped == "finished":
            return end_plot(street, now, *extra)
        return step_plot(street, now, moment.before or self.origin, *extra)

    def opening(self) -> str:
        return (
            "The street will be the empty band between the classes. Every α starts at 0. "
            "Each step moves the α of two points, until their residuals r = t − wᵀφ agree."
        )

    def narration(self, moment: Moment[Dual]) -> str:
        now = moment.step
        if moment.stopped:
            return self._ending(now, moment.stopped == "finished")
        if now.pair:
            return self._pair_story(now.pair, now, moment.before or self.origin)
        return (
            "Pairs alone can zigzag, so this step solves for all the α strictly between their bounds at once."
        )

    def working(self, moment: Moment[Dual]) -> Working:
        now, before = moment.step, moment.before or self.origin
        state = standing(now, self.t, self.C)
        if not now.pair:
            values = {"total": now.alpha.sum(), "norm": state.norm2}
            return [Calc(DUAL_VALUE, "total - norm/2", state.dual, values)]
        return [self._step_size(now.pair, before), self._new_alphas(now.pair, before, now)]

    def question(self, moment: Moment[Dual]) -> Questions:
        pair, before = moment.step.pair, moment.before or self.origin
        if not pair:
            return []
        size = self._ask_for_size(moment, pair, before)
        return (
            [self._ask_which_way(moment.step, worse(pair, before), before), size] if moment.before else [size]
        )

    def _ask_which_way(self, now: Dual, n: int, before: Dual) -> Pick:
        street = self.street
        # With a curved or hidden edge, the picture alone may not show which side of it the point is on.
        score = f" t·f(x) = {num(standing(before, self.t, self.C).margins[n])}"
        name = street.name(n, f"{n + 1}{' next' if street.flat and street.small else score}")
        marks = [
            street.support_vectors(before),
            name if street.small else street.ring(n, name.text),
            *street.numbers(n),
        ]
        return Pick(
            f"Point {n + 1} is in the next pair. What happens to its α?",
            ["It rises", "It falls"],
            [0 if now.alpha[n] > before.alpha[n] else 1],
            why="A point that breaks the margin needs more α, and one beyond its edge needs less.",
            picture=street.plot(before, *marks, title=f"{alpha_name(n)} moves next"),
        )

    def _ask_for_size(self, moment: Moment[Dual], pair: Pair, before: Dual) -> Predict:
        street, now = self.street, moment.step
        r_i, r_j = before.r[pair.i], before.r[pair.j]
        rings = street.ring(pair.i, f"rᵢ = {num(r_i, 4)}"), street.ring(pair.j, f"rⱼ = {num(r_j, 4)}")
        room = " The bounds leave room for @room." if pair.room < inf else ""

        def with_guess(guess: Vector) -> Plot:
            share = guess[0] / pair.delta
            beta, b = before.beta + share * (now.beta - before.beta), before.b + share * (now.b - before.b)
            field = self.problem.field(now._replace(beta=beta, b=b))
            return self._plot(moment, *(Contour(field, edge, "your edge", "guess", True) for edge in (-1, 1)))

        return Predict(
            f"The ringed pair has curvature η = @eta.{room} What is the step δ?",
            self._step_size(pair, before),
            seen={"ri": float(f"{r_i:.4g}"), "rj": float(f"{r_j:.4g}")},
            picture=street.plot(before, *rings, title="The next pair's residuals"),
            with_guess=with_guess,
        )

    def track(self, step: Dual | None) -> Tracked:
        return self.problem.progress(step or self.origin, self.C)

    def result(self, end: Moment[Dual]) -> Result:
        return self.problem.result(end.now or self.origin, self.C)

    def _step_size(self, pair: Pair, before: Dual) -> Calc:
        values = {"ri": before.r[pair.i], "rj": before.r[pair.j], "eta": pair.eta}
        colours = {"result": "now"}
        if isinf(pair.room):
            return Calc(r"\delta = (r_i - r_j)/\eta", "(ri - rj)/eta", pair.delta, values, colours=colours)
        symbols = r"\delta = \min((r_i - r_j)/\eta, \text{room})"
        return Calc(
            symbols, "min((ri - rj)/eta, room)", pair.delta, values | {"room": pair.room}, colours=colours
        )

    def _new_alphas(self, pair: Pair, before: Dual, now: Dual) -> Calc:
        both = [pair.i, pair.j]
        values: dict[str, ArrayLike] = {
            "a": before.alpha[both],
            "s": self.t[both] * [1, -1],
            "delta": pair.delta,
        }
        names = f"({alpha_name(pair.i)}, {alpha_name(pair.j)})"
        return Calc("", "a + s*delta", now.alpha[both], values, names, {"delta": "now"})

    def _pair_story(self, pair: Pair, now: Dual, before: Dual) -> str:
        n, alpha = worse(pair, before), now.alpha
        other = pair.i + pair.j - n
        if not before.beta.any():
            text = f"SMO starts with points {n + 1} and {other + 1}. Their α rise together, to keep Σαt = 0. "
            text += "The curvature η is their squared distance in feature space."
        else:
            rose = alpha[n] > before.alpha[n]
            cause = "broke the margin, so its α rises" if rose else "lay beyond its edge, so its α falls"
            text = f"Point {n + 1} {cause}. To keep Σαt = 0, {alpha_name(other)} moves too."
        if pair.delta < pair.room:
            return text
        if dropped := [str(m + 1) for m in sorted((n, other)) if alpha[m] == 0]:
            return f"{text} The move stops at α = 0, which drops {' and '.join(dropped)} from the support vectors."
        return f"{text} The move stops when {alpha_name(n if alpha[n] >= self.C else other)} reaches C."

    def _ending(self, now: Dual, finished: bool) -> str:
        alpha, state = now.alpha, standing(now, self.t, self.C)
        if not finished:
            gap = num(state.primal - state.dual)
            return f"Stopped short of the optimum, with a duality gap of {gap}. Try scaling=standard."
        support, capped = int((alpha > 0).sum()), int((alpha >= self.C).sum())
        text = f"Optimal: {support:,} of {len(alpha):,} points are support vectors"
        if isinf(self.C):
            margin = num(1 / sqrt(state.norm2))
            return f"{text}, each exactly on its edge. The rest have α = 0. The margin is 1/‖w‖ = {margin}."
        wrong = count(int((state.margins <= 0).sum()), "point is", "points are")
        return (
            f"{text}: {support - capped:,} with 0 < α < C and {capped:,} with α = C. {wrong} misclassified."
        )
