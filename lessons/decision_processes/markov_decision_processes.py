"""The markov-chain lab, and drills on trajectories and on estimating a model."""

import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from algorithms.planning.chains import Spread, estimate_model, state_distributions, trajectory_probability
from algorithms.problems.grid_world import WORLDS
from algorithms.problems.mdp import Outcome, from_outcomes
from lessons.kit.charts import Axis, Curve, Plot
from lessons.kit.drill import Drill, Redraw, table
from lessons.kit.errors import unknown
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import Text
from lessons.kit.questions import Compute, Mistake, Question
from lessons.kit.working import Calc, Predict, count, num, numbered, tex
from lessons.views.plans import POLICY, PROBLEM, about, problem, read_policy
from lessons.views.worlds import MAP, SLIP

WORLD = replace(PROBLEM, default="three-states", options=("two-states", "three-states", *WORLDS))
START = Text("start", "", "The first state: its name, or row,column on a grid", "worn")
UPDATE = r"d_{t+1}(s') = \sum_s d_t(s)\, P^\pi(s' \mid s)"
LIMIT = 1000
LEGIBLE = 20  # steps of a chain that keeps swinging


def start(setup: Setup) -> Run[Spread]:
    world, gamma = problem(setup)
    mdp, names = world.mdp, list(world.mdp.states)
    is_machine = world.name == "a machine"
    chosen = setup[POLICY] or ("run,run,fix" if is_machine else "uniform")
    policy = read_policy(chosen, mdp, gamma)
    if setup[START] and setup[START] not in names:
        raise unknown("state", setup[START][:40], names)
    origin = names.index(setup[START]) if setup[START] else world.grid.start if world.grid else 0
    first = Spread(1.0 * (np.arange(len(names)) == origin), 0)
    arrivals = mdp.under(policy)[0].tocsc()
    followed = range(len(names)) if len(names) <= 5 else [origin]
    labels = [names[s][:10] for s in followed] + ["ended"] * bool(mdp.terminal.any() and len(names) > 5)

    def inflow(s: int, before: Spread, now: Spread) -> tuple[Calc, str]:
        chance = arrivals[:, [s]].toarray().ravel()
        chance[s] += mdp.terminal[s]
        sources = np.flatnonzero(chance * before.d)
        sources = sources[np.argsort(-(chance * before.d)[sources], kind="stable")]
        values = numbered("d", before.d[sources[:3]]) | numbered("p", chance[sources[:3]])
        terms = [f"d{i}*p{i}" for i in range(len(sources[:3]))]
        given = [f"{names[j]} (now @d{i}) with chance @p{i}" for i, j in enumerate(sources[:3].tolist())]
        if len(sources) > 3:
            values["rest"] = float(chance[sources[3:]] @ before.d[sources[3:]])
            terms.append("rest")
            given.append("other states, which bring @rest")
        calc = Calc(UPDATE, " + ".join(terms), now.d[s], values, f"d({names[s]})")
        return (
            calc,
            f"{names[s]} is reached from {', and from '.join(given)}. What is its chance after this step?",
        )

    def over_time(moment: Moment[Spread]) -> Plot:
        if moment.n < LEGIBLE or moment.now.change < 0.5:
            curves = [moment.curve(f"d{index}", label, index) for index, label in enumerate(labels)]
            return Plot("Over time", Axis.steps(moment.n, LIMIT, "t"), Axis("chance", 0, 1), curves)
        t = np.arange(moment.n - 10, moment.n + 1)  # so many swings would merge into one block
        curves = [Curve(t, moment.values(f"d{i}")[-len(t) :], label, i) for i, label in enumerate(labels)]
        return Plot("The last 10 steps", Axis("t", t[0], t[-1], whole=True), Axis("chance", 0, 1), curves)

    def show(moment: Moment[Spread]) -> View:
        now = moment.now
        charts = [world.chart(f"Chances at t = {moment.n}", now.d, policy > 0), over_time(moment)]
        if not moment.n:
            text = f"The agent starts in {world.place(origin)}. Each step moves its chances along the arrows."
            return View(charts, [UPDATE], text)
        s = int(np.where(now.d > 0, now.d - moment.before.d, -np.inf).argmax())
        calc, ask = inflow(s, moment.before, now)
        text = (
            f"After {count(moment.n, 'step')} the agent is in {world.place(s)} with chance {num(now.d[s])}."
        )
        if moment.stopped == "finished":
            text = "The chances no longer change: this distribution is stationary, d = dP."
        elif moment.stopped:
            text += " The chances have not settled."
        return View(charts, [calc], text, Predict(ask, calc, moment.before.d[s]))

    def track(step: Spread) -> dict[str, float]:
        chances = [*step.d[followed], step.d @ mdp.terminal]
        return {f"d{index}": float(chance) for index, chance in enumerate(chances[: len(labels)])}

    fields = about(world)
    fields["adjusted"]["policy"] = chosen
    return Run(
        first=first,
        steps=lambda rng: state_distributions(mdp, policy, first.d),
        limit=LIMIT,
        show=show,
        result=lambda end: {"distribution": dict(zip(names, end.now.d))},
        track=track,
        **fields,
    )


