"""The soft margin's picture: the street with its slacks, and what it costs."""

from math import isfinite

from algorithms.kernels.soft_margin import Solution
from algorithms.kernels.svm import objective
from lessons.kit import Chart, Colour, Mark, Notes, Plot, Shares, num
from lessons.support_vector_machines.street import SLACK, Street

PENALTY: Colour = 5
MOST_LABELLED = 16  # points
KEY = Notes("", [[("⠒⠒ slack ξ", SLACK)], [("✗ misclassified", "bad")]])


def change(now: Solution, before: Solution | None) -> str:
    """What happened to the street, as a title."""
    if not isfinite(now.width):
        return f"C = {num(now.C)}: no street"
    if before is None:
        return f"Best street at C = {num(now.C)}"
    return f"C rose to {num(now.C)}: {'street narrows' if narrowed(now, before) else 'little change'}"


def narrowed(now: Solution, before: Solution) -> bool:
    """Whether the street narrowed enough to see. A higher C never widens it."""
    return now.width < 0.97 * before.width


def street_plot(street: Street, now: Solution, before: Solution | None, *extra: Mark) -> Plot:
    marks = street.slacks(now.machine, now.xi) if isfinite(now.width) else []
    if before and narrowed(now, before):
        marks = [*street.old_edges(before.machine), *marks]
    if len(now.xi) <= MOST_LABELLED:
        marks += street.labels(now.margins <= 0, "✗", "bad")
        if before:
            marks += street.labels((before.xi > 0) & (now.xi == 0), "ξ→0", "good")
    return street.plot(now.machine, *marks, *extra, title=change(now, before))


def width_note(now: Solution, before: Solution | None) -> Notes:
    old = f"{num(before.width)} → " if before and narrowed(now, before) else ""
    return Notes("street width 2/‖w‖", [old + num(now.width)])


def cost_bars(now: Solution, before: Solution | None) -> list[Chart]:
    """The old street and the new one, both at the new price. The new one is never dearer."""
    streets = {"old cost": before, "new cost": now} if before else {"cost": now}
    costs = {name: objective(street.norm2, street.xi, now.C) for name, street in streets.items()}
    bars: list[Chart] = [Notes("", [f"with C = {num(now.C)}"])]
    for name, street in streets.items():
        parts = [("½‖w‖²", street.norm2 / 2, PENALTY), ("CΣξ", now.C * street.xi.sum(), SLACK)]
        bars.append(Shares(f"{name} {num(costs[name])}", parts, max(costs.values())))
    return bars
