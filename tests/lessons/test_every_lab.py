"""What every lab must do. Select some with -k."""

import json
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from lessons.errors import InputError
from lessons.kit.charts import Plot
from lessons.kit.editing import EditArms, EditGrid, write_points
from lessons.kit.params import Choice, Integer, Number
from lessons.kit.working import Calc
from lessons.questions import Compute, flatten
from tests.course import write
from tutor.console.output import jsonable
from tutor.course.contents import lab_lessons
from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe, read_versus
from tutor.playback.tracing import Tracer
from tutor.quiz.calculator import worked
from tutor.quiz.marking import mark, model_answer
from tutor.render.charts.chart import draw_chart
from tutor.render.charts.summary import describe
from tutor.render.lab.prediction import asked_about
from tutor.render.lab.working import working_lines
from tutor.render.lines import text_of, width_of
from tutor.render.maths import plain
from tutor.render.palette import DARK
from tutor.render.wrap import sentence


@pytest.fixture(params=list(lab_lessons()))
def lab(request):
    return find_lab(request.param)


def playable(lab, **fields):
    """A lab in which the learner acts is given some moves."""
    recipe = Recipe(lab, **fields)
    return recipe.set({lab.moves.param: recipe.param(lab.moves.param).example}) if lab.moves else recipe


def picture(player, n):
    """Everything that a step shows, colours included."""
    view = player.view(n)
    lines = [line for chart in view.charts for line in draw_chart(chart, 50, 16, DARK).lines]
    assert all(width_of(line) == 50 for line in lines)
    plots = [chart for chart in view.charts if isinstance(chart, Plot) and not chart.bare]
    assert all(plot.x.label and plot.y.label for plot in plots), "every axis is named"
    assert all(describe(chart) for chart in view.charts)
    return lines + working_lines(view.working, 78, DARK) + sentence(view.narration, 78, DARK)


def result(player, n):
    return json.dumps(jsonable(player.outcome(n).result), allow_nan=False)


