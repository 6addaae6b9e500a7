"""Pieces of working and narration that the model-free labs share."""

from typing import NamedTuple

from algorithms.problems.experience import TERMINAL, Episode
from algorithms.reinforcement.monte_carlo import Sample
from lessons.kit import Calc, Predict, count

DIVERGED = "Diverged: a trace times α grew so large that each update overshot. Lower α or λ, or use replacing traces."


class WrittenStep(NamedTuple):
    """A step size as a factor in the working, as words in a prompt, and the numbers that both name."""

    factor: str
    words: str
    values: dict[str, float]


def written_step(alpha: float, used: float) -> WrittenStep:
    """`alpha` is the setting. 1/N is written as a fraction, since its decimals would be rounded."""
    if alpha:
        return WrittenStep("alpha", "α = @alpha", {"alpha": alpha})
    return WrittenStep("(1/N)", "α = 1/@N", {"N": round(1 / used)})


def mc_calc(symbol: str, label: str, sample: Sample, alpha: float) -> Calc:
    """The update of one value towards one return."""
    values = {"old": sample.old, "G": sample.v, "alpha": alpha, "N": sample.N}
    if alpha:
        rule, sums = rf"{symbol} \leftarrow {symbol} + \alpha (v_t - {symbol})", "old + alpha*(G - old)"
    else:
        rule, sums = rf"{symbol} \leftarrow {symbol} + (v_t - {symbol})/N", "old + (G - old)/N"
    return Calc(rule, sums, sample.new, values, label)


def mc_question(calc: Calc, sample: Sample, alpha: float) -> Predict:
    given = "with α = @alpha" if alpha else "which is its return number @N"
    prompt = (
        f"{calc.label} is @old. The next episode gives it the return @G, {given}. What does that make it?"
    )
    return Predict(prompt, calc, sample.old)


def cut_short(episode: Episode) -> str:
    """Why Monte Carlo learnt nothing from this episode, or '' if it was complete."""
    if episode[-1].s_next == TERMINAL:
        return ""
    return (
        f"This episode was cut short after {count(len(episode), 'step')}. With no return, nothing is learnt."
    )
