"""The lab “ε-greedy”."""

from algorithms.bandits.exploration import (
    Pull,
    epsilon_greedy,
    epsilon_odds,
    estimates,
    greedy,
)
from lessons.kit import Calc, Choice, InputError, Moment, Number, Preset, Setup, Versus, num
from lessons.kit.legacy import Run, View, old_lab
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, chosen_arms, rivals_of
from lessons.multi_armed_bandits.exploration.shared import DECAY, Q0, before_play, charts, fading, update

EPSILON = Number("epsilon", 0.1, "The chance of exploring; 0 is greedy", 0, 1)
EXPLORE = Choice("explore", "all", "Explore among all N arms, or only the N − 1 others", ("all", "others"))


def start_epsilon_greedy(setup: Setup) -> Run[Pull]:
    arms, others, q0 = chosen_arms(setup), setup[EXPLORE] == "others", setup[Q0]
    epsilon, N = fading(setup[EPSILON], setup[DECAY]), len(arms.names)
    if others and N < 2:
        raise InputError("There are no other arms to explore: the file has only one.")
    rule = r"\pi(\text{greedy}) = 1 - \epsilon" + ("" if others else r" + \epsilon/N")

    def show(moment: Moment[Pull]) -> View:
        now, Q = moment.now, moment.now.Q[0]
        chance = epsilon(now.t + (not moment.n))
        odds = epsilon_odds(Q, chance, others)
        drawn = charts(arms, moment, odds, q0)
        if not moment.n:
            among = "one of the other arms" if others else "any arm, perhaps that same one"
            text = f"Each round pulls the arm with the best estimate or, with chance ε, {among}. Ties break at random."
            return View(drawn, [rule], text)
        arm, tied = int(now.arm[0]), int((Q.max() == Q).sum())
        calc, ask = update(moment, arms.names)
        share = Calc(
            rule,
            "1 - eps" if others else "1 - eps + eps/N",
            odds[Q.argmax()],
            {"eps": chance} | ({} if others else {"N": N}),
        )
        if Q[arm] < Q.max():
            why = f"explores: arm {arms.names[int(Q.argmax())]} has a better estimate"
        else:
            why = "exploits: it has the best estimate" if tied == 1 else f"breaks a tie among {tied} arms"
        text = f"Pulling arm {arms.names[arm]} {why}. It paid {num(now.reward[0])}."
        return View(drawn, [share if tied == 1 else rule, calc], text, ask)

    def result(end: Moment[Pull]) -> dict[str, object]:
        odds = epsilon_odds(end.now.Q[0], epsilon(end.now.t + (not end.n)), others)
        return {"chances": dict(zip(arms.names, odds)), **arms.result(end)}

    return arms.run(
        before_play(arms, q0),
        lambda rng: epsilon_greedy(arms.bandit(rng), arms.counts, arms.totals, epsilon, rng, q0, others),
        show,
        result,
    )


LAB = old_lab(
    "epsilon-greedy",
    "ε-greedy",
    [BANDIT, MEANS, EPSILON, EXPLORE, DECAY, Q0, PULLS, MANY_RUNS],
    start_epsilon_greedy,
    [epsilon_greedy, greedy, estimates],
    [
        Preset(
            "Greedy gets stuck",
            "With ε = 0 the first arm that pays keeps the lead for ever, and the best arm is never found.",
            {"epsilon": 0},
            lambda run: run.result["pulls"]["3"] < 5,
            seed=1,
        ),
        Preset(
            "The testbed",
            "On ten Gaussian arms, ε = 0.1 ends on the best arm in 80% of runs, and greedy in about a third.",
            {"bandit": "testbed", "runs": 500},
            lambda run: (
                run.end.values("best")[-100:].mean() > 75 > 42 > run.other.end.values("best")[-100:].mean()
            ),
            Versus({"epsilon": 0}),
        ),
        Preset(
            "Let ε fade",
            "A fixed ε pays for exploring in every round, "
            "so its regret ends as a straight line. A fading one bends.",
            {"epsilon": 0.3, "runs": 100, "pulls": 3000},
            lambda run: run.other.result["regret"] < run.result["regret"] / 2,
            Versus({"decay": 0.005}),
        ),
    ],
    file="pulls",
    rivals=rivals_of("epsilon-greedy"),
)
