"""The stochastic-game lab."""

import numpy as np

from algorithms.planning.minimax import Round, maximin, minimax_iteration, penalty_duel
from lessons.kit import (
    Axis,
    Calc,
    Choice,
    Curve,
    Grid,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    Tally,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.worlds import GAMMA

LEFT = Number("left", 0.4, "The chance of scoring on the left when the keeper dives left", 0, 1)
RIGHT = Number("right", 0.1, "The chance of scoring on the right when the keeper dives right", 0, 1)
LEAD = Integer("lead", 3, "The lead of goals over misses, or the reverse, that ends the duel", 1, 5)
PLAY = Choice("play", "mixed", "Whether the kicker may choose at random", ("mixed", "pure"))
UNGUARDED = 0.9
MINIMAX = r"V(s) \leftarrow \max_\pi \min_o \sum_a \pi(a)\, Q(s,a,o)"
LIMIT = 1000


def start(setup: Setup) -> Run[Round]:
    gamma, lead, mixed = setup[GAMMA], setup[LEAD], setup[PLAY] == "mixed"
    scores = np.array([[setup[LEFT], UNGUARDED], [UNGUARDED, setup[RIGHT]]])
    P, R = penalty_duel(scores, lead)
    names = [f"{s:+}".replace("-", "−") if s else "0" for s in range(1 - lead, lead)]
    s = len(names) - 1  # one goal from winning, where the first sweep already has a game to solve

    def show(moment: Moment[Round]) -> View:
        now = moment.now
        game, title = (
            (now.Q[s], f"The game at lead {names[s]}") if moment.n else (scores, "The chance of a goal")
        )
        p, value = maximin(game, mixed)
        marks: list[Mark] = [
            Curve([0, 1], game[::-1, o], f"dives {side}", o) for o, side in enumerate(("left", "right"))
        ]
        marks.append(Points([p], [value], "best", "good", "◆"))
        up = Axis("value", min(game.min(), 0) - 0.05, 1.05)
        charts = (
            Plot(title, Axis("chance of kicking left", 0, 1), up, marks),
            Tally("V by lead", names[::-1], now.V[::-1], 1, [0], signed=True),
            Grid(
                title,
                game,
                -1,
                1,
                2,
                rows=["kick L", "kick R"],
                columns=["dive L", "dive R"],
            ),
        )
        if not moment.n:
            text = f"Kicker and keeper pick a side at once. {lead} goals more than misses pays 1, and the reverse −1."
            return View(charts, [MINIMAX], text)
        values = {"p": p, "q": 1 - p} | dict(zip("abcd", game.ravel()))
        calc = Calc(MINIMAX, "min(p*a + q*c, p*b + q*d)", now.V[s], values, f"V({names[s]})")
        plan = f"to go left with chance {num(p, 2)}" if 0 < p < 1 else f"always {'left' if p else 'right'}"
        text = f"The keeper picks the lower line, so the kicker's best {setup[PLAY]} choice is {plan}."
        ask = (
            "Kicking left is worth @a against a dive left and @b against a dive right; kicking right, @c and @d. "
            "The kicker goes left with chance @p. What does the keeper's best reply leave?"
        )
        return View(charts, [calc], text, Predict(ask, calc, moment.before.V[s]))

    return Run(
        first=Round(np.zeros_like(R), np.zeros(len(R)), np.zeros(len(R)), 0),
        steps=lambda rng: minimax_iteration(P, R, gamma, mixed),
        limit=LIMIT,
        show=show,
        result=lambda end: {
            key: {str(state): value for state, value in zip(range(1 - lead, lead), values)}
            for key, values in (("v", end.now.V), ("kick_left", end.now.mix))
        },
        subject="a penalty duel",
    )


LAB = old_lab(
    "stochastic-game",
    "A stochastic game",
    [GAMMA, LEFT, RIGHT, LEAD, PLAY],
    start,
    [minimax_iteration, maximin],
    [
        Preset(
            "Predictable loses",
            "A kicker who never randomises is always guessed, and a winning duel becomes a losing one.",
            {"play": "pure"},
            lambda run: run.result["v"]["0"] < 0 < run.other.result["v"]["0"],
            Versus({"play": "mixed"}),
        ),
        Preset(
            "Nothing to hide",
            "When the left is best whatever the keeper does, the lines do not cross and one fixed kick is optimal.",
            {"left": 0.95},
            lambda run: set(run.result["kick_left"].values()) == {1},
        ),
    ],
)
