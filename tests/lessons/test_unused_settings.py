"""How a setting with no effect is refused."""

from dataclasses import replace

import pytest

from lessons.errors import InputError
from tests.course import write
from tutor.check.samples import RICH
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe, read_versus
from tutor.playback.session import Session


def test_a_refusal_says_why_the_setting_has_no_effect(tmp_path):
    variance = Recipe(find_lab("bias-variance"))
    with pytest.raises(InputError, match="'k' has no effect here; it has one with model=k-NN"):
        Player(variance.set({"k": 5}))
    moons = Recipe(find_lab("perceptron")).set({"dataset": "moons"})
    with pytest.raises(InputError, match=r"'dataset' has no effect .* comes from mine\.csv"):
        Player(replace(moons, data=write(tmp_path, RICH["table"][0], "mine.csv")))
    with pytest.raises(InputError, match="'dataset' has no effect once 'points' is set"):
        Player(moons.set({"points": "0,0,0;1,1,1"}))


def test_a_comparison_takes_a_setting_that_either_run_uses():
    recipe = Recipe(find_lab("bias-variance"), versus=read_versus(["model=k-NN"])).set({"k": 5})
    assert Player(recipe).recipe.settings == {"k": "5"}
    with pytest.raises(InputError, match="'k' has no effect"):
        Player(Recipe(recipe.lab, versus=read_versus(["k=5"])))


def test_in_the_app_a_change_drops_the_settings_that_it_leaves_unused():
    session = Session(Recipe(find_lab("perceptron")).set({"dataset": "moons", "samples": 20, "alpha": 2}))
    session.restart(session.recipe.set({"dataset": "tumours"}))
    assert session.recipe.settings == {"alpha": "2", "dataset": "tumours"}
    with pytest.raises(InputError, match="'samples' has no effect"):
        session.restart(session.recipe.set({"samples": 20}))
