"""Bayesian regression on square roots of the precision, which loses half as many digits as inverting it."""

from collections.abc import Iterable, Iterator

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.bayesian import Belief


def needs_square_roots(Phi: Matrix, sigma: float, tau: float) -> bool:
    """Whether the condition number of some precision on the way from N(0, τ²I) may pass a million."""
    return bool((tau / sigma * np.linalg.norm(Phi)) ** 2 > 1e6)


def square_root_filter(
    belief: Belief,
    Phi: Matrix,
    t: Vector,
    sigma: float,
    counts: Iterable[int],
) -> Iterator[Belief]:
    """Read up to row N, for each N. Each posterior is the next prior."""
    for N in counts:
        new = slice(belief.N, N)
        belief = absorb(belief, Phi[new], t[new], sigma)
        yield belief


def absorb(prior: Belief, Phi: Matrix, t: Vector, sigma: float) -> Belief:
    """The prior counts as M more samples in a least-squares problem."""
    A = np.vstack([prior.R, Phi / sigma])  # AᵀA = S₀⁻¹ + ΦᵀΦ/σ²
    b = np.append(prior.R @ prior.mean, t / sigma)  # Aᵀb = S₀⁻¹w₀ + Φᵀt/σ²
    Q, R = np.linalg.qr(A)  # RᵀR = AᵀA
    mean = np.linalg.solve(R, Q.T @ b)  # (AᵀA)⁻¹Aᵀb
    # QR leaves the sign of each row open, and a draw of w would jump when one changed.
    return Belief(mean, np.sign(np.diag(R))[:, None] * R, prior.N + len(t))
