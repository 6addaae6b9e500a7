"""What k-means draws in the plane."""

import numpy as np

from algorithms.arrays import Indices, Matrix
from algorithms.unsupervised.k_means import assign
from lessons.kit import Mark, Points, Regions, Rings, Stems, subscript
from lessons.paradigms.unlabelled import Plane, flat

COLOURS = np.array([0, 1, 2, 3, 7, 5, 6])  # not yellow, which marks what has just changed


def colour(j: int) -> int:
    return int(COLOURS[j % len(COLOURS)])


def named(j: int) -> str:
    return f"μ{subscript(j + 1)}"


def centre_marks(centres: Matrix) -> list[Mark]:
    return [Points(*flat(centres), "", "text", "✚", names=[named(j) for j in range(len(centres))])]


def members(plane: Plane, cluster: Indices | None) -> list[Mark]:
    """The points in the colours of their clusters, or grey before they have any."""
    X, glyph = plane.table.X[plane.drawn], "●" if plane.few else "•"
    if cluster is None:
        return [Points(*flat(X), "", "muted", glyph)]
    return [Points(*flat(X[cluster[plane.drawn] == j]), "", colour(j), glyph) for j in np.unique(cluster)]


def spokes(plane: Plane, centres: Matrix, cluster: Indices) -> list[Mark]:
    """A line from each point to its centre."""
    if not plane.few:
        return []
    return [
        Stems(*flat(plane.table.X[cluster == j]), *flat(centres[cluster[cluster == j]]), "", colour(j), True)
        for j in np.unique(cluster)
    ]


def territories(plane: Plane, centres: Matrix) -> list[Mark]:
    """Each place in the colour of its nearest centre."""
    if not plane.whole:
        return []
    return [Regions(lambda at: COLOURS[assign(at[:, : centres.shape[1]], centres) % len(COLOURS)])]


def switches(plane: Plane, rows: Indices, old_cluster: Indices) -> list[Mark]:
    """Rings on the points that have changed cluster, if they are few enough to tell apart."""
    if len(rows) > 12:
        return []
    X = plane.table.X
    return [Rings(*flat(X[[n]]), f"from {named(old_cluster[n])}" if len(rows) <= 4 else "") for n in rows]


def moves(old: Matrix, new: Matrix) -> list[Mark]:
    moved = (old != new).any(axis=1)
    names = [f"old {named(int(j))}" for j in np.flatnonzero(moved)] if len(old) <= 4 else []
    return [
        Stems(*flat(old[moved]), *flat(new[moved]), colour="now"),
        Points(*flat(old[moved]), "", "ghost", "+", names=names),
    ]
