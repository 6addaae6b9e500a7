import numpy as np
import pytest
from scipy import stats

from lessons.kit import Setup
from lessons.linear_regression.loss_functions.minkowski_loss_lab import MinkowskiLoss
from tests.course import play


def test_the_five_targets_go_from_mean_to_median_to_mode():
    assert play("minkowski-loss").end.values("y")[[0, 2, -1]] == pytest.approx([4, 2, 1])


def test_every_way_along_a_flat_loss_is_right():
    run = play("minkowski-loss", 3, targets="0,1,9,12")
    assert run.end.step.q == 1
    lab = MinkowskiLoss(Setup({"q": 2, "stride": 0.5, "targets": (0, 1, 9, 12)}))
    assert set(lab.question(run.end)[0].right) == {0, 1, 2}


def test_each_line_tried_has_the_likelihood_of_its_residuals():
    x, t = np.arange(3), np.array([1, 2, 6])
    for n in range(1, 5):
        result = play("likelihood", n).result
        w0, w1 = result["w"]
        assert result["log_likelihood"] == pytest.approx(stats.norm(w0 + w1 * x).logpdf(t).sum())


def test_the_joint_model_predicts_the_lesson_s_mean():
    assert play("joint-model", 4, points="1,2;2,3;3,7", query=4).end.step == pytest.approx(9)


def test_a_constant_input_gives_a_flat_line():
    assert play("joint-model", points="0.1,2;0.1,3;0.1,7").result["w"] == pytest.approx([4, 0])
