"""The picture of a step of SMO: the pair that moved, why, and what became of the street."""

import numpy as np

from algorithms.arrays import Vector
from algorithms.kernels.dual_problem import Dual, Pair
from algorithms.kernels.soft_margin import DECIMALS
from algorithms.kernels.svm import standing
from lessons.kit import Colour, Mark, Notes, Plot, count, num, subscript
from lessons.kit.charts import Words
from lessons.support_vector_machines.street import SUPPORT, Street


def alpha_name(n: int) -> str:
    return f"α{subscript(n + 1)}"


def worse(pair: Pair, before: Dual) -> int:
    """The point of the pair that was farther from its edge. Its α rises if it was short of the edge."""
    return pair.i if before.r[pair.i] - before.b >= before.b - before.r[pair.j] else pair.j


def _margins(street: Street, dual: Dual) -> Vector:
    """t·f(x) of each point, without the solver's rounding."""
    return standing(dual, street.problem.t, street.problem.C).margins.round(DECIMALS)


def _title(now: Dual, before: Dual, margins: Vector) -> str:
    if not now.pair:
        return "Every free α solved at once"
    if not before.beta.any():
        return f"Points {now.pair.i + 1} and {now.pair.j + 1} make a street"
    change = np.sign(now.alpha - before.alpha)
    n = worse(now.pair, before)
    causes = [m for m in sorted(now.pair[:2]) if m == n or change[m] == change[n] == np.sign(1 - margins[m])]
    names, ending = ", ".join(alpha_name(m) for m in causes), "s" if len(causes) == 1 else ""
    if change[n] < 0:
        return f"Outside old street: {names} fall{ending}"
    return f"{'Inside old street' if margins[n] > -1 else 'On the wrong side'}: {names} rise{ending}"


def step_plot(street: Street, now: Dual, before: Dual, *extra: Mark) -> Plot:
    pair, margins = [now.pair.i, now.pair.j] if now.pair else [], _margins(street, before)
    marks: list[Mark] = [street.support_vectors(now)]
    if before.beta.any():
        marks += street.ways_to_old_edge(before, pair, margins)
    for n in pair:
        move = "↑" if now.alpha[n] > before.alpha[n] else "↓" if now.alpha[n] else "→0"
        # In a crowd, a name alone would not say which point it means.
        marks.append((street.name if street.small else street.ring)(n, alpha_name(n) + move))
    breaking = [
        n for n in np.flatnonzero(_margins(street, now) < 1).tolist() if street.small and n not in pair
    ]
    marks += [street.name(n, str(n + 1), "bad") for n in breaking]
    return street.plot(
        now, *marks, *street.numbers(*pair, *breaking), *extra, title=_title(now, before, margins)
    )


def end_plot(street: Street, now: Dual, *extra: Mark) -> Plot:
    support = np.flatnonzero(now.alpha).tolist()
    marks: list[Mark] = [street.support_vectors(now)]
    if street.small:
        marks = [street.ring(n, f"{alpha_name(n)} = {num(now.alpha[n])}", SUPPORT) for n in support]
    title = f"Optimal: {count(len(support), 'support vector')}"
    return street.plot(now, *marks, *street.numbers(*support), *extra, title=title)


def alpha_notes(street: Street, now: Dual, before: Dual) -> list[Notes]:
    """Every α of a small problem; of a large one, those of the pair."""
    pair = (now.pair.i, now.pair.j) if now.pair else ()
    lines: list[Words] = []
    for n in range(len(now.beta)) if street.small else pair:
        old = f"{num(before.alpha[n], 2)} → " if n in pair else ""
        colour: Colour = "now" if n in pair else SUPPORT if now.alpha[n] else "muted"
        lines.append([(f"{alpha_name(n)} {old}{num(now.alpha[n], 2)}", colour)])
    notes = [Notes("multipliers", lines)] if lines else []
    if not now.beta.any():
        return notes or [Notes("multipliers", ["every α is 0"])]
    support: list[Words] = [
        [("( ) support vector", SUPPORT)],
        [(f"{np.count_nonzero(now.beta):,} with α > 0", SUPPORT)],
    ]
    if street.small:
        support.append([("red: breaks margin", "bad")])
    return [*notes, Notes("", support)]
