"""The lab screen and its six tools, by keys and mouse."""

import shlex

import pytest

from tests.course import write
from tutor.quiz.marking import model_answer

FIRST_LABS = ["gradient-descent", "policy-iteration", "ucb1"]


@pytest.mark.parametrize("name", FIRST_LABS)
async def test_going_back_shows_exactly_what_was_shown(lab, name):
    async with lab(name) as user:
        await user.press("right", "right")
        second, n = user.screen, user.page.session.n
        await user.press("end", "g")
        await user.type(str(n + 1))
        await user.press("left")
        assert n >= 2 and f"step {n} " in second and user.screen == second


async def test_play_runs_to_the_end_and_a_key_interrupts_a_long_run(lab):
    async with lab("ucb1") as user:
        await user.press(*"+++++", "space")
        while "step limit" not in user.screen:
            await user.pilot.pause(0.02)
        session = user.page.session
        session.restart(session.recipe.set({"pulls": 100_000, "runs": 500}))
        await user.pilot.press("end")
        assert session.busy and "working" in user.screen
        await user.press("x")
        assert 0 < session.n < 100_000 and "working" not in user.screen


async def test_divergence_is_explained(lab):
    async with lab("gradient-descent") as user:
        await user.press("1", "end")
        assert "diverged" in user.screen and "α < 2/(largest curvature)" in user.screen.replace("\n ", " ")


@pytest.mark.parametrize("name", FIRST_LABS)
async def test_a_prediction_is_marked_and_counts(lab, name):
    async with lab(name) as user:
        await user.press("p")
        page = user.page
        while page.current:
            await (user.type if page.typing else user.press)(
                model_answer(page.current.part).replace("−", "-")
            )
        assert "✓ Right" in user.screen and page.session.n == page.step
        assert user.app.store.items()[name].correct == 1


async def test_an_unreadable_prediction_costs_nothing_and_its_letters_are_not_commands(lab):
    async with lab("gradient-descent") as user:
        await user.press("p", "enter")
        await user.type("q[/]")
        assert user.app.is_running and not user.app.store.items()
        await user.press(*["backspace"] * 4)
        await user.type("-2")
        assert "does change it" in user.screen


@pytest.mark.parametrize("name", FIRST_LABS)
async def test_source_opens_on_the_rule_under_the_picture_with_its_values(lab, name):
    async with lab(name) as user:
        await user.press("right", "right", "right", "right", "right")
        heading = user.screen.split("\n")[1]
        await user.press("s")
        rules = user.page.session.player.run.rules
        assert any(f"def {rule.__name__}(" in user.screen for rule in rules)
        assert user.screen.split("\n")[1][:15] == heading[:15]
        assert user.page.session.trace.lines and user.page.session.trace.arguments


async def test_settings_change_the_run_and_bad_ones_change_nothing(lab):
    async with lab("gradient-descent") as user:
        await user.press("right", "e", "enter")
        await user.type("9")
        assert "alpha must be a number from" in user.screen
        await user.press("backspace")
        await user.type("1")
        assert "mltutor lab gradient-descent --set alpha=1 --seed 0" in user.screen
        await user.press("escape")
        assert "step 1 of" in user.screen and "= (3, 1.5)" in user.screen


@pytest.mark.parametrize(
    ("name", "row", "typed", "legend"),
    [
        ("gradient-descent", "alpha = …", "0.1", "= 0.1"),
        ("policy-iteration", "gamma = …", "0.5", "= 0.5"),
    ],
)
async def test_compare_overlays_two_runs(lab, name, row, typed, legend):
    async with lab(name, size=(120, 36)) as user:
        await user.press("right", "c")
        await user.click(*user.find(row))
        await user.type(typed)
        assert user.screen.count(legend) >= 2 and "step 1" in user.screen


async def test_many_runs_draw_a_band(lab):
    async with lab("ucb1") as user:
        await user.press("1", "g")
        await user.type("200")
        plots = [chart for chart in user.page.session.view.charts if chart.title == "Regret"]
        curve = plots[0].marks[-1]
        assert curve.low[-1] < curve.y[-1] < curve.high[-1]


async def test_points_are_added_moved_and_removed_by_keys_and_mouse(lab):
    async with lab("gradient-descent") as user:
        await user.press(
            "m", "X", "space", "right", "right", "right", "right", "up", "up", "space", "g", "up", "g"
        )
        await user.click(20, 15)
        await user.click(60, 5)
        assert "4 points" in user.screen
        await user.click(60, 5, button=3)
        await user.press("enter")
        recipe = user.page.session.recipe
        assert "your points" in user.screen and "mltutor lab gradient-descent" in user.screen
        assert recipe.settings["points"].count(";") == 2
        assert f"points={recipe.settings['points']}" in shlex.split(recipe.command())


async def test_a_grid_and_arms_are_edited(lab):
    async with lab("policy-iteration") as user:
        await user.press("m", "w", "right", "x", "u", "down", "down", "g", "enter")
        assert user.page.session.recipe.settings["map"] == "#..X/.#.G/.G.."
    async with lab("ucb1") as user:
        await user.press("m", "up", "up", "right", "x", "a", "enter")
        assert user.page.session.recipe.settings["means"] == "0.5,0.6,0.5"


async def test_a_file_is_picked_with_a_preview_and_its_columns(lab, tmp_path):
    path = write(tmp_path, "mark;[/]hours;shoe\n12,5;1;40\n15;2;38\n20;4;44\n", "home[b]work.csv")
    async with lab("gradient-descent") as user:
        await user.press("o")
        user.page.perform(lambda: user.page.paste(str(path)[:-8]))
        await user.settle()
        assert "home[b]work.csv: 3 rows" in user.screen and "[/]hours" in user.screen
        await user.press("enter", "t", "down", "space", "enter", "end")
        assert user.page.session.player.outcome().result["w"] == pytest.approx([10, 2.5])


async def test_a_bad_file_leaves_the_run_as_it_was(lab, tmp_path):
    path = write(tmp_path, "state,action,next_state,probability,reward\nlow,wait,low,0.9,1\n")
    async with lab("policy-iteration") as user:
        await user.press("right", "o")
        user.page.perform(lambda: user.page.paste(str(path)))
        await user.press("a", "backspace", "enter")
        assert "0.9" in user.screen and "wait" in user.screen
        await user.press("escape")
        assert "step 1" in user.screen and "room" in user.screen


async def test_an_error_in_a_lab_leaves_the_app_running(lab, monkeypatch):
    async with lab("ucb1", strict=False) as user:
        monkeypatch.setattr(user.page.session.player, "view", lambda n: 1 / 0)
        await user.press("right")
        assert "That went wrong" in user.screen
        await user.press("escape")
        assert "mltutor" in user.screen
