"""The sums of a round of AdaBoost in its own numbers, and the questions about it."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.selection.adaboost import Round
from lessons.kit import Calc, Panels, Pick, Predict, num, numbered
from lessons.model_selection.ensembles.boosting_picture import BoostingPicture

ERROR_RULE = r"\epsilon = \text{weight of the mistakes}"
SAY_RULE = r"\alpha = \tfrac{1}{2} \ln \tfrac{1 - \epsilon}{\epsilon}"
UPDATE_RULE = r"D_n \leftarrow D_n \cdot \exp(-\alpha \cdot t_n \cdot h(x_n)) / Z"
MOST_TERMS = 4


def error_sum(picture: BoostingPicture, step: Round, before: Vector) -> Calc:
    weights = before[picture.missed(step)]
    terms = numbered("D", weights) if len(weights) <= MOST_TERMS else {"total": float(weights.sum())}
    colours = dict.fromkeys([*terms, "result"], "now")
    return Calc(ERROR_RULE, " + ".join(terms), step.error, terms, colours=colours)


def say_sum(step: Round) -> Calc:
    alpha, _ = step.committee[-1]
    return Calc(SAY_RULE, "0.5*ln((1 - e)/e)", alpha, {"e": step.error}, colours={"e": "now"})


def questions(picture: BoostingPicture, step: Round, before: Vector) -> list[Pick | Predict]:
    missed, ringed = picture.missed(step), picture.asking(step, before, ringed=True)

    def with_guess(guess: Vector) -> Panels:
        title = f"The stump's say is α = {num(step.committee[-1][0])}, and you said {num(guess[0])}"
        return replace(picture.played(step, before, last=False), title=title)

    ask = "The stump's weighted error is @e. What is its weight α in the vote?"
    from_error = Predict(ask, say_sum(step), picture=ringed, with_guess=with_guess)
    places = picture.view.plane
    if not picture.named or picture.X.shape[1] > 2 or len(np.unique(places, axis=0)) < picture.N:
        return [from_error]
    # The heaviest of the points that the stump gets right are the ones that tempt.
    shrinking = [row for row in np.argsort(-before, kind="stable") if row not in missed]
    rows = sorted([missed[before[missed].argmin()], *shrinking[:3]], key=lambda row: tuple(places[row]))
    pick = Pick(
        "Here is the next stump. Which of these points will gain weight?",
        [f"{'▲' if picture.t[row] > 0 else '●'} at {num(places[row])}" for row in rows],
        [option for option, row in enumerate(rows) if row in missed],
        [tuple(places[row]) for row in rows],
        why="The stump gets it wrong, and only mistakes gain weight.",
        picture=picture.asking(step, before, ringed=False),
    )
    if before[missed].sum() < 0.1:  # whole percentages are too coarse to give so small an ε
        return [pick, from_error]
    terms = numbered("D", before[missed])
    total = " + ".join(terms)
    say = Predict(
        "The stump's mistakes are ringed. Find its error ε. What is its weight α in the vote?",
        Calc(SAY_RULE, f"0.5*ln(1/({total}) - 1)", step.committee[-1][0], terms),
        seen={name: float(f"{weight:.0%}"[:-1]) / 100 for name, weight in terms.items()},
        picture=ringed,
        with_guess=with_guess,
    )
    return [pick, say]
