"""The Monte Carlo prediction lab, and its drill."""

from random import Random

from algorithms.reinforcement.monte_carlo import Evaluated, mc_prediction, returns, visits
from lessons.kit.drill import Drill, Redraw
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import RUNS
from lessons.kit.questions import Compute, Mistake, Question
from lessons.kit.working import count, num, tex
from lessons.model_free import by_hand
from lessons.views.experience import (
    EPISODES,
    GAMMA,
    MEAN_OR_ALPHA,
    MOST_ROWS,
    VISITS,
    cut_short,
    mc_working,
    returns_listing,
    unfinished,
)
from lessons.views.prediction import INITIAL, PROBLEM, evaluation

RETURN = r"v_t = r_{t+1} + \gamma r_{t+2} + \gamma^2 r_{t+3} + \dots"


def start(setup: Setup) -> Run[Evaluated]:
    task, alpha, rule = evaluation(setup), setup[MEAN_OR_ALPHA], setup[VISITS]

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
        unfinished(task.record),
    )


LABS = [
    Lab(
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
]


def mc_estimate(random: Random) -> Question:
    gamma = random.choice([1, 1, 0.5])
    rewards = (-2, -1, 0, 1, 2, 3) if gamma == 1 else (-4, 0, 4, 8)
    recordings = [by_hand.draw_episode(random, length, 2, rewards) for length in (4, 3, 2)]
    episodes = by_hand.episodes_of(recordings)
    if len(set(recordings[0].states)) < 2:
        raise Redraw

    def estimate(first: bool, gamma: float) -> tuple[float, ...]:
        return list(mc_prediction(episodes, (0, 0), gamma, first))[-1].V

    def working(first: bool) -> str:
        steps = list(mc_prediction(episodes, (0, 0), gamma, first))
        used = [[x.G for step in steps for x in step.samples if step.episode[x.t].s == s] for s in (0, 1)]
        return "\n".join(f"- $V({name})$ is the {by_hand.mean_of(G)}." for name, G in zip("AB", used))

    def part(first: bool, other: Mistake) -> Compute:
        answer = estimate(first, gamma)
        slips = by_hand.telling(
            answer,
            Mistake(
                "averaged single rewards", estimate(first, 0), "A return runs to the end of the episode."
            ),
            Mistake(
                "left out the discount", estimate(first, 1), r"Each later reward gains a factor $\gamma$."
            ),
        )
        prompt = f"What are the {'first' if first else 'every'}-visit estimates of $V(A)$ and $V(B)$?"
        return Compute(prompt, answer, 2, [other, *slips])

    G = [returns(episode, gamma) for episode in episodes]
    undiscounted = Mistake(
        "left out the discount", returns(episodes[0], 1), r"Use $v_t = r_{t+1} + \gamma v_{t+1}$."
    )
    every = Mistake(
        "counted every visit", estimate(False, gamma), "Take one return a state from each episode."
    )
    once = Mistake(
        "counted first visits only", estimate(True, gamma), "Each visit gives a return of its own."
    )
    return Question(
        f"A policy gave three episodes, written as state, reward, state, …{by_hand.chains(recordings)}"
        rf"Use Monte Carlo with plain means, and $\gamma = {gamma}$.",
        [
            Compute(
                "What are the returns from the four visits of episode 1, in order?",
                G[0],
                2,
                by_hand.telling(G[0], undiscounted),
            ),
            part(True, every),
            part(False, once),
        ],
        r"Work back from each end, with $v_t = r_{t+1} + \gamma v_{t+1}$. The returns are "
        f"${tex(G[0])}$, ${tex(G[1])}$ and ${tex(G[2])}$.\n\n"
        f"First-visit keeps a state's earliest return in each episode:\n\n{working(True)}\n\n"
        f"Every-visit keeps them all:\n\n{working(False)}",
        "Write the return under every visit first, working back from the end of each episode.",
        by_hand.link("mc-prediction", {"gamma": gamma}, recordings),
    )


DRILLS = [Drill("mc-estimate", "Monte Carlo estimates", mc_estimate)]
