"""A setting that a lab accepts changes the run; any other is refused. Select some labs with -k."""

from dataclasses import replace
from functools import cache

import pytest

from lessons.errors import InputError
from lessons.kit.params import Choice, Integer, Number
from lessons.model_free.control import ACTIONS
from tests.course import write
from tests.lessons.test_every_lab import picture, playable, result, rows
from tutor.course.contents import lab_lessons
from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe, read_versus
from tutor.playback.session import Session

# Each is rich enough for every setting that applies to a file to change something.
FILES = {
    "table": [
        "a,b,t\n" + rows(40, lambda i: f"{i % 7 + 2 * (i % 2)},{i * i % 11 - i % 2},{i % 2}"),
        "x,t\n" + rows(24, lambda i: f"{i / 4},{i * i % 11 + i}"),
    ],
    "corpus": [
        "label,text\n"
        + rows(
            60,
            lambda i: (
                f"{['ham', 'spam'][i % 2]},{['see you soon', 'mortgage prize'][i % 2]} now now w{i % 5}"
            ),
        )
    ],
    "mdp": [
        "state,action,next_state,probability,reward\n"
        + rows(6, lambda i: f"s{i},stay,s{i},1,0.1\ns{i},go,s{(i + 1) % 6},0.8,{i}\ns{i},go,end,0.2,0")
    ],
    "episodes": [
        "episode,state,action,reward\n0,C,l,1\n"
        + rows(24, lambda i: f"{i // 6},{'AB'[i * i % 5 % 2]},{'lr'[i % 7 % 2]},{i % 4}")
    ],
    "pulls": [
        "arm,reward\n" + rows(11, lambda i: f"{'ab'[i % 3 % 2]},{i % 5 / 4}"),
        "arm,reward\n" + rows(12, lambda i: f"{'ab'[i % 3 % 2]},{i % 5 % 2}"),
    ],
}
WEATHER = "sky,wind,heat,play\n" + rows(
    12, lambda i: f"{['fog', 'sun'][i % 2]},{['calm', 'gale'][i % 3 % 2]},{i % 5},{i % 4 // 2}"
)


def other_values(param):
    if isinstance(param, Choice):
        return param.options
    if isinstance(param, Number | Integer):
        return [param.nudge(param.default, 1), param.nudge(param.default, -1), param.low, param.high]
    return [value for value in (param.example, "") if param.parse(value) != param.default]


def signature(recipe, n):
    player = Player(recipe)
    return result(player, n), player.limit, picture(player, player.reach(n))


def effect(base, param, usual):
    """Whether some other value of the setting changes the run; None if the lab refuses them all."""
    current = Player(base).run.adjusted.get(param.name, param.parse(base.text(param)))
    others = [value for value in other_values(param) if value != current]
    found = None
    for n in (6, 0, END):
        for value in others:
            try:
                changed = base.set({param.name: value})
                if changed.settings == base.settings:
                    continue
                if signature(changed, n) != usual(n):
                    return True
                found = False
            except InputError:
                continue
    return found


def ignored(base):
    usual = cache(lambda n: signature(base, n))
    return [param.name for param in base.lab.params if effect(base, param, usual) is False]


@pytest.mark.parametrize("name", lab_lessons())
def test_every_setting_has_an_effect_somewhere(name, tmp_path):
    lab = find_lab(name)
    for param in lab.params:
        data = write(tmp_path, FILES[lab.file][0]) if param is ACTIONS else None
        base = (Recipe(lab) if lab.moves and param.name == lab.moves.param else playable(lab, data=data)).set(
            param.when
        )
        if lab.also_tables and param.help.startswith("With a table"):
            base = playable(lab, data=write(tmp_path, WEATHER))
        assert effect(base, param, lambda n, base=base: signature(base, n)), param.name


@pytest.mark.parametrize("name", lab_lessons())
def test_no_setting_is_accepted_and_ignored(name):
    names = ignored(playable(find_lab(name)))
    assert not names, f"{name} ignores {names}"


@pytest.mark.parametrize("name", [name for name in lab_lessons() if find_lab(name).file])
def test_no_setting_is_accepted_and_ignored_with_a_file(name, tmp_path):
    lab = find_lab(name)
    for index, text in enumerate(FILES[lab.file]):
        base = playable(lab, data=write(tmp_path, text, f"{index}.csv"))
        try:
            Player(base)
        except InputError:
            continue
        names = ignored(base)
        assert not names, f"{name} ignores {names} with a file"
        return
    pytest.fail("the lab took none of the files")


def test_a_refusal_says_why_the_setting_has_no_effect(tmp_path):
    variance = Recipe(find_lab("bias-variance"))
    with pytest.raises(InputError, match="'k' has no effect here; it has one with model=k-NN"):
        Player(variance.set({"k": 5}))
    moons = Recipe(find_lab("perceptron")).set({"dataset": "moons"})
    with pytest.raises(InputError, match=r"'dataset' has no effect .* comes from mine\.csv"):
        Player(replace(moons, data=write(tmp_path, FILES["table"][0], "mine.csv")))
    with pytest.raises(InputError, match="'dataset' has no effect once 'points' is set"):
        Player(moons.set({"points": "0,0,0;1,1,1"}))


def test_a_comparison_takes_a_setting_that_either_run_uses():
    recipe = Recipe(find_lab("bias-variance"), versus=read_versus(["model=k-NN"])).set({"k": 5})
    assert Player(recipe).recipe.settings == {"k": "5"}
    with pytest.raises(InputError, match="'k' has no effect"):
        Player(Recipe(recipe.lab, versus=read_versus(["k=5"])))


def test_in_the_app_a_change_drops_the_settings_that_it_leaves_unused():
    session = Session(Recipe(find_lab("perceptron")).set({"samples": 20, "alpha": 2}))
    session.restart(session.recipe.set({"dataset": "tumours"}))
    assert session.recipe.settings == {"alpha": "2", "dataset": "tumours"}
    with pytest.raises(InputError, match="'samples' has no effect"):
        session.restart(session.recipe.set({"samples": 20}))
