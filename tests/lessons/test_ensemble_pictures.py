"""The pictures of bagging, boosting and the decomposition agree with the numbers of their runs."""

import numpy as np
import pytest

from lessons.kit import Label, Plot, Points, Shares
from lessons.kit.charts import leaves
from tests.course import play
from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe


def panels(lab, step=END, **settings):
    return list(leaves(Player(Recipe(find_lab(lab)).set(settings)).view(step).charts[0]))


def labels(plot):
    return [mark.text for mark in plot.marks if isinstance(mark, Label)]


def test_the_first_stump_s_two_mistakes_share_half_of_the_weight():
    assert sorted(labels(panels("adaboost", 1)[0])) == ["10%→25%"] * 2 + ["6%"] * 8


@pytest.mark.parametrize("flip", [0, 0.2])
def test_the_vote_has_a_cross_for_each_of_its_own_mistakes(flip):
    wrong = play("adaboost", flip=flip).result["training_mistakes"]
    vote = panels("adaboost", flip=flip)[1]
    assert labels(vote).count("✗") == wrong
    assert vote.title.endswith(f": {wrong} wrong")


def test_a_drawn_resample_holds_as_many_points_as_the_data():
    tree = panels("bagging", 3)[0]
    drawn = sum(np.size(mark.x) for mark in tree.marks if isinstance(mark, Points) and not mark.glyph)
    repeats = sum(int(text.removeprefix("×")) - 1 for text in labels(tree) if text != "✗")
    assert drawn + repeats == 15


def test_the_tumours_are_all_drawn_on_the_vote():
    vote = panels("bagging", 1, dataset="tumours")[1]
    assert isinstance(vote, Plot)
    assert sorted(np.size(mark.x) for mark in vote.marks if isinstance(mark, Points)) == [212, 357]


def test_each_bar_holds_the_terms_of_its_own_model():
    bars = [panel for panel in panels("bias-variance") if isinstance(panel, Shares)]
    for bar, degree in zip(bars, (1, 9), strict=True):
        result = play("bias-variance", degree=degree).result
        terms = [result["noise"], result["bias2"], result["variance"]]
        assert [size for _, size, _ in bar.parts] == pytest.approx(terms, abs=5e-4)
