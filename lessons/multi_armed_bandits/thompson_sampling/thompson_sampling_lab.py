"""The Thompson sampling lab."""

import numpy as np

from algorithms.bandits.thompson import Belief, BetaBelief, GaussianBelief, Pull, thompson
from lessons.kit import (
    Axis,
    Calc,
    Curve,
    InputError,
    Label,
    Mark,
    Moment,
    Numbers,
    Plot,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, Arms, chosen_arms, rivals_of

PRIOR = Numbers(
    "prior", (1, 1), "α and β of every arm's Beta prior; Gaussian arms use N(0, 1)", "2,5", 0.1, 1000, 2
)
MOST_CURVES = 6


def belief_for(setup: Setup, arms: Arms) -> Belief:
    if setup[BANDIT] in ("gaussian", "testbed"):
        return GaussianBelief()
    if not arms.binary:
        raise InputError(
            f"A Beta posterior needs rewards of 0 or 1, and {arms.name} has others; set bandit=gaussian."
        )
    if len(setup[PRIOR]) == 1:
        raise InputError("prior needs two numbers, α and β, such as 1,1.")
    return BetaBelief(*setup[PRIOR])


def start(setup: Setup) -> Run[Pull]:
    arms = chosen_arms(setup)
    belief, nothing = belief_for(setup, arms), np.zeros(len(arms.counts))
    first = Pull(arms.played, arms.totals, nothing.astype(np.intp), nothing, arms.counts, arms.totals)
    x = (
        Axis("mean reward", 0, 1)
        if arms.binary
        else Axis.around("mean reward", arms.means, [-2.5, 2.5], margin=0.1)
    )
    across = x.across(161)[1:-1]
    rule = (
        r"\theta_i \sim \text{Beta}(\alpha_i, \beta_i)"
        if arms.binary
        else r"\theta_i \sim N(m_i, 1/(N_i + 1))"
    )
    rule += r", \quad a_t = \argmax_i \theta_i"

    def posteriors(moment: Moment[Pull]) -> Plot:
        """The posteriors that this round drew from, with each arm's name at its draw."""
        N, total, draws = moment.before.counts[0], moment.before.totals[0], moment.now.draws[0]
        shown = sorted(np.argsort(-draws, kind="stable")[:MOST_CURVES].tolist())
        marks: list[Mark] = [Rule(x=draws.max(), colour="warning")] if moment.n else []
        peak = 2.0
        for arm in shown:
            at = np.sort(np.append(across, np.clip(belief.mean(N[arm], total[arm]), across[0], across[-1])))
            density = belief.density(at, N[arm], total[arm])
            peak = max(peak, float(density.max()))
            marks.append(Curve(at, np.where(density > 0.02, density, np.nan), arms.names[arm], arm % 8))
        top = 2 ** (np.ceil(2 * np.log2(1.15 * peak)) / 2)
        if moment.n:
            marks += [
                Label(draws[arm], top, f"▼{arms.names[arm][:2]}", arm % 8)
                for arm in sorted(shown, key=draws.item)
            ]
        title = (
            "Posteriors, and a draw ▼ from each"
            if len(shown) == len(N)
            else f"The {len(shown)} highest draws ▼"
        )
        return Plot(title if moment.n else "Beliefs about the means", x, Axis("density", 0, top), marks)

    def show(moment: Moment[Pull]) -> View:
        now, charts = moment.now, [posteriors(moment), arms.regret_plot(moment), *arms.more_charts(moment)]
        if not moment.n:
            return View(
                charts, [rule], "Each round draws one value from every arm's curve, and pulls the highest."
            )
        arm, r = int(now.arm[0]), now.reward[0]
        N, total, name = moment.before.counts[0], moment.before.totals[0], arms.names[arm]
        means, after = belief.mean(N, total), (now.counts[0, arm], now.totals[0, arm])
        text = f"Arm {name} drew the highest value, {num(now.draws[0, arm])}"
        if means[arm] < means.max():
            text += f", though arm {arms.names[int(means.argmax())]} has a better posterior mean"
        text += f". It paid {num(r)}"
        if arms.binary:
            (a, b), (alpha, beta) = belief.posterior(N[arm], total[arm]), belief.posterior(*after)
            formula = r"\text{mean} = (\alpha + r)/(\alpha + \beta + 1)"
            calc = Calc(formula, "(a + r)/(a + b + 1)", belief.mean(*after), {"a": a, "b": b, "r": r})
            text += f", so Beta({a:g},{b:g}) becomes Beta({alpha:g},{beta:g})"
            prompt = f"Arm {name} has the posterior Beta(@a, @b), and pays @r."
        else:
            values = {"total": total[arm], "r": r, "N": N[arm]}
            calc = Calc(r"m = (\text{total} + r)/(N + 2)", "(total + r)/(N + 2)", belief.mean(*after), values)
            prompt = (
                "From the prior N(0, 1), with noise of variance 1, "
                f"arm {name} has paid @total in @N pulls, and now pays @r."
            )
        return View(
            charts, [rule, calc], f"{text}.", Predict(f"{prompt} What is its new posterior mean?", calc)
        )

    def result(end: Moment[Pull]) -> dict[str, object]:
        """The posterior is the one that the last round drew from: with a file, that of its rows."""
        keys = ("alpha", "beta") if arms.binary else ("mean", "deviation")
        pairs = zip(*belief.posterior(end.before.counts[0], end.before.totals[0]))
        drawn_from = {name: dict(zip(keys, pair)) for name, pair in zip(arms.names, pairs)}
        return {"drawn_from": drawn_from, **arms.result(end)}

    return arms.run(
        first, lambda rng: thompson(arms.bandit(rng), arms.counts, arms.totals, belief, rng), show, result
    )


LAB = old_lab(
    "thompson-sampling",
    "Thompson sampling",
    [BANDIT, MEANS, PRIOR, PULLS, MANY_RUNS],
    start,
    [thompson, BetaBelief.draw, BetaBelief.posterior],
    [
        Preset(
            "A clear winner",
            "The best arm's curve becomes a spike. The others stay wide: it is enough to know that they are worse.",
            {"means": "0.2,0.4,0.8", "pulls": 300},
            lambda run: run.result["pulls"]["3"] > 260,
        ),
        Preset(
            "Against UCB1",
            "Over 100 runs both regrets bend like ln t, and Thompson's is under half of UCB1's.",
            {"runs": 100, "pulls": 2000},
            lambda run: run.result["regret"] < run.other.result["regret"] / 2,
            Versus(lab="ucb1"),
        ),
        Preset(
            "A gloomy prior",
            "Beta(1, 50) is sure that every arm is poor, "
            "so the first to pay looks wonderful and the rest go untried.",
            {"prior": "1,50", "runs": 100},
            lambda run: run.result["regret"] > 3 * run.other.result["regret"],
            Versus({"prior": "1,1"}),
        ),
    ],
    file="pulls",
    rivals=rivals_of("thompson-sampling"),
)
