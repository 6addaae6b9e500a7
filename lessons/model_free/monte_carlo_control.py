"""The Monte Carlo control lab, and its drill."""

from dataclasses import replace
from random import Random

import numpy as np

from algorithms.reinforcement.epsilon_greedy import action_chances, epsilon_greedy
from algorithms.reinforcement.monte_carlo import Improved, mc_control, returns, visits
from lessons.kit.drill import Drill, table
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.questions import Compute, Mistake, Question
from lessons.kit.working import count, factor, num, tex
from lessons.model_free import importance_sampling
from lessons.views.control import DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS, WORLD, Control
from lessons.views.experience import (
    GAMMA,
    MEAN_OR_ALPHA,
    MOST_ROWS,
    VISITS,
    cut_short,
    mc_working,
    returns_listing,
    unfinished,
)
from lessons.views.worlds import MAP, SLIP

RULE = r"Q(s,a) \leftarrow Q(s,a) + (v_t - Q(s,a))/N(s,a)"


def start(setup: Setup) -> Run[Improved]:
    task, alpha, rule = Control(setup), setup[MEAN_OR_ALPHA], setup[VISITS]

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
        explored = "" if task.record else f", with ε = {num(setup[EPSILON] / k ** setup[DECAY])},"
        text = (
            f"Episode {k:,}{explored} took {count(len(episode), 'step')} and gave "
            f"{count(len(samples), f'{rule}-visit return')}. The policy follows the new Q."
        )
        return View(charts, working, text, ask)

    return task.run(
        Improved(0, (), (), task.Q),
        lambda env, behave: mc_control(env, behave, task.Q, setup[GAMMA], rule == "first", alpha or None),
        show,
        lambda step: step.Q,
        lambda step: step.episode[-1].end if step.episode else None,
        unfinished(task.record),
    )


LABS = [
    Lab(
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
    ),
    importance_sampling.LAB,
]


def epsilon_greedy_odds(random: Random) -> Question:
    size, epsilon = random.choice(
        [(2, 0.1), (2, 0.3), (3, 0.3), (3, 0.6), (4, 0.2), (4, 0.4), (5, 0.1), (5, 0.5)]
    )
    Q = np.array(random.sample(range(-4, 11), size), dtype=float)
    best = np.arange(size) == Q.argmax()
    chances = np.array(action_chances(tuple(Q), epsilon))
    others_only = np.where(best, 1 - epsilon, epsilon / (size - 1))
    name, why = (
        "left the best action out of the random draw",
        r"The best action also gets its $\epsilon/|A|$.",
    )
    greedy = Mistake("took the best value", Q.max(), "The policy sometimes takes the other actions too.")
    terms = " + ".join(rf"{tex(p)} \cdot {factor(q)}" for p, q in zip(chances, Q))
    return Question(
        rf"With chance $\epsilon = {epsilon}$ a policy draws evenly from all the actions, the best one included. "
        "Otherwise it is greedy. In state $s$:"
        + table(["action", *(f"$a_{i + 1}$" for i in range(size))], [["$Q(s,a)$", *Q]]),
        [
            Compute(
                "What is the chance of each action, in order?", chances, 2, [Mistake(name, others_only, why)]
            ),
            Compute(
                r"What is $\sum_a \pi(a \mid s)\, Q(s,a)$, the value that it expects in $s$?",
                chances @ Q,
                2,
                [Mistake(name, others_only @ Q, why), greedy],
            ),
        ],
        rf"Each action gets $\epsilon/|A| = {tex(epsilon / size)}$, and the best gets $1 - \epsilon$ on top, "
        f"so the chances are ${tex(chances)}$.\n\nThe expected value is ${terms} = {tex(chances @ Q)}$.",
        r"Share $\epsilon$ among all the actions first, then give the rest to the best.",
    )


DRILLS = [Drill("epsilon-greedy-odds", "ε-greedy chances", epsilon_greedy_odds), importance_sampling.DRILL]
