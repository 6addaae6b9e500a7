"""The knob, steps that matter, predicting on the picture, comparing and the source, on the perceptron."""


async def test_the_arrow_keys_pass_over_idle_steps_and_other_keys_take_them_singly(lab):
    async with lab("perceptron") as user:
        await user.press("right", "right", "right")
        assert "step 7 " in user.screen and "Passed over 3 steps that changed nothing" in user.screen
        await user.press("left")
        assert "step 3 " in user.screen
        await user.press(".", ".", ",")
        assert "step 4 " in user.screen and "w does not change" in user.screen
        assert "Passed over" not in user.screen


async def test_the_knob_changes_the_run_at_the_same_step_and_can_be_undone(lab):
    async with lab("perceptron") as user:
        await user.press("right", "up")
        assert "step 1 " in user.screen and "w = (3, 4)" in user.screen  # (−2, 1) + 1 · (5, 3)
        await user.press("u")
        assert "w = (0.5, 2.5)" in user.screen
        await user.press("end", *["down"] * 2)
        assert "finished" in user.screen and user.page.session.recipe.settings == {"alpha": "0.2"}


async def test_a_point_is_picked_with_the_mouse_and_the_guess_is_drawn_beside_the_truth(lab):
    async with lab("perceptron") as user:
        await user.press("right", "right", "p")
        x, y = user.find("▲ 7")
        await user.click(x, y)
        assert "[point 7]" in user.screen and not user.page.answers
        await user.click(x + 1, y)
        assert "✓ Right: point 7" in user.screen and "φ = (−2, −3)" in user.screen
        await user.type("1, 1")
        assert "It is (2, −0.5)" in user.screen and "yours (1, 1)" in user.screen and "step 7 " in user.screen
        assert user.app.store.items()["perceptron"].last_score == 0.5


async def test_the_arrow_keys_move_to_the_nearest_point_that_way(lab):
    async with lab("perceptron") as user:
        await user.press("p", "left", "down")
        assert "[point 5]" in user.screen
        await user.press("enter")
        assert "✗ It is point 1" in user.screen and "your pick" in user.screen and "answer" in user.screen


async def test_two_runs_share_one_picture_and_one_narration(lab):
    async with lab("perceptron") as user:
        await user.press("1", "end")
        assert (
            user.screen.count("t = +1") == 1
            and "w0 = default" in user.screen
            and "in both runs" in user.screen
        )


async def test_the_source_shows_the_rule_with_its_values_and_then_the_loop(lab):
    async with lab("perceptron") as user:
        await user.press("right", "s")
        assert "→ (0.5, 2.5)" in user.screen and "phi = (5, 3)" in user.screen and "mistake" in user.screen
        await user.press("s")
        assert "n = row 1" in user.screen
        await user.press("s")
        assert "def " not in user.screen and "Point 1 has" in user.screen


async def test_a_knob_that_the_run_does_not_use_is_not_shown(lab):
    async with lab("cross-validation") as user:
        assert "●" in user.screen.split("\n")[0]
        session = user.page.session
        user.page.perform(lambda: session.restart(session.recipe.set({"dataset": "noise"})))
        await user.press("up")
        assert "●" not in user.screen.split("\n")[0] and "no effect" not in user.screen


async def test_a_lab_says_what_the_steps_that_were_passed_over_did(lab):
    async with lab("ucb1") as user:
        await user.press("right")
        assert "Passed over 2 steps in which an untried arm went first" in user.screen
