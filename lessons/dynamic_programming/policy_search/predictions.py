"""What the lab asks about the next policy, from a table in which one value is missing."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from lessons.dynamic_programming.policy_search.picture import DECIMALS, MOST_NAMED, Ranking, written
from lessons.dynamic_programming.policy_search.search import Search
from lessons.kit import Calc, Chart, Panels, Pick, Predict, Questions, num
from lessons.views.plans import FOLLOW, mean_value

LEAST_LEAD = 0.02  # as a share of the values, if rounded ones are to show which policy wins


def about_a_trial(ranking: Ranking, gamma: float, search: Search, before: Search) -> Questions:
    """Whether it beats the best so far, and the missing value."""
    mdp, (number, trial) = ranking.mdp, search.page[-1]
    s, V = ranking.focus(number), trial.V
    a = int(trial.policy[s].argmax())
    chance, successor = mdp.probability[s, a], mdp.successor[s, a]
    stay = chance @ (successor == s)
    if V is None or len(ranking.live) > MOST_NAMED or gamma * stay > 1 - 1e-9:  # the last gives V = V
        return []

    def others(values: Vector) -> float:
        return float((chance * values[successor]) @ (successor != s))

    def with_guess(guess: Vector) -> Chart:
        title = f"You said V({mdp.states[s]}) = {written(guess[0])}, and it is {written(V[s])}"
        table = replace(ranking.table(number, V), marked=[ranking.live.index(s)])
        return Panels([table, ranking.rows(search)], (5, 11), down=True, title=title)

    title = f"Policy {number:,} is next. One of its values is missing"
    picture = Panels([ranking.table(number, V, s), ranking.rows(before)], (5, 11), down=True, title=title)
    values = {"R": mdp.R[s, a], "gamma": gamma, "stay": stay, "others": others(V)}
    expression = "(R + gamma*others)/(1 - gamma*stay)" if stay else "R + gamma*others"
    calc = Calc(
        FOLLOW,
        expression,
        V[s],
        {key: values[key] for key in values if key in expression},
        f"V({mdp.states[s]})",
    )
    seen = {"others": others(V.round(DECIMALS))}
    value = Predict("With γ = @gamma, what is the missing value?", calc, None, seen, picture, with_guess)
    old = before.last.best if before.page else None
    if old is None or abs(mean_value(mdp, V - old)) < LEAST_LEAD * max(np.abs([V, old]).max(), 1):
        return [value]
    beats = Pick(
        f"With γ = {num(gamma)}, will policy {number:,} beat the best so far, marked ★?",
        ["yes", "no"],
        [int(not trial.record)],
        why="The policy with the higher mean value is kept.",
        picture=picture,
    )
    return [beats, value]