def sampled(player):
    """The first steps, some later ones and the last."""
    last = player.reach(END)
    return sorted({*range(min(last, 12) + 1), last // 3, last // 2, max(last - 1, 0), last})


def check_formulas(player, n):
    for entry in [
        *player.view(n).working,
        *(ask.calc for ask in player.questions(n) if hasattr(ask, "calc")),
    ]:
        plain(entry if isinstance(entry, str) else entry.symbols or "x")
        if isinstance(entry, Calc) and np.isfinite(entry.result).all():
            scale = max([1, *(np.abs(value).max() for value in entry.values.values())])
            wanted = pytest.approx(np.ravel(entry.result)[:6], rel=1e-6, abs=1e-9 * scale)
            assert worked(entry, 17, 6) == wanted, entry


def test_the_same_seed_gives_the_same_run_and_earlier_steps_never_change(lab):
    first, second = Player(playable(lab, seed=3)), Player(playable(lab, seed=3))
    early = {n: picture(first, n) for n in (0, 1, 2, 7)}
    assert result(first, 600) == result(second, 600)
    assert picture(first, 600) == picture(second, 600)
    assert {n: picture(first, n) for n in early} == early


def test_formulas_add_up_predictions_are_fair_and_the_text_fits(lab):
    player, calcs, asked = Player(playable(lab)), 0, 0
    for n in sampled(player):
        view = player.view(n)
        check_formulas(player, n)
        calcs += sum(isinstance(entry, Calc) for entry in view.working)
        text = working_lines(view.working, 78, DARK) + sentence(view.narration, 78, DARK)
        assert view.narration and len(text) <= 6, text_of(text)
        assert not re.search(r"\bnan\b|np\.|\$|\\", text_of(text)), text_of(text)
        for ask, part, *_ in asked_about(player, n):
            asked += 1
            assert not re.search(r"@\w", part.prompt)
            assert mark(part, model_answer(part)).right
            if isinstance(part, Compute) and part.mistakes:
                assert not mark(part, ";".join(f"{x:.12f}" for x in flatten(ask.before))).right
    assert calcs and asked


def test_each_preset_does_what_it_says(lab):
    assert 2 <= len(lab.presets) <= 4
    for preset in lab.presets:
        player = Player(Recipe(lab).preset(preset))
        assert len(preset.title) <= 20 and len(preset.text) <= 130, preset.title
        assert preset.claim(player.outcome()), preset.title
        for n in (1, END):
            assert picture(player, n)
            check_formulas(player, n)


def test_any_parameters_in_range_run_and_draw(lab):
    """The ends of each range, and random mixtures. A sentence is a fair answer to a few of them."""
    chance, ran = random.Random(lab.id), 0
    ranges = {
        param.name: param.options if isinstance(param, Choice) else (param.low, param.high, param.default)
        for param in lab.params
        if isinstance(param, Choice | Number | Integer) and param.name != "runs"
    }
    trials = [{name: value} for name, values in ranges.items() for value in values if value != values[-1]]
    trials += [{name: chance.choice(values) for name, values in ranges.items()} for _ in range(6)]
    for settings in trials:
        try:
            recipe = playable(lab, seed=chance.randrange(99)).set(settings)
            player = Player(
                recipe, earlier=recipe
            )  # which drops the settings that this mixture leaves unused
        except InputError:
            continue
        ran += 1
        assert player.view(0).charts and picture(player, 25) and result(player, 25), settings
    assert ran >= 0.7 * len(trials)


def test_the_source_is_the_algorithm_and_its_lines_are_traced(lab):
    player = Player(playable(lab))
    assert all(
        function.__module__.startswith("algorithms.") for function in [*player.run.rules, *player.run.loops]
    )
    tracer = Tracer(player.timelines[0])
    assert tracer.trace(1).lines


def test_it_can_be_compared_with_its_rivals(lab):
    for rival in [*lab.rivals, lab.id]:
        assert picture(Player(playable(lab, versus=read_versus([rival]))), 5)


def test_a_problem_that_can_be_edited_reads_back(lab):
    problem = Player(Recipe(lab)).run.editable
    if problem is None:
        pytest.skip("it has no problem to edit")
    if isinstance(problem, EditGrid):
        settings = [{"map": "/".join(problem.rows)}, {"map": "S"}, {"map": "S#G"}]
    elif isinstance(problem, EditArms):
        settings = [{"means": list(problem.means)}, {"means": [problem.low] * 2}]
    else:
        settings = [
            {"points": write_points(rows)}
            for rows in (problem.points, problem.points[:2], problem.points[:1])
        ]
    assert picture(Player(Recipe(lab).set(settings[0])), 5)
    for awkward in settings[1:]:
        assert_result_or_sentence(Recipe(lab).set(awkward))


def assert_result_or_sentence(recipe):
    try:
        player = Player(recipe)
    except InputError as error:
        assert str(error).endswith((".", "?"))
        return False
    for n in (0, 1, 300):
        assert picture(player, n) and result(player, n)
        assert "\x1b" not in text_of(picture(player, n))
    return True


def rows(count, row):
    return "\n".join(row(i) for i in range(count))


FILES = {
    "table": [
        "id,[/]sky,$x,t\n" + rows(12, lambda i: f"{i},{['[b]sun', 'a=b', '<=3'][i % 3]},{i * i % 7},{i % 2}"),
        "a[/],b\x1b[31m $x,t\n" + rows(24, lambda i: f"{i % 7 + 3 * (i % 2)},{i * i % 5 - i % 2},{i % 2}"),
        "x,t\n" + rows(24, lambda i: f"{i / 4},{i * i % 11 + i}"),
        "x,t\n" + rows(12, lambda i: f"{i},{'yes' if i > 5 else 'no'}"),
        "a,b,c,t\n" + rows(20, lambda i: f"7,{1e6 + i},{i % 3},{i // 10}"),
        "a,b,t\n" + rows(8, lambda i: f"{i},{2 * i},1"),
        "a,b,t\n" + rows(6, lambda i: f"1,1,{i % 2}"),
        "x,t\n1,2",
    ],
    "corpus": [
        "label,text\n"
        + rows(30, lambda i: f"{['ham', '[/]spam'][i % 2]},{['see you', 'win $ [/]'][i % 2]} w{i % 5}"),
        "label,text\nham,hello\nham,there",
        "label,text\nham,hello\nspam,!!!",
    ],
    "mdp": [
        "state,action,next_state,probability,reward\n[/]a,go,b,0.5,1\n[/]a,go,[/]a,0.5,0\nb,$x,end,1,2\nb,go,[/]a,1,-1",
        "state,action,next_state,probability,reward\na,stay,a,1,0",
    ],
    "episodes": [
        "episode,state,action,reward\n1,[/]A,l,0\n1,B,r,1\n2,B,l,1\n2,[/]A,r,2\n2,B,l,",
        "episode,state,reward\n1,A,1\n1,A,1",
        "episode,state,action,reward\n1,A,l,",
    ],
    "pulls": ["arm,reward\n[/]a,1\nb,0\nb,1", "arm,reward\na,1", "arm,reward\na,-3\nb,1000000.5"],
}


def test_awkward_files_give_a_result_or_a_sentence(lab, tmp_path):
    if lab.file is None:
        with pytest.raises(InputError, match="takes no file"):
            Player(Recipe(lab, data=write(tmp_path, "x,t\n1,2")))
        return
    texts = FILES[lab.file] + (FILES["table"] if lab.also_tables else [])
    files = [write(tmp_path, text, f"{index}.csv") for index, text in enumerate(texts)]
    assert any([assert_result_or_sentence(replace(Recipe(lab), data=file)) for file in files])  # noqa: C419
