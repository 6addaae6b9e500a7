import re
import statistics

import numpy as np
import pytest

from algorithms.regression.minkowski import expected_loss
from lessons.errors import InputError
from tests.course import drill, play, write


def test_the_worked_example():
    t, counts, guesses = np.array([1.0, 2, 4, 12]), np.array([2.0, 1, 1, 1]), np.array([4.0, 2, 1])
    totals = [(5 * expected_loss(t, counts, guesses, q)).round().tolist() for q in (2, 1, 1e-9)]
    assert totals == [[86, 106, 131], [16, 14, 15], [4, 4, 3]]


def test_the_deliveries_go_from_mean_to_median_to_mode():
    assert play("minkowski-loss", dataset="deliveries", stride=0.1).end.values("y")[
        [0, 10, -1]
    ] == pytest.approx([5.31, 4, 2], abs=0.005)


def test_a_file_gives_its_own_mean(tmp_path):
    assert play("minkowski-loss", 1, data=write(tmp_path, "x,t\n1,10\n2,20\n3,90")).result[
        "y"
    ] == pytest.approx(40)


def test_many_targets_run_from_the_mean_to_the_median_and_refuse_a_smaller_q(tmp_path):
    targets = [i * i for i in range(2001)]
    data = write(tmp_path, "x,t\n" + "\n".join(f"{t % 7},{t}" for t in targets))
    path = play("minkowski-loss", data=data).end.values("y")
    assert path[[0, -1]] == pytest.approx([statistics.mean(targets), statistics.median(targets)])
    with pytest.raises(InputError, match="at most 2,000"):
        play("minkowski-loss", data=data, q=0.5)


@pytest.mark.parametrize("seed", range(5))
def test_the_drill(seed):
    question = drill("best-constant", seed)
    targets = [int(word) for word in re.findall(r"\d+", question.prompt)]
    wanted = [summary(targets) for summary in (statistics.mean, statistics.median, statistics.mode)]
    assert [part.answer for part in question.parts] == wanted


@pytest.mark.parametrize(
    "text",
    ["a,b,t\n1,5,1\n,6,2\n3,8,3\n4,7,\n5,9,10\n", "t\n1\n2\n3\n10\n"],
    ids=["blank feature", "no feature"],
)
def test_the_lab_reads_only_the_target_of_a_file(tmp_path, text):
    result = play("minkowski-loss", 1, data=write(tmp_path, text)).result
    assert (result["y"], result["median"]) == pytest.approx((4, 2.5))
