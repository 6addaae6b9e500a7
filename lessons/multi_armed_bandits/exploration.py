"""The ε-greedy and softmax labs, and their drill."""

from collections.abc import Sequence
from random import Random

import numpy as np

from algorithms.arrays import Vector
from algorithms.bandits.exploration import (
    Pull,
    Schedule,
    boltzmann,
    draw,
    epsilon_greedy,
    epsilon_odds,
    estimates,
    greedy,
    softmax,
)
from lessons.kit.charts import Axis, Bars, Chart, Mark, Plot, Points, Tally
from lessons.kit.drill import Drill, csv
from lessons.kit.errors import InputError
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import Choice, Number
from lessons.kit.questions import Compute, LabLink, Mistake, Question
from lessons.kit.working import Calc, Predict, num, tex
from lessons.views.arms import BANDIT, MANY_RUNS, MEANS, PULLS, Arms, chosen_arms, rivals_of

EPSILON = Number("epsilon", 0.1, "The chance of exploring; 0 is greedy", 0, 1)
EXPLORE = Choice("explore", "all", "Explore among all N arms, or only the N − 1 others", ("all", "others"))
TAU = Number("tau", 0.2, "The temperature: low is greedy, high is uniform", 0.001, 100)
DECAY = Number("decay", 0, "In round t the setting is divided by 1 + decay·(t − 1); 0 keeps it fixed", 0, 1)
Q0 = Number("q0", 0, "The estimate of an arm that has not been tried", -10, 10)


def fading(value: float, decay: float) -> Schedule:
    return lambda t: value / (1 + decay * (t - 1))


def before_play(arms: Arms, Q0: float) -> Pull:
    nothing = np.zeros(len(arms.counts))
    Q = estimates(arms.counts, arms.totals, Q0)
    return Pull(arms.played, Q, nothing.astype(np.intp), nothing, arms.counts, arms.totals)


def charts(arms: Arms, moment: Moment[Pull], odds: Vector, Q0: float) -> list[Chart]:
    """The estimates after the pull, the chances that it was drawn with, and how the run is going."""
    now, y, places = moment.now, arms.reward_axis, np.arange(len(odds))
    Q, pulled = np.clip(estimates(now.counts, now.totals, Q0)[0], y.low, y.high), now.arm[: min(moment.n, 1)]
    marks: list[Mark] = [
        Bars(places - 0.1, Q, "estimate", 0, 0.3),
        *arms.true_means(),
        Points(pulled - 0.1, Q[pulled], "pulled", "warning", "▼"),
    ]
    main, regret = Plot("Estimates", Axis.of("arm", arms.names), y, marks), arms.regret_plot(moment)
    chances = Tally("Chance of each arm", arms.names, odds, 1, pulled.tolist())
    pulls, *averages = arms.more_charts(moment)
    if arms.varied:  # each run has its own gaps, so the spread of regret would hide its mean
        return [main, *averages, regret, chances, pulls]
    return [main, regret, chances, pulls, *averages]


def update(moment: Moment[Pull], names: Sequence[str]) -> tuple[Calc, Predict | None]:
    now, arm = moment.now, int(moment.now.arm[0])
    values = {"Q": now.Q[0, arm], "r": now.reward[0], "n": now.counts[0, arm]}
    new = estimates(now.counts, now.totals)[0, arm]
    calc = Calc(r"Q \leftarrow Q + (r - Q)/n", "Q + (r - Q)/n", new, values, f"Q({names[arm]})")
    prompt = (
        f"Arm {names[arm]} has the estimate @Q, and pays @r on its pull number @n. What is its new estimate?"
    )
    return calc, Predict(prompt, calc, now.Q[0, arm])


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


def start_softmax(setup: Setup) -> Run[Pull]:
    arms, q0, tau = chosen_arms(setup), setup[Q0], fading(setup[TAU], setup[DECAY])
    rule = r"\pi_i = \exp(Q_i/\tau) / \sum_j \exp(Q_j/\tau)"

    def odds_of(moment: Moment[Pull]) -> Vector:
        return softmax(moment.now.Q[0] / tau(moment.now.t + (not moment.n)))

    def show(moment: Moment[Pull]) -> View:
        now, Q, odds = moment.now, moment.now.Q[0], odds_of(moment)
        drawn = charts(arms, moment, odds, q0)
        if len(arms.counts) == 1:  # a single run is about the chances, so they go before the regret
            drawn.insert(1, drawn.pop(2))
        if not moment.n:
            return View(
                drawn, [rule], "Each round draws an arm: the better its estimate, the higher its chance."
            )
        arm, best = int(now.arm[0]), int(Q.argmax())
        calc, ask = update(moment, arms.names)
        other = arm if Q[arm] < Q[best] else int(Q.argmin())
        ratio = Calc(
            "",
            "exp((Qi - Qj)/tau)",
            odds[other] / odds[best],
            {"Qi": Q[other], "Qj": Q[best], "tau": tau(now.t)},
            f"π({arms.names[other]})/π({arms.names[best]})",
        )
        text = f"Arm {arms.names[arm]} was drawn, with chance {num(odds[arm])}. It paid {num(now.reward[0])}."
        if other != best and odds[other] >= odds[best] / 20:  # a smaller ratio would round to nearly 0
            prompt = "With τ = @tau, what is πᵢ/πⱼ for arms with the estimates Qᵢ = @Qi and Qⱼ = @Qj?"
            ask = Predict(prompt, ratio)
        return View(drawn, [rule, *[ratio] * (other != best), calc], text, ask)

    return arms.run(
        before_play(arms, q0),
        lambda rng: boltzmann(arms.bandit(rng), arms.counts, arms.totals, tau, rng, q0),
        show,
        lambda end: {"chances": dict(zip(arms.names, odds_of(end))), **arms.result(end)},
    )


