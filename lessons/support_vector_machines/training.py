"""SMO, step by step: what the hard-margin and the soft-margin lab share."""

from collections.abc import Iterator
from math import inf, isfinite, isinf, sqrt

from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.kernels.accelerated_smo import accelerated_smo
from algorithms.kernels.dual_problem import Dual, Pair, origin
from algorithms.kernels.smo import best_partner, curvature, smo, step_size
from algorithms.kernels.svm import standing
from lessons.data.table import RowLimit
from lessons.kit import (
    Calc,
    Chart,
    Lab,
    Moment,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
    subscript,
)
from lessons.support_vector_machines.problem import Problem
from lessons.support_vector_machines.street import Street
from lessons.support_vector_machines.training_charts import conditions_plot, errors_plot, objectives_plot

ROWS = RowLimit(10_000, "an SVM's training time grows with their square")
DUAL = r"\max \sum \alpha_n - \frac{1}{2} \sum \sum \alpha_n \alpha_m t_n t_m k(x_n, x_m)"
DUAL_VALUE = r"\text{dual} = \sum \alpha_n - \frac{1}{2}\|w\|^2"
GAP = r"\text{gap} = \text{primal} - \text{dual}"


class SvmTraining(Lab[Dual]):
    rules, loops = [step_size, curvature, best_partner], [smo, accelerated_smo]
    spoken = dict.fromkeys("ij", lambda n: f"point {n + 1}")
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
        problem, now = self.problem, moment.now or self.origin
        pair = None if moment.stopped else now.pair
        picked = [problem.view.picked([pair.i, pair.j], "pair", "◆")] if pair else []
        objectives, conditions = objectives_plot(moment), conditions_plot(self.t, now, self.C)
        side = [objectives, conditions] if isinf(self.C) else [conditions, objectives]
        street = self.street.plot(now, *self.street.support_vectors(now, self.C), *picked)
        return [street, *side, errors_plot(moment)]

    def opening(self) -> str:
        return "Every α is 0, so there is no boundary yet. Each step improves the dual by moving two of them."

    def narration(self, moment: Moment[Dual]) -> str:
        now = moment.step
        if moment.stopped:
            return self._ending(now, moment.stopped == "finished")
        if now.pair:
            return self._pair_story(now.pair, now)
        return (
            "Pairs alone can zigzag, so this step solves for all the α strictly between their bounds at once."
        )

    def working(self, moment: Moment[Dual]) -> Working:
        now, before = moment.step, moment.before or self.origin
        state = standing(now, self.t, self.C)
        if not now.pair:
            values = {"total": now.alpha.sum(), "norm": state.norm2}
            return [Calc(DUAL_VALUE, "total - norm/2", state.dual, values)]
        working = [self._step_size(now.pair, before), self._new_alphas(now.pair, before, now)]
        if not moment.stopped and isfinite(state.primal):
            working.append(
                Calc(GAP, "p - d", state.primal - state.dual, {"p": state.primal, "d": state.dual})
            )
        return working

    def question(self, moment: Moment[Dual]) -> Questions:
        pair = moment.step.pair
        if not pair:
            return []
        room = "The bounds leave room for @room. " if pair.room < inf else ""
        ask = f"The next pair has rᵢ = @ri, rⱼ = @rj and curvature η = @eta. {room}What is the step δ?"
        return [Predict(ask, self._step_size(pair, moment.before or self.origin))]

    def track(self, step: Dual | None) -> Tracked:
        return self.problem.progress(step or self.origin, self.C)

    def result(self, end: Moment[Dual]) -> Result:
        return self.problem.result(end.now or self.origin, self.C)

    def _step_size(self, pair: Pair, before: Dual) -> Calc:
        values = {"ri": before.r[pair.i], "rj": before.r[pair.j], "eta": pair.eta}
        if isinf(pair.room):
            return Calc(r"\delta = (r_i - r_j)/\eta", "(ri - rj)/eta", pair.delta, values)
        symbols = r"\delta = \min((r_i - r_j)/\eta, \text{room})"
        return Calc(symbols, "min((ri - rj)/eta, room)", pair.delta, values | {"room": pair.room})

    def _new_alphas(self, pair: Pair, before: Dual, now: Dual) -> Calc:
        both = [pair.i, pair.j]
        values: dict[str, ArrayLike] = {
            "a": before.alpha[both],
            "s": self.t[both] * [1, -1],
            "delta": pair.delta,
        }
        names = f"(α{subscript(pair.i + 1)}, α{subscript(pair.j + 1)})"
        return Calc("", "a + s*delta", now.alpha[both], values, names)

    def _pair_story(self, pair: Pair, now: Dual) -> str:
        i, j, alpha = pair.i, pair.j, now.alpha
        text = f"Points {i + 1} and {j + 1} disagreed about b, with different r = t − wᵀφ."
        if pair.delta < pair.room:
            return f"{text} Their α moved until they agreed, keeping Σαt = 0."
        if alpha[i] == 0 or alpha[j] == 0:
            dropped = j if alpha[i] else i
            return f"{text} The move stopped when point {dropped + 1} ceased to be a support vector."
        capped = i if alpha[i] >= self.C else j
        return f"{text} The move stopped when α{subscript(capped + 1)} reached C."

    def _ending(self, now: Dual, finished: bool) -> str:
        alpha, state = now.alpha, standing(now, self.t, self.C)
        if not finished:
            gap = num(state.primal - state.dual)
            return f"Stopped short of the optimum, with a duality gap of {gap}. Try scaling=standard."
        support, capped = int((alpha > 0).sum()), int((alpha >= self.C).sum())
        text = (
            f"Optimal: the duality gap has closed. {support:,} of {len(alpha):,} points are support vectors"
        )
        if isinf(self.C):
            return f"{text}, and the margin is 1/‖w‖ = {num(1 / sqrt(state.norm2))}."
        wrong = count(int((state.margins <= 0).sum()), "point is", "points are")
        return (
            f"{text}: {support - capped:,} with 0 < α < C and {capped:,} with α = C. {wrong} misclassified."
        )
