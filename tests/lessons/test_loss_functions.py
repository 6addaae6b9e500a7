import re
import statistics

import numpy as np
import pytest

from algorithms.regression.minkowski import expected_loss
from lessons.kit.errors import InputError
from tests.course import drill, play, write


def test_the_worked_example():
    t, counts, guesses = np.array([1.0, 2, 4, 12]), np.array([2.0, 1, 1, 1]), np.array([4.0, 2, 1])
    totals = [(5 * expected_loss(t, counts, guesses, q)).round().tolist() for q in (2, 1, 1e-9)]
    assert totals == [[86, 106, 131], [16, 14, 15], [4, 4, 3]]


def test_the_deliveries_go_from_mean_to_median_to_mode():
    assert play("minkowski-loss").end.values("y")[[0, 10, -1]] == pytest.approx([5.31, 4, 2], abs=0.005)


def test_a_file_gives_its_own_mean_and_too_many_targets_are_refused(tmp_path):
    assert play("minkowski-loss", 1, data=write(tmp_path, "x,t\n1,10\n2,20\n3,90")).result[
        "y"
    ] == pytest.approx(40)
    with pytest.raises(InputError, match="at most 1,000"):
        play(
            "minkowski-loss",
            data=write(tmp_path, "x,t\n" + "\n".join(f"{i % 7},{i}" for i in range(1001)), "long.csv"),
        )


@pytest.mark.parametrize("seed", range(5))
def test_the_drill(seed):
    question = drill("best-constant", seed)
    targets = [int(word) for word in re.findall(r"\d+", question.prompt)]
    wanted = [summary(targets) for summary in (statistics.mean, statistics.median, statistics.mode)]
    assert [part.answer for part in question.parts] == wanted
