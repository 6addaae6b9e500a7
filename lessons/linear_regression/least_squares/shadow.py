"""The targets and their projection on a span, drawn in perspective."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.projection import Projection
from lessons.kit import Axis, Colour, Curve, Label, Mark, Plot, Points, Shade, count, num

SLANT = np.array([0.9, 0.55])  # how the direction into the page is drawn


def on_floor(points: Matrix) -> Vector:
    depth = points[:, 1] / SLANT[1]
    along = points[:, 0] - depth * SLANT[0]
    return np.asarray(0.45 * ((depth > -0.45) & (depth < 1.2) & (along > -0.2) & (along < 2.5)))


FLOOR = Shade(on_floor)


def line(a: Vector, b: Vector, label: str, colour: Colour) -> Curve:
    return Curve([a[0], b[0]], [a[1], b[1]], label, colour)


def listed(columns: Sequence[str]) -> str:
    names = ", ".join("1" if name == "intercept" else name for name in columns)
    return names if len(names) <= 14 else count(len(columns), "column")


def right_angle(corner: Vector) -> Curve:
    """The square between the residual, which is upright, and the line from the origin to its foot."""
    back, up = -0.24 * corner / np.linalg.norm(corner), np.array([0, 0.22])
    x, y = np.array([corner + back, corner + back + up, corner + up]).T
    return Curve(x, y, "", "text")


def shadow(old_rss: float, now: Projection, columns: Sequence[str], to_come: Sequence[str]) -> Plot:
    """Three directions at right angles: the old span, what the new column adds, and all the rest."""
    old = np.array([1.9, 0.0])
    hypotenuse = np.sqrt(old_rss) or 1
    flat = now.rank < 2
    hat = old + SLANT * (0 if flat else abs(now.gain) / hypotenuse)
    t = hat + np.array([0, 1.7 * np.sqrt(now.rss) / hypotenuse])
    origin = np.zeros(2)
    marks: list[Mark] = [
        line(origin, t, "", 0),
        Points(t[0], t[1], "", 0, "●"),
        Label(t[0] + 0.2 if now.rss else t[0] - 0.25, t[1], "t", 0),
    ]
    if now.rank:
        marks = [
            line(np.array([-0.4, 0]), np.array([3.2, 0]), "", "muted") if flat else FLOOR,
            line(old, hat, "q" if now.gain and not flat else "", "now"),
            line(origin, hat, "", 1),
            line(hat, t, "", 3),
            Label(hat[0], (hat[1] + t[1]) / 2, f"residual {num(np.sqrt(now.rss))}", 3, beside=True),
            *marks,
            Points(hat[0], hat[1], "", 1, "●"),
            Label(hat[0] + 0.35, hat[1] + 0.12 * flat, "Φw", 1),
            Label(0.9, -0.2, f"span of {listed(columns)}", "text"),
        ]
    if now.rank and t[1] - hat[1] > 0.3:
        marks.append(right_angle(hat))
    if not flat and now.gain:
        marks.append(Points(old[0], old[1], "", "ghost", "○", names=["before"]))
    if to_come:
        marks.append(Label(0.35, 1.85, f"to come: {listed(to_come)}", "muted"))
    title = f"t over a span of dimension {now.rank}"
    return Plot(title, Axis("", -0.6, 4.3), Axis("", -0.35, 1.95), [*marks, Label(0, 0, "0")], bare=True)
