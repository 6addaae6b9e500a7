"""The markov-chain lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.planning.chains import Spread, next_distribution, state_distributions
from algorithms.problems.grid_world import WORLDS
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Curve,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Text,
    Tracked,
    Versus,
    Working,
    count,
    num,
    numbered,
    unknown,
)
from lessons.views.decision_problems import POLICY, PROBLEM, read_policy
from lessons.views.planner import Planner
from lessons.views.worlds import MAP, SLIP

WORLD = replace(PROBLEM, default="three-states", options=("two-states", "three-states", *WORLDS))
START = Text("start", "", "The first state: its name, or row,column on a grid", "worn")
UPDATE = r"d_{t+1}(s') = \sum_s d_t(s)\, P^\pi(s' \mid s)"
LEGIBLE = 20  # steps of a chain that keeps swinging
PRESETS = [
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
        lambda run: run.end.stopped == "limit" and run.end.step.change == 1,
    ),
]


class MarkovChain(Planner[Spread]):
    title = "A policy makes a chain"
    params = [WORLD, POLICY, START, replace(SLIP, when={"world": "cliff", "policy": "up"}), MAP]
    rules, loops = [next_distribution], [state_distributions]
    formulas = [UPDATE]
    presets = PRESETS
    limit = 1000

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        mdp, names = self.mdp, self.mdp.states
        chosen = setup[POLICY] or ("run,run,fix" if self.world.name == "a machine" else "uniform")
        self.adjusted = {**self.world.adjusted, "policy": chosen}
        self.policy = read_policy(chosen, mdp, self.gamma)
        self.origin = self._first_state(setup[START])
        self.d0 = (np.arange(len(names)) == self.origin).astype(float)
        self.arrivals = mdp.under(self.policy)[0].tocsc()
        self.followed = range(len(names)) if len(names) <= 5 else [self.origin]
        self.labels = [names[s][:10] for s in self.followed]
        if mdp.terminal.any() and len(names) > 5:
            self.labels.append("ended")

    def steps(self, rng: Generator) -> Iterator[Spread]:
        return state_distributions(self.mdp, self.policy, self.d0)

    def picture(self, moment: Moment[Spread]) -> list[Chart]:
        d = moment.now.d if moment.now else self.d0
        return [self.world.chart(f"Chances at t = {moment.n}", d, self.policy > 0), self._over_time(moment)]

    def opening(self) -> str:
        return f"The agent starts in {self.world.place(self.origin)}. Each step moves its chances along the arrows."

    def narration(self, moment: Moment[Spread]) -> str:
        if moment.stopped == "finished":
            return "The chances no longer change: this distribution is stationary, d = dP."
        s = self._gainer(moment)
        place, chance = self.world.place(s), num(moment.step.d[s])
        text = f"After {count(moment.n, 'step')} the agent is in {place} with chance {chance}."
        return f"{text} The chances have not settled." if moment.stopped else text

    def working(self, moment: Moment[Spread]) -> Working:
        calc, _ = self._inflow(moment, self._gainer(moment))
        return [calc]

    def question(self, moment: Moment[Spread]) -> Questions:
        s = self._gainer(moment)
        calc, given = self._inflow(moment, s)
        return [Predict(f"{given} What is its chance after this step?", calc, self._before(moment)[s])]

    def track(self, step: Spread | None) -> Tracked:
        d = step.d if step else self.d0
        chances = [*d[self.followed], d @ self.mdp.terminal]
        return {f"d{index}": float(chance) for index, chance in enumerate(chances[: len(self.labels)])}

    def result(self, end: Moment[Spread]) -> Result:
        return {"distribution": dict(zip(self.mdp.states, end.now.d if end.now else self.d0))}

    def _first_state(self, name: str) -> int:
        if not name:
            return self.world.grid.start if self.world.grid else 0
        if name not in self.mdp.states:
            raise unknown("state", name[:40], self.mdp.states)
        return self.mdp.states.index(name)

    def _before(self, moment: Moment[Spread]) -> Vector:
        return moment.before.d if moment.before else self.d0

    def _gainer(self, moment: Moment[Spread]) -> int:
        """The state whose chance rose most."""
        d = moment.step.d
        return int(np.where(d > 0, d - self._before(moment), -np.inf).argmax())

    def _inflow(self, moment: Moment[Spread], s: int) -> tuple[Calc, str]:
        """The working of state s's chance, and a sentence with its numbers."""
        names, d = self.mdp.states, self._before(moment)
        chance = self.arrivals[:, [s]].toarray().ravel()
        chance[s] += self.mdp.terminal[s]
        sources = np.flatnonzero(chance * d)
        sources = sources[np.argsort(-(chance * d)[sources], kind="stable")]
        main, rest = sources[:3], sources[3:]
        values = numbered("d", d[main]) | numbered("p", chance[main])
        terms = [f"d{i}*p{i}" for i in range(len(main))]
        given = [f"{names[j]} (now @d{i}) with chance @p{i}" for i, j in enumerate(main.tolist())]
        if len(rest):
            values["rest"] = float(chance[rest] @ d[rest])
            terms.append("rest")
            given.append("other states, which bring @rest")
        calc = Calc(UPDATE, " + ".join(terms), moment.step.d[s], values, f"d({names[s]})")
        return calc, f"{names[s]} is reached from {', and from '.join(given)}."

    def _over_time(self, moment: Moment[Spread]) -> Plot:
        labels = list(enumerate(self.labels))
        if moment.n < LEGIBLE or moment.step.change < 0.5:
            curves = [moment.curve(f"d{i}", label, i) for i, label in labels]
            return Plot("Over time", Axis.steps(moment.n, self.limit, "t"), Axis("chance", 0, 1), curves)
        t = np.arange(moment.n - 10, moment.n + 1)  # so many swings would merge into one block
        curves = [Curve(t, moment.values(f"d{i}")[-len(t) :], label, i) for i, label in labels]
        return Plot("The last 10 steps", Axis("t", t[0], t[-1], whole=True), Axis("chance", 0, 1), curves)
