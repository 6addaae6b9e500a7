"""The Monte Carlo control lab."""

from dataclasses import replace

from numpy.typing import ArrayLike

from algorithms.reinforcement.epsilon_greedy import epsilon_greedy
from algorithms.reinforcement.monte_carlo import Improved, mc_control, returns, visits
from lessons.kit import Moment, Preset, Setup, Versus, count, num
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_free.control import ACTIONS, DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS, WORLD, Control
from lessons.model_free.experience import (
    GAMMA,
    MEAN_OR_ALPHA,
    MOST_ROWS,
    VISITS,
    cut_short,
    mc_working,
    returns_listing,
)
from lessons.model_free.recorded import never_ended
from lessons.views.worlds import MAP, SLIP

RULE = r"Q(s,a) \leftarrow Q(s,a) + (v_t - Q(s,a))/N(s,a)"


def start(setup: Setup) -> Run[Improved]:
    task, alpha, rule = Control(setup, "returns"), setup[MEAN_OR_ALPHA], setup[VISITS]
    gamma = task.setting(GAMMA)

    def show(moment: Moment[Improved]) -> View:
        k, episode, samples, Q = moment.now
        main, *others = task.tables(Q, {episode[sample.t].s for sample in samples})
        charts = [main, *task.progress(moment), *others]
        if not episode:
            return View(
                charts, [RULE], f"Each step plays a whole episode, then uses its {rule}-visit returns."
            )
        s, a = episode[0][:2]
        names = [f"{task.states[move.s]} {task.actions[move.a]}" for move in episode[:MOST_ROWS]]
        charts += [returns_listing(episode, samples, names), task.choices(Q, s, [a])]
        if not samples:
            return View(charts, [RULE], cut_short(episode))
        working, ask = mc_working("Q(s,a)", task.pair(s, a), samples[0], alpha)
        explored = "" if task.record else f", with ε = {num(setup[EPSILON] / k ** task.setting(DECAY))},"
        text = (
            f"Episode {k:,}{explored} took {count(len(episode), 'step')} and gave "
            f"{count(len(samples), f'{rule}-visit return')}. The policy follows the new Q."
        )
        return View(charts, working, text, ask)

    run = task.run(
        Improved(0, (), (), task.Q),
        lambda env, behave: mc_control(env, behave, task.Q, gamma, rule == "first", alpha or None),
        show,
        lambda step: step.Q,
        lambda step: step.episode[-1].end if step.episode else None,
    )

    def track(step: Improved) -> dict[str, ArrayLike]:
        return {**run.track(step), "lost": float(bool(step.episode) and not step.samples)}

    def lost(end: Moment[Improved]) -> float:
        return float(end.values("lost").sum())

    return replace(
        run,
        track=track,
        result=lambda end: {**run.result(end), "thrown_away": round(lost(end))},
        shortfall=run.shortfall if task.record else lambda end: never_ended(lost(end), task.length),
    )


LAB = old_lab(
    "mc-control",
    "Monte Carlo control",
    [
        replace(WORLD, default="maze"),
        replace(EPSILON, default=1),
        replace(DECAY, default=0.3),
        MEAN_OR_ALPHA,
        GAMMA,
        VISITS,
        MANY_EPISODES,
        SLIP,
        MAP,
        MEAN_RUNS,
        ACTIONS,
    ],
    start,
    [mc_control, epsilon_greedy, returns, visits],
    [
        Preset(
            "Blackjack",
            "From wins and losses alone it learns to stick (blue) on 20, and to hit (orange) on 12 against a 7.",
            {"world": "blackjack", "episodes": 30_000, "decay": 0.15},
            lambda run: (
                run.result["policy"]["hard 20 v 10"] == ["stick"]
                and run.result["policy"]["hard 12 v 7"] == ["hit"]
            ),
        ),
        Preset(
            "Fading or fixed ε",
            "A fixed ε = 0.6 goes on paying for its random moves. A fading ε earns more in the end.",
            {"runs": 5},
            lambda run: run.result["mean_of_last_100"] > run.other.result["mean_of_last_100"] + 2,
            Versus({"epsilon": 0.6, "decay": 0}),
        ),
        Preset(
            "Lost on the cliff",
            "Episodes here seldom end in 1,000 steps, so there are no returns to learn from. SARSA needs none.",
            {"world": "cliff", "epsilon": 0.1, "decay": 0, "episodes": 100},
            lambda run: (
                run.end.values("return")[-20:].mean() < -500 < run.other.end.values("return")[-20:].mean()
            ),
            Versus({"alpha": 0.5}, "sarsa"),
        ),
    ],
    file="episodes",
    rivals=["sarsa", "q-learning"],
)
