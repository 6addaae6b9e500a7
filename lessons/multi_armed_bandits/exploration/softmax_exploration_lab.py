"""The lab “Softmax exploration”."""

from algorithms.arrays import Vector
from algorithms.bandits.exploration import (
    Pull,
    boltzmann,
    draw,
    softmax,
)
from lessons.kit import Calc, Moment, Number, Predict, Preset, Setup, Versus, num
from lessons.kit.legacy import Run, View, old_lab
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, chosen_arms, rivals_of
from lessons.multi_armed_bandits.exploration.shared import DECAY, Q0, before_play, charts, fading, update

TAU = Number("tau", 0.2, "The temperature: low is greedy, high is uniform", 0.001, 100)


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


LAB = old_lab(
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
)
