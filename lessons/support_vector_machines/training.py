"""SMO, step by step: the run behind the hard-margin and the soft-margin lab."""

from dataclasses import replace
from math import inf, isfinite, isinf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from algorithms.kernels.smo import Dual, Pair, smo
from algorithms.kernels.svm import slacks, standing
from lessons.data.table import RowLimit
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Curve,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Rule,
    Setup,
    count,
    num,
    subscript,
)
from lessons.kit.legacy import Run, View
from lessons.support_vector_machines.problem import Problem

MOST_ROWS, MOST_STEPS = 10_000, 500_000
DUAL = r"\max \sum \alpha_n - \frac{1}{2} \sum \sum \alpha_n \alpha_m t_n t_m k(x_n, x_m)"


def _steps(moment: Moment[Dual]) -> Axis:
    """Most runs are short, so the axis doubles."""
    return Axis("step", 0, 30 << (max(moment.n - 1, 0) // 30).bit_length(), whole=True)


def _objectives(moment: Moment[Dual]) -> Plot:
    dual, primal = moment.curve("dual", "dual", 0), moment.curve("primal", "best primal", 1)
    # The objectives of two different problems cannot be compared, so they are never overlaid.
    dual, primal = replace(dual, trace=""), replace(primal, y=np.minimum.accumulate(primal.y), trace="")
    top = 2 ** np.ceil(np.log2(1.5 * np.max(dual.y) or 1))
    return Plot("The duality gap", _steps(moment), Axis("objective", 0, top), [primal, dual])


def _errors(moment: Moment[Dual]) -> Plot:
    return Plot("Training error", _steps(moment), Axis("share wrong", 0, 1), [moment.curve("error")])


def _conditions(problem: Problem, now: Dual) -> Plot:
    """At the optimum every point lies on the grey path."""
    C, alpha, margins = problem.C, now.alpha, standing(now, problem.t, problem.C).margins
    top = 1.15 * C if isfinite(C) else 2 ** np.ceil(np.log2(1.1 * alpha.max() or 1))
    path = Curve([-2, 1, 1, 4], [min(C, 2 * top), min(C, 2 * top), 0, 0], colour="faint")
    marks: list[Mark] = [path, Rule(x=0, colour="faint")]
    kinds = (alpha == 0, "muted", "•"), (alpha >= C, "bad", "○"), ((alpha > 0) & (alpha < C), "good", "◉")
    marks += [
        Points(np.clip(margins[at], -2, 4), alpha[at], "", colour, glyph) for at, colour, glyph in kinds
    ]
    return Plot("α against t·f(x)", Axis("t·f(x)", -2.1, 4.3), Axis("α", 0, top), marks)


def _pair_step(problem: Problem, moment: Moment[Dual], pair: Pair) -> tuple[list[Calc | str], str, Predict]:
    i, j, before, now = pair.i, pair.j, moment.before, moment.now
    values = {"ri": before.r[i], "rj": before.r[j], "eta": pair.eta}
    stopped = pair.delta >= pair.room
    if pair.room < inf:
        symbols, values["room"] = r"\delta = \min((r_i - r_j)/\eta, \text{room})", pair.room
        size = Calc(symbols, "min((ri - rj)/eta, room)", pair.delta, values)
    else:
        size = Calc(r"\delta = (r_i - r_j)/\eta", "(ri - rj)/eta", pair.delta, values)
    moved: dict[str, ArrayLike] = {
        "a": before.alpha[[i, j]],
        "s": problem.t[[i, j]] * [1, -1],
        "delta": pair.delta,
    }
    names = f"(α{subscript(i + 1)}, α{subscript(j + 1)})"
    update = Calc("", "a + s*delta", now.alpha[[i, j]], moved, names)
    text = f"Points {i + 1} and {j + 1} disagreed about b, with different r = t − wᵀφ. "
    if not stopped:
        text += "Their α moved until they agreed, keeping Σαt = 0."
    elif now.alpha[i] == 0 or now.alpha[j] == 0:
        text += f"The move stopped when point {(j if now.alpha[i] else i) + 1} ceased to be a support vector."
    else:
        text += f"The move stopped when α{subscript((i if now.alpha[i] >= problem.C else j) + 1)} reached C."
    room = "The bounds leave room for @room. " if pair.room < inf else ""
    ask = f"The next pair has rᵢ = @ri, rⱼ = @rj and curvature η = @eta. {room}What is the step δ?"
    return [size, update], text, Predict(ask, size)


def _ending(problem: Problem, moment: Moment[Dual]) -> str:
    alpha, state = moment.now.alpha, standing(moment.now, problem.t, problem.C)
    if moment.stopped != "finished":
        gap = num(state.primal - state.dual)
        return f"Stopped short of the optimum, with a duality gap of {gap}. Try scaling=standard."
    support, capped = int((alpha > 0).sum()), int((alpha >= problem.C).sum())
    text = f"Optimal: the duality gap has closed. {support:,} of {len(alpha):,} points are support vectors"
    if isinf(problem.C):
        return f"{text}, and the margin is 1/‖w‖ = {num(1 / sqrt(state.norm2))}."
    wrong = count(int((state.margins <= 0).sum()), "point is", "points are")
    return f"{text}: {support - capped:,} with 0 < α < C and {capped:,} with α = C. {wrong} misclassified."


def training_run(setup: Setup, C: float) -> Run[Dual]:
    problem = Problem(setup, C, RowLimit(MOST_ROWS, "an SVM's training time grows with their square"))
    t = problem.t

    def show(moment: Moment[Dual]) -> View:
        now, pair = moment.now, moment.now.pair
        picked = [problem.view.picked([pair.i, pair.j], "pair", "◆")] if pair and not moment.stopped else []
        side = [_objectives(moment), _conditions(problem, now)]
        charts: list[Chart] = [
            problem.plot(now, *picked),
            *(side if isinf(C) else side[::-1]),
            _errors(moment),
        ]
        if moment.n == 0:
            bounds = r"\alpha_n \ge 0" if isinf(C) else r"0 \le \alpha_n \le C"
            text = "Every α is 0, so there is no boundary yet. Each step improves the dual by moving two of them."
            return View(charts, [rf"{DUAL}, \quad {bounds}, \quad \sum \alpha_n t_n = 0"], text)
        state = standing(now, t, C)
        if pair:
            working, text, ask = _pair_step(problem, moment, pair)
            if moment.stopped:
                text = _ending(problem, moment)
            elif isfinite(state.primal):
                objectives = {"p": state.primal, "d": state.dual}
                gap = state.primal - state.dual
                working.append(Calc(r"\text{gap} = \text{primal} - \text{dual}", "p - d", gap, objectives))
            return View(charts, working, text, ask)
        symbols = r"\text{dual} = \sum \alpha_n - \frac{1}{2}\|w\|^2"
        value = Calc(symbols, "total - norm/2", state.dual, {"total": now.alpha.sum(), "norm": state.norm2})
        text = (
            "Pairs alone can zigzag, so this step solves for all the α strictly between their bounds at once."
        )
        return View(charts, [value], _ending(problem, moment) if moment.stopped else text)

    def track(step: Dual) -> dict[str, float]:
        state = standing(step, t, C)
        error = np.count_nonzero(state.margins <= 0) / len(t)
        return {"error": error, "dual": state.dual, "primal": state.primal}

    def result(end: Moment[Dual]) -> dict[str, object]:
        now, state = end.now, standing(end.now, t, C)
        found: dict[str, object] = {"w": problem.weights(now)} if problem.linear else {}
        found |= {
            "b": problem.intercept(now),
            "alpha": now.alpha,
            "support_vectors": int((now.alpha > 0).sum()),
        }
        found |= {"margin": 1 / sqrt(state.norm2) if state.norm2 else inf, **track(now)}
        return found if isinf(C) else found | {"slack": slacks(state.margins).sum()}

    return Run(
        first=Dual(np.zeros(len(t)), t, 0),
        steps=lambda rng: smo(problem.kernel, problem.X, t, C),
        limit=MOST_STEPS,
        show=show,
        result=result,
        track=track,
        subject=problem.table.name,
        notes=problem.notes,
        adjusted=problem.adjusted,
        editable=problem.view.editable,
    )
