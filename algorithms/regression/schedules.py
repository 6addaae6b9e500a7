"""The Robbins–Monro conditions, under which stochastic gradient descent converges."""

from typing import NamedTuple


class Conditions(NamedTuple):
    reaches: bool  # Σ αₖ = ∞
    settles: bool  # Σ αₖ² < ∞


def robbins_monro(power: float) -> Conditions:
    """For rates c/kᵖ. The series Σ 1/kᵖ is finite exactly when p > 1."""
    return Conditions(reaches=power <= 1, settles=2 * power > 1)
