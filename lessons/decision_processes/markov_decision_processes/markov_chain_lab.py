"""The markov-chain lab."""

from dataclasses import replace

import numpy as np

from algorithms.planning.chains import Spread, state_distributions
from algorithms.problems.grid_world import WORLDS
from lessons.kit import (
    Axis,
    Calc,
    Curve,
    Moment,
    Plot,
    Predict,
    Preset,
    Setup,
    Text,
    Versus,
    count,
    num,
    numbered,
    unknown,
)
from lessons.kit.legacy import Run, View, old_lab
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


LAB = old_lab(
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
