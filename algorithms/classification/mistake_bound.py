"""How many updates the perceptron can need."""

import numpy as np

from algorithms.arrays import Matrix, Vector


def mistake_bound(Phi: Matrix, t: Vector, w: Vector, alpha: float = 1) -> float:
    """Novikoff's limit on the updates from w, which is (R/γ)² from zero. Infinite if nothing separates."""
    R = np.linalg.norm(Phi, axis=1).max()
    points = t[:, None] * Phi / R
    closest = closest_to_origin(points)  # the direction with the largest margin
    if not (points @ closest).min() > 1e-13 * np.linalg.norm(closest):
        return np.inf
    u = closest / np.linalg.norm(closest)
    gamma, start = (points @ u).min(), w / (alpha * R)
    # After k updates, uᵀw ≥ uᵀstart + kγ and ‖w‖² ≤ ‖start‖² + k. Both hold only up to this root.
    b, c = 1 - 2 * gamma * (u @ start), max(start @ start - (u @ start) ** 2, 0)
    return float((b + np.sqrt(b**2 + 4 * gamma**2 * c)) / (2 * gamma**2))


def closest_to_origin(points: Matrix) -> Vector:
    """The shortest weighted mean of the points, by Wolfe's method."""
    corners = points[:1]
    shares: Vector = np.ones(1)
    while True:
        x = shares @ corners
        behind = points[np.argmin(points @ x)]
        if behind @ x >= (1 - 1e-9) * (x @ x):
            return np.asarray(x)
        corners, shares = np.vstack([corners, behind]), np.append(shares, 0)
        while ((best := affine_shares(corners)) < 0).any():
            # Go towards the best mixture until a share reaches zero, and drop that corner.
            room = np.divide(shares, shares - best, out=np.full(len(best), np.inf), where=best < 0)
            shares = np.delete(shares + room.min() * (best - shares), room.argmin())
            corners = np.delete(corners, room.argmin(), axis=0)
        shares = best
        if np.linalg.norm(shares @ corners) >= np.linalg.norm(x):
            return np.asarray(x)


def affine_shares(corners: Matrix) -> Vector:
    """The shares, of any sign and with sum 1, whose mixture of the corners is shortest."""
    rest = np.linalg.lstsq((corners[1:] - corners[0]).T, -corners[0], rcond=None)[0]
    return np.append(1 - rest.sum(), rest)