LABS = [
    Lab(
        "markov-chain",
        "A policy makes a chain",
        [WORLD, POLICY, START, replace(SLIP, when={"world": "cliff", "policy": "up"}), MAP],
        start,
        [state_distributions],
        [
            Preset(
                "It forgets the start",
                "Starting broken or good, the chances end up the same: 5/8, 2/8 and 1/8.",
                {"start": "broken"},
                lambda run: all(
                    np.allclose(list(each.result["distribution"].values()), [5 / 8, 2 / 8, 1 / 8])
                    for each in (run, run.other)
                ),
                Versus({"start": "good"}),
            ),
            Preset(
                "Never fix",
                "Another policy makes another chain. Here no arrow leaves broken, so it absorbs everything.",
                {"policy": "run"},
                lambda run: run.result["distribution"]["broken"] > 0.999,
            ),
            Preset(
                "It never settles",
                "Two cells send the agent to each other. The chain is periodic, so its chances swap for ever.",
                {"map": "S.", "policy": "right,left"},
                lambda run: run.end.stopped == "limit" and run.end.now.change == 1,
            ),
        ],
        file="mdp",
    )
]


def trajectory(random: Random) -> Question:
    x = [random.choice([0.2, 0.4, 0.5, 0.6, 0.8]) for _ in "AB"]
    rows = [(s, a, random.choice([0.1, 0.2, 0.5, 0.8, 0.9])) for s in "AB" for a in "xy"]
    outcomes: list[Outcome] = [(s, a, to, q, 0) for s, a, p in rows for to, q in (("A", p), ("B", 1 - p))]
    mdp, policy = from_outcomes(outcomes, "AB"), np.array([[p, 1 - p] for p in x])
    states, actions = [0, random.randrange(2), random.randrange(2)], [random.randrange(2) for _ in range(2)]
    answer = trajectory_probability(mdp, policy, states, actions)
    if answer < 0.01:
        raise Redraw
    picks = [policy[s, a] for s, a in zip(states, actions)]
    moves = [mdp.probability[s, a, to] for (s, to), a in zip(pairwise(states), actions)]
    step = next(state_distributions(mdp, policy, np.array([1.0, 0]))).d[1]
    to_b = mdp.probability[0, :, 1]
    written = "A" + "".join(f", {'xy'[a]}, {'AB'[s]}" for a, s in zip(actions, states[1:]))
    product = r" \cdot ".join(tex(p) for pair in zip(picks, moves) for p in pair)
    return Question(
        r"An agent starts in A and follows $\pi$."
        + table(
            ["$s$", "$a$", r"$\pi(a \mid s)$", r"$P(A \mid s,a)$", r"$P(B \mid s,a)$"],
            [[s, a, pick, p, 1 - p] for (s, a, p), pick in zip(rows, policy.ravel())],
        ),
        [
            Compute(
                f"What is the probability of the trajectory {written}?",
                answer,
                4,
                [
                    Mistake("left out the policy", math.prod(moves), "The actions are drawn at random too."),
                    Mistake(
                        "left out the transitions",
                        math.prod(picks),
                        "The next states are drawn at random too.",
                    ),
                ],
            ),
            Compute(
                "What is the probability of being in B after one step?",
                step,
                2,
                [Mistake("left out the policy", to_b.sum(), r"Weigh each action by $\pi(a \mid A)$.")],
            ),
        ],
        rf"Multiply $\pi(a \mid s)$ and $P(s' \mid s,a)$ along the way: ${product} = {tex(answer)}$."
        "\n\nWhen the action is not given, add over it: "
        rf"${tex(x[0])} \cdot {tex(to_b[0])} + {tex(1 - x[0])} \cdot {tex(to_b[1])} = {tex(step)}$.",
        "Each step has two draws: the action, then the next state.",
    )


def estimate(random: Random) -> Question:
    seen: list[tuple[str, str, float, str]] = []
    lines = []
    for _ in range(3):
        states = ["A", *random.choices("AB", k=random.randint(2, 3)), "end"]
        episode = [(s, random.choice("xxy"), random.randint(0, 5), to) for s, to in pairwise(states)]
        lines.append("- " + " ".join(f"{s} ({a}, {r}) →" for s, a, r, _ in episode) + " end")
        seen += episode
    tried = [(r, to) for s, a, r, to in seen if (s, a) == ("A", "x")]
    from_a = [(r, to) for s, _, r, to in seen if s == "A"]
    hits = sum(to == "B" for _, to in tried)
    if len(tried) not in (4, 5) or not hits:
        raise Redraw
    mdp = estimate_model(seen, ["A", "B", "end"])
    x = mdp.actions.index("x")
    p, reward = mdp.expected(np.array([0.0, 1, 0]))[0, x], mdp.R[0, x]
    pooled, why = "pooled the actions", "Count only the times that x was taken in A."
    return Question(
        "In these episodes, each state is followed by (action, reward). Estimate the model by counting, with no "
        "smoothing.\n\n" + "\n".join(lines),
        [
            Compute(
                r"What is $\hat P(B \mid A, x)$?",
                p,
                2,
                [Mistake(pooled, sum(to == "B" for _, to in from_a) / len(from_a), why)],
            ),
            Compute(
                r"What is $\hat R(A, x)$?", reward, 2, [Mistake(pooled, np.mean([r for r, _ in from_a]), why)]
            ),
        ],
        f"Action x was taken in A {len(tried)} times, and led to {', '.join(to for _, to in tried)}. So "
        rf"$\hat P(B \mid A, x) = {hits}/{len(tried)} = {tex(p)}$, and $\hat R(A, x) = "
        f"({' + '.join(tex(r) for r, _ in tried)})/{len(tried)} = {tex(reward)}$.",
        "List every time that x was taken in A, the last step of an episode included.",
    )


DRILLS = [
    Drill("trajectory-probability", "The chance of a trajectory", trajectory),
    Drill("estimate-the-model", "Estimate P and R", estimate),
]
