"""The lab in which the learner, or a policy, is the agent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.planning.bellman import action_values, best_actions, evenly
from algorithms.planning.value_iteration import optimal_values
from algorithms.problems.experience import (
    LONGEST,
    TERMINAL,
    Dynamics,
    Simulator,
    Transition,
    sampling,
    scalar_random,
)
from algorithms.reinforcement.agent_loop import Turn, add_reward, agent_loop
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Grid,
    InputError,
    Knob,
    Lab,
    Moment,
    Moves,
    Panels,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Text,
    Tracked,
    count,
    num,
)
from lessons.paradigms.reinforcement_learning.loop_picture import (
    REWARD,
    loop,
    paid,
    reached,
    state_names,
    transitions,
)
from lessons.views.board import Board, signed
from lessons.views.worlds import GAMMA, MAP, SLIP, WORLD, grid_world

KEYS = "jikl"  # in the order of a grid's actions: left, up, down, right
RETURN = r"v = r_1 + \gamma r_2 + \gamma^2 r_3 + \dots"
AGENTS = {
    "you": "You are the agent ◉. Press i, j, k or l to go up, left, down or right, and see what each move pays.",
    "random": "This agent picks its moves at random. It gathers experience, but makes no use of it.",
    "short-sighted": "This agent takes the move with the best immediate reward, and breaks ties at random.",
    "optimal": "This agent takes the move with the highest Q*. Each cell shows the return that it expects.",
}


def read_moves(text: str) -> list[int]:
    if set(text.lower()) - set(KEYS):
        raise InputError("Write moves with the letters i (up), j (left), k (down) and l (right).")
    return [KEYS.index(key) for key in text.lower()]


AGENT = Choice("agent", "you", "Who finishes the episode after your moves", tuple(AGENTS))
MOVES = Text("moves", "", "Your moves so far: i up, j left, k down, l right", "llilllj", read_moves)
PRESETS = [
    Preset(
        "The best policy",
        "Following the highest Q* reaches the goal in 7 moves, the fewest possible.",
        {"agent": "optimal"},
        lambda run: run.result["moves"] == 7 and run.result["return"] > 0,
    ),
    Preset(
        "Grab what you can",
        "Every safe move pays −1, so the next reward gives no direction. This agent wanders.",
        {"agent": "short-sighted"},
        lambda run: run.result["moves"] > 20 and run.result["return"] < 0,
    ),
    Preset(
        "On ice",
        "Here a move may slip sideways, so a fixed list of moves is no use. A policy covers every cell.",
        {"agent": "optimal", "world": "slippery", "slip": 0.5},
        lambda run: run.result["moves"] > 5 and run.end.step.recent[-1].r == 1,
        seed=1,
    ),
]


class AgentLoop(Lab[Turn]):
    title = "The agent and its environment"
    params = [AGENT, WORLD, GAMMA, SLIP, MOVES, MAP]
    rules, loops = [add_reward], [agent_loop]
    formulas = [RETURN]
    presets = PRESETS
    knob = Knob(GAMMA, "γ", (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1))
    moves = Moves("moves", "ijkl", "move")

    def __init__(self, setup: Setup) -> None:
        self.world = world = grid_world(setup, setup[WORLD])
        self.gamma, self.who, self.typed = setup[GAMMA], setup[AGENT], read_moves(setup[MOVES])
        assert world.grid
        mdp, self.origin = world.mdp, world.grid.start
        self.dynamics = Dynamics(mdp, np.asarray(np.arange(len(mdp.states)) == self.origin, dtype=float))
        self.V = optimal_values(mdp, self.gamma) if self.who == "optimal" else np.zeros(len(mdp.states))
        best = best_actions(action_values(mdp, self.V, self.gamma), mdp.allowed)
        self.liked = mdp.allowed if self.who == "random" else best
        self.limit, self.subject = len(self.typed) + LONGEST, world.name
        self.adjusted, self.editable = world.adjusted, world.editable

    def steps(self, rng: Generator) -> Iterator[Turn]:
        random, keys = scalar_random(rng), iter(self.typed)
        policy = sampling(evenly(self.liked), random)
        environment = Simulator(self.dynamics, len(self.typed) + 1, random)
        turns = agent_loop(
            environment, lambda s: next(keys, None if self.who == "you" else policy(s)), self.gamma
        )
        for n, turn in enumerate(turns, 1):
            yield turn
            if turn.recent[-1].end and n >= len(self.typed):
                return

    def picture(self, moment: Moment[Turn]) -> list[Chart]:
        turn, states = moment.now, state_names(self.world)
        if turn is None:
            board, circle = self._board(self.origin, ()), loop(states[self.origin])
        else:
            move = turn.recent[-1]
            board = self._board(reached(move), turn.recent)
            circle = loop(
                states[move.s], self.world.mdp.actions[move.a], states[reached(move)], signed(move.r)
            )
        data = transitions(self.world, turn, moment.values("return"), self.gamma)
        return [self._layout(self._title(turn), board, circle, data)]

    def track(self, step: Turn | None) -> Tracked:
        return {"return": step.G if step else 0}

    def difference(self, moment: Moment[Turn], rival: Rival) -> str:
        first, second = (num(at.values("return")[-1]) for at in (moment, rival.moment))
        return f"The return so far is {first} with {rival.names[0]}, and {second} with {rival.names[1]}."

    def joint_picture(self, moment: Moment[Turn], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, AgentLoop):
            return None
        boards = []
        for lab, turn, name in zip((self, rival.lab), (moment.now, rival.moment.now), rival.names):
            board = lab._board(reached(turn.recent[-1]), turn.recent) if turn else lab._board(lab.origin, ())
            boards.append(replace(board, title=name))
        return Panels(boards)

    def _layout(self, title: str, board: Chart, circle: Chart, data: Chart) -> Panels:
        return Panels([Panels([board, circle], [47, 31]), data], [8, 7], down=True, title=title)

    def _board(self, cell: int, recent: Sequence[Transition]) -> Grid:
        optimal = self.who == "optimal"
        grid = self.world.chart("", self.V, self.liked if optimal else None, agent=cell)
        assert isinstance(grid, Grid)
        return grid if optimal else paid(grid, self.world, recent)

    def _title(self, turn: Turn | None) -> str:
        if turn is None:
            if self.who == "you":
                return "You are the agent ◉. Choose an action: i up, j left, k down or l right"
            return f"The {self.who} agent ◉ is about to choose its first action"
        move = turn.recent[-1]
        if move.end:
            moves = count(move.end.length, "move")
            return f"The episode is over after {moves}. Its return is v = {num(turn.G)}"
        action, state = self.world.mdp.actions[move.a], state_names(self.world)[reached(move)]
        return f"The agent chose {action}. The environment answered: state {state}, reward {signed(move.r)}"

    def opening(self) -> str:
        return AGENTS[self.who]

    def narration(self, moment: Moment[Turn]) -> str:
        move = moment.step.recent[-1]
        action, place = self.world.mdp.actions[move.a], self.world.place(reached(move))
        text = f"The agent chose {action}. It was paid {num(move.r)}, and is now in {place}."
        if not move.end:
            return text
        how = "ended" if move.s_next == TERMINAL else "was cut short"
        again = " Your next move starts another." if self.who == "you" else ""
        return f"{text} The episode {how} after {count(move.end.length, 'move')}.{again}"

    def working(self, moment: Moment[Turn]) -> list[Calc]:
        turn = moment.step
        values = {"v": turn.before, "gamma": self.gamma, "t": turn.t, "r": turn.recent[-1].r}
        return [Calc(RETURN, "v + gamma^t*r", turn.G, values, "v", {"r": REWARD})]

    def question(self, moment: Moment[Turn]) -> Questions:
        turn, mdp, names = moment.step, self.world.mdp, state_names(self.world)
        move, board = turn.recent[-1], Board(self.world)
        prompt = f"Move {turn.t + 1} pays @r, and γ = @gamma. What is the return after it?"
        earlier = moment.before if turn.t else None
        data = transitions(self.world, earlier, moment.values("return")[:-1], self.gamma)
        action = mdp.actions[move.a]
        asked = self._layout(
            f"Move {turn.t + 1}: the agent chooses {action}. What will the environment answer?",
            self._board(move.s, earlier.recent if earlier else ()),
            loop(names[move.s], action),
            data,
        )
        seen = {"v": float(f"{turn.before:.3g}")}
        number = Predict(prompt, self.working(moment)[0], turn.before, seen, asked)
        if not board.walkable:
            return [number]
        cells = np.flatnonzero(self.world.tags.ravel() != "#").tolist()
        options, spots = [names[s] for s in cells], [board.cell(s) for s in cells]
        right = [cells.index(reached(move))]
        return [Pick("Which cell is the next state?", options, right, spots, picture=asked), number]

    def result(self, end: Moment[Turn]) -> Result:
        return {"return": end.now.G, "moves": end.now.t + 1} if end.now else {"return": 0, "moves": 0}
