"""The Monte Carlo prediction lab."""

from algorithms.reinforcement.monte_carlo import Evaluated, mc_prediction, returns, visits
from lessons.kit import RUNS, Moment, Preset, Setup, Versus, count, num
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_free.experience import (
    EPISODES,
    GAMMA,
    MEAN_OR_ALPHA,
    MOST_ROWS,
    VISITS,
    cut_short,
    mc_working,
    returns_listing,
)
from lessons.model_free.prediction import INITIAL, PROBLEM, evaluation

RETURN = r"v_t = r_{t+1} + \gamma r_{t+2} + \gamma^2 r_{t+3} + \dots"


def start(setup: Setup) -> Run[Evaluated]:
    task, alpha, rule = evaluation(setup, "returns"), setup[MEAN_OR_ALPHA], setup[VISITS]

    def show(moment: Moment[Evaluated]) -> View:
        episode, samples, V = moment.now
        charts = [task.chart(V, {episode[sample.t].s for sample in samples}), *task.progress(moment, V)]
        if not episode:
            return View(
                charts, [RETURN], f"Each step plays a whole episode, then uses its {rule}-visit returns."
            )
        charts.append(returns_listing(episode, samples, [task.place(m.s) for m in episode[:MOST_ROWS]]))
        if not samples:
            return View(charts, [RETURN], cut_short(episode))
        name = task.place(episode[0].s)
        working, ask = mc_working("V(s)", f"V({name})", samples[0], alpha)
        again = sum(episode[sample.t].s == episode[0].s for sample in samples) - 1
        text = (
            f"The episode took {count(len(episode), 'step')} from {name}, and returned {num(samples[0].G)}. "
            f"It gave {count(len(samples), f'{rule}-visit return')}"
        )
        return View(charts, working, text + (f", {again:,} more of them to {name}." if again else "."), ask)

    return task.run(
        Evaluated((), (), task.V),
        lambda rng: mc_prediction(task.episodes(rng), task.V, setup[GAMMA], rule == "first", alpha or None),
        show,
        lambda step: (step.V, step.episode[-1].end if step.episode else None),
    )


LAB = old_lab(
    "mc-prediction",
    "Monte Carlo prediction",
    [PROBLEM, VISITS, MEAN_OR_ALPHA, GAMMA, EPISODES, INITIAL, RUNS],
    start,
    [mc_prediction, returns, visits],
    [
        Preset(
            "First or every",
            "Both errors shrink towards 0. Every-visit uses more returns, but one episode's are much alike.",
            {"runs": 30},
            lambda run: max(run.result["error"], run.other.result["error"]) < 0.08,
            Versus({"visits": "every"}),
        ),
        Preset(
            "Blackjack",
            "With no model of the cards, playing alone shows that sticking on 20 pays only from 20 or 21.",
            {"problem": "blackjack", "episodes": 20_000},
            lambda run: run.result["v"]["hard 20 v 10"] > 0.3 and run.result["v"]["hard 19 v 10"] < -0.5,
        ),
        Preset(
            "Never settling",
            "With a fixed α = 0.3 the last few returns dominate, so the error stops falling. The mean goes on.",
            {"alpha": 0.3, "runs": 30},
            lambda run: run.result["error"] > 2 * run.other.result["error"],
            Versus({"alpha": "1/N"}),
        ),
    ],
    file="episodes",
    rivals=["td-prediction", "n-step-td", "td-lambda"],
)
