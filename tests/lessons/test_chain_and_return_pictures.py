"""The numbers that the pictures of a chain and of two reward streams show, against sums done by hand."""

import numpy as np
from pytest import approx

from lessons.decision_processes.markov_decision_processes.tanks import TANK_HEIGHT, Tanks
from lessons.decision_processes.returns.streams import Streams
from lessons.kit import Bars, Label


def test_tanks_split_each_chance_into_what_stayed_and_what_arrived():
    P = np.array([[0.8, 0.2, 0], [0, 0.5, 0.5], [1, 0, 0]])
    tanks = Tanks(["good", "worn", "broken"], ["run", "run", "fix"], P)
    marks = tanks.chart(np.array([0.64, 0.26, 0.1]), np.array([0.8, 0.2, 0])).marks
    stayed = [mark.y[0] / TANK_HEIGHT for mark in marks if isinstance(mark, Bars) and mark.colour == 0]
    assert stayed == approx([0.64, 0.1])
    assert "0.8 × 0.2 = 0.16" in [mark.text for mark in marks if isinstance(mark, Label)]


def test_a_long_stream_shows_its_latest_rewards_with_their_own_weights():
    rows = Streams(np.full((20, 2), 128.0), 0.5).chart(8, np.array([255.0, 255.0])).rows
    assert [row.name.split()[1] for row in rows[:6]] == ["r₄", "r₅", "r₆", "r₇", "r₈", "sum"]
    assert [row.marks[-1].high for row in rows[:6]] == [16, 8, 4, 2, 1, 255]
