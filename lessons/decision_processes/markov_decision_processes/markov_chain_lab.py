"""The markov-chain lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.planning.chains import Spread, next_distribution, state_distributions
from algorithms.problems.grid_world import WORLDS
from lessons.decision_processes.markov_decision_processes.tanks import Tanks, chance
from lessons.kit import (
    Calc,
    Cell,
    Chart,
    Grid,
    Moment,
    Panels,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Tally,
    Tape,
    Text,
    Tracked,
    Versus,
    Working,
    count,
    num,
    numbered,
    unknown,
)
from lessons.views.decision_problems import POLICY, PROBLEM, GraphWorld, read_policy
from lessons.views.planner import Planner
from lessons.views.worlds import MAP, SLIP

WORLD = replace(PROBLEM, default="three-states", options=("two-states", "three-states", *WORLDS))
START = Text("start", "", "The first state: its name, or row,column on a grid", "worn")
UPDATE = r"d_{t+1}(s') = \sum_s d_t(s)\, P^\pi(s' \mid s)"
RECALLED = 20  # steps in the table of chances
VISIBLE = 5e-4  # the least change that shows in three decimals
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
    idle = "that moved no chance by as much as 0.001"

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
        self.tanks = None
        if isinstance(self.world, GraphWorld):
            actions = ["/".join(self.world.action_names(row > 0)) for row in self.policy]
            self.tanks = Tanks(names, actions, self.arrivals.toarray())

    def steps(self, rng: Generator) -> Iterator[Spread]:
        return state_distributions(self.mdp, self.policy, self.d0)

    def picture(self, moment: Moment[Spread]) -> list[Chart]:
        d = moment.now.d if moment.now else self.d0
        states = self._states(d, self._before(moment) if moment.now else None)
        return [self._over(states, self._table(moment), self._title(moment))]

    def joint_picture(self, moment: Moment[Spread], rival: Rival) -> Chart | None:
        if not (self.tanks and isinstance(rival.lab, MarkovChain)):
            return None
        tables = [self._table(moment), rival.lab._table(rival.moment)]
        titled = [replace(table, title=f"Chances with {name}") for table, name in zip(tables, rival.names)]
        return Panels(titled, down=True)

    def difference(self, moment: Moment[Spread], rival: Rival) -> str:
        if not isinstance(rival.lab, MarkovChain) or rival.lab.mdp.states != self.mdp.states:
            return "The two chains have different states."
        theirs = rival.moment.now.d if rival.moment.now else rival.lab.d0
        gap = np.abs((moment.now.d if moment.now else self.d0) - theirs)
        if gap.max() < VISIBLE:
            return "Both runs now give every state the same chance."
        return f"The runs differ most in {self.world.place(int(gap.argmax()))}, by {chance(gap.max())}."

    def changes(self, step: Spread) -> bool:
        return bool(step.change >= VISIBLE)

    def opening(self) -> str:
        start = f"The agent starts in {self.world.place(self.origin)}."
        key = " The policy's action is in brackets." if self.tanks else ""
        return f"{start}{key} Each step moves the chances d along the arrows."

    def narration(self, moment: Moment[Spread]) -> str:
        if moment.stopped == "finished":
            return "The chances no longer change: this distribution is stationary, d = dP."
        s = self._gainer(moment)
        place, d = self.world.place(s), num(moment.step.d[s])
        text = f"After {count(moment.n, 'step')} the agent is in {place} with chance {d}."
        return f"{text} The chances have not settled." if moment.stopped else text

    def working(self, moment: Moment[Spread]) -> Working:
        return [self._inflow(moment, self._gainer(moment))[0]]

    def question(self, moment: Moment[Spread]) -> Questions:
        s, before, d, tanks = self._gainer(moment), self._before(moment), moment.step.d, self.tanks
        calc, given = self._inflow(moment, s)
        if not self.changes(moment.step):
            return []
        if tanks is None:
            return [Predict(f"{given} What is its chance after this step?", calc, before[s])]
        gains = d - before
        tied = np.flatnonzero(gains > gains.max() - 4 * VISIBLE).tolist()
        why = f"The chance of {tanks.names[s]} rises most: more flows in than flows out."
        asked = replace(
            tanks.chart(before), title=f"The chances at t = {moment.n - 1}. Where do they flow next?"
        )
        seen = {
            name: np.asarray(value).round(3) for name, value in calc.values.items() if name.startswith("d")
        }
        return [
            Pick(
                "Whose chance rises most in the next step?", tanks.names, tied, tanks.spots(), 0, why, asked
            ),
            Predict(
                f"What is the chance of {tanks.names[s]} after the next step?",
                calc,
                before[s],
                seen,
                with_guess=lambda guess: self._over(
                    tanks.chart(d, before, tanks.guess(s, guess[0])),
                    self._table(moment),
                    self._title(moment),
                ),
            ),
        ]

    def track(self, step: Spread | None) -> Tracked:
        d = step.d if step else self.d0
        chances = [*d[self.followed], d @ self.mdp.terminal]
        return {f"d{index}": float(value) for index, value in enumerate(chances[: len(self.labels)])}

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
        p = self.arrivals[:, [s]].toarray().ravel()
        p[s] += self.mdp.terminal[s]
        sources = np.flatnonzero(p * d)
        sources = sources[np.argsort(-(p * d)[sources], kind="stable")]
        main, rest = sources[:3], sources[3:]
        values = numbered("d", d[main]) | numbered("p", p[main])
        terms = [f"d{i}*p{i}" for i in range(len(main))]
        given = [f"{names[j]} (now @d{i}) with chance @p{i}" for i, j in enumerate(main.tolist())]
        if len(rest):
            values["rest"] = float(p[rest] @ d[rest])
            terms.append("rest")
            given.append("other states, which bring @rest")
        colours: dict[str, int | str] = {
            f"{letter}{i}": 0 if j == s else "now" for i, j in enumerate(main) for letter in "dp"
        }
        calc = Calc(UPDATE, " + ".join(terms), moment.step.d[s], values, f"d({names[s]})", colours)
        return calc, f"{names[s]} is reached from {', and from '.join(given)}."

    def _title(self, moment: Moment[Spread]) -> str:
        if moment.now is None:
            return f"t = 0: all of the chance is in {self.world.place(self.origin)}"
        if moment.stopped == "finished":
            return "Stationary: each state gains as much as it loses, so no chance changes"
        if moment.stopped:
            return f"t = {moment.n}: the chances have not settled"
        return f"t = {moment.n}: each state passes on its chance × P along its arrows"

    def _states(self, d: Vector, before: Vector | None) -> Chart:
        if self.tanks:
            return self.tanks.chart(d, before)
        if self.world.grid is None:
            return Tally("", self.mdp.states, d, 1, [int(d.argmax())])
        grid = self.world.chart("", d, self.policy > 0)
        assert isinstance(grid, Grid)
        return grid

    def _over(self, states: Chart, table: Tape, title: str) -> Panels:
        return Panels([states, table], [15 - len(table.names), 1 + len(table.names)], down=True, title=title)

    def _table(self, moment: Moment[Spread]) -> Tape:
        """The latest chances. Once they have settled, it ends with three equal columns."""
        chances = np.array([moment.values(f"d{i}") for i in range(len(self.labels))])
        last = moment.n
        if moment.stopped == "finished":
            moving = np.flatnonzero(np.diff(chances.round(3)).any(axis=0))
            last = min(last, int(moving.max(initial=0)) + 3)
        first = max(last - RECALLED, 0)
        cells = [
            [Cell(chance(value).center(5), "text", 0, 0.6 * value) for value in row[first : last + 1]]
            for row in chances
        ]
        if last < moment.n:
            cells = [[*row, Cell("…")] for row in cells]
        return Tape(
            "", self.labels, cells, last - first if last == moment.n else None, first=first, label="time t"
        )
