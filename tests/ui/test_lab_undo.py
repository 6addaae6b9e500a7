"""No key in a lab loses a problem for good."""

import pytest

DRAW = ["m", "X", "space", *["right"] * 4, "up", "space", "enter"]


@pytest.mark.parametrize("loss", [["0"], ["1"], ["m", "space", "enter"]], ids=" ".join)
async def test_drawn_points_come_back_at_the_same_step_and_the_undo_can_be_undone(lab, loss):
    async with lab("gradient-descent") as user:
        await user.press(*DRAW, "right")
        screen, session = user.screen, user.page.session
        drawn = session.recipe
        await user.press(*loss)
        changed = session.recipe
        await user.press("u")
        assert changed != drawn == session.recipe and user.screen == screen
        await user.press("U")
        assert session.recipe == changed


async def test_the_editor_and_the_settings_undo_what_was_done_before_they_opened(lab):
    async with lab("gradient-descent") as user:
        await user.press("u")
        assert "nothing to undo" in user.screen
        await user.press(*DRAW, "0", "m", "u")
        assert "Modify the problem" in user.screen and "2 points" in user.screen
        await user.press("escape", "0", "e", "u")
        assert user.page.session.recipe.settings["points"].count(";") == 1


async def test_the_last_drawn_problem_outlives_the_app(lab):
    async with lab("policy-iteration") as user:
        await user.press("m", "w", "enter")
        drawn = user.page.session.recipe
    async with lab("policy-iteration") as user:
        await user.press("u")
        assert "map" in drawn.settings and user.page.session.recipe == drawn