LABS = [
    Lab(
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
                    run.end.values("best")[-100:].mean()
                    > 75
                    > 42
                    > run.other.end.values("best")[-100:].mean()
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
    ),
    Lab(
        "softmax-exploration",
        "Softmax exploration",
        [BANDIT, MEANS, TAU, DECAY, Q0, PULLS, MANY_RUNS],
        start_softmax,
        [boltzmann, softmax, draw],
        [
            Preset(
                "Too hot",
                "At τ = 5 the estimates become accurate but are hardly used: "
                "every arm gets about a quarter of the pulls.",
                {"tau": 5},
                lambda run: all(200 < pulls < 310 for pulls in run.result["pulls"].values()),
            ),
            Preset(
                "Too cold",
                "At τ = 0.01 it is all but greedy: the first arm that pays takes nearly every pull.",
                {"tau": 0.01},
                lambda run: max(run.result["pulls"].values()) > 980 and run.result["pulls"]["3"] < 5,
                seed=1,
            ),
            Preset(
                "Cool it down",
                "Starting hot and cooling learns every arm first, then settles. It loses less than a fixed τ = 0.2.",
                {"tau": 1, "decay": 0.05, "runs": 100},
                lambda run: run.result["regret"] < run.other.result["regret"] / 2,
                Versus({"tau": 0.2, "decay": 0}),
            ),
        ],
        file="pulls",
        rivals=rivals_of("softmax-exploration"),
    ),
]


def softmax_odds(random: Random) -> Question:
    tau, epsilon = random.choice([0.25, 0.5, 2]), random.choice([0.12, 0.18, 0.24, 0.3, 0.6])
    scores = np.array(random.sample([0, 1, 2, 3], 3), dtype=float)
    Q, odds, spread = scores * tau, softmax(scores), epsilon_odds(scores, epsilon, others_only=True)
    powers = np.exp(scores).round(2)
    return Question(
        rf"Three arms have the estimates $Q = {tex(Q)}$. Take $e = 2.72$, $e^2 = 7.39$ and $e^3 = 20.09$.",
        [
            Compute(
                rf"With what chances does softmax pull them, at the temperature $\tau = {tau}$?",
                odds,
                2,
                [
                    Mistake("left out the temperature", softmax(Q), r"The exponent is $Q/\tau$."),
                    Mistake("multiplied by the temperature", softmax(Q * tau), r"Divide $Q$ by $\tau$."),
                    Mistake(
                        "left out the exponential", Q / Q.sum(), r"The weights are $e^{Q/\tau}$, not $Q$."
                    ),
                ],
                [powers / powers.sum()],
            ),
            Compute(
                rf"And ε-greedy with $\epsilon = {epsilon}$, in the form that explores only among the other arms?",
                spread,
                2,
                [
                    Mistake(
                        "used the other form of ε-greedy",
                        epsilon_odds(Q, epsilon),
                        r"Here the greedy arm gets exactly $1 - \epsilon$, and the others share $\epsilon$.",
                    )
                ],
            ),
        ],
        rf"$Q/\tau = {tex(scores)}$, so the weights are ${tex(powers)}$. Dividing by their sum, {tex(powers.sum())}, "
        rf"gives ${tex(odds.round(3))}$."
        "\n\n"
        rf"ε-greedy gives arm {Q.argmax() + 1} the chance $1 - {epsilon}$, "
        rf"and each of the other two ${epsilon}/2$: ${tex(spread)}$.",
        r"Divide by $\tau$, take exponentials, and scale them to add up to 1.",
        LabLink("softmax-exploration", {"tau": tau}, csv(["arm", "reward"], enumerate(Q.tolist(), 1))),
    )


DRILLS = [Drill("softmax-odds", "Softmax and ε-greedy odds", softmax_odds)]
