"""Scrollbars, clicks beside a list, and selecting text."""

import pytest
from textual import events

from tutor.course.contents import find_lesson
from tutor.ui.common.requests import OpenLesson, OpenQuiz
from tutor.ui.course.home import Home


def ucb(tutor):
    tutor.open(OpenLesson(find_lesson("ucb"), 1))


async def drag(user, *path):
    """As a terminal reports it. Pilot's own mouse goes past the app, which is what makes a click of it."""
    for kind, (x, y) in [
        (events.MouseDown, path[0]),
        *((events.MouseMove, at) for at in path),
        (events.MouseUp, path[-1]),
    ]:
        user.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
        await user.settle()


def end_of(user, text):
    x, y = user.find(text)
    return x + len(text) - 1, y


async def test_the_home_screens_scrollbar_scrolls_and_opens_nothing(launch):
    async with launch() as user:
        await drag(user, (79, 22))
        await user.pilot.wait_for_scheduled_animations()
        assert isinstance(user.page, Home) and "Start here" not in user.screen
        await user.press("up")
        assert "▸ Start here" in user.screen


async def test_a_click_on_the_side_panel_opens_nothing_and_one_on_a_row_opens_it(launch):
    async with launch(size=(120, 36)) as user:
        await user.click(100, user.find("Start here")[1])
        assert isinstance(user.page, Home)
        await user.click(*user.find("Start here"))
        assert "page 1 of" in user.screen


async def test_the_scrollbar_of_a_text_pages_and_drags(launch):
    async with launch() as user:
        await user.press("/", "enter")
        scroll = user.page.scroll
        await drag(user, (79, 22))
        assert scroll.top == scroll.height - 1
        await user.press("home")
        await drag(user, (79, 2), (79, 22))
        assert scroll.top > scroll.length * 0.8


async def test_a_drag_copies_text_and_ctrl_c_then_does_not_quit(launch, clipboard):
    async with launch(ucb) as user:
        lines = user.screen.split("\n")
        await drag(user, (0, 2), (78, 12))
        assert [line.strip() for line in clipboard[-1].split("\n")] == [
            line[:79].strip() for line in "\n".join(lines[2:13]).strip().split("\n")
        ]
        assert "Copied." in user.screen
        await user.press("ctrl+c")
        assert user.app.is_running and not user.page.selections


async def test_a_drag_that_ends_on_the_row_of_keys_leaves_them_out(launch, clipboard):
    async with launch(ucb) as user:
        await drag(user, (0, 0), (40, 23))
        assert "page 2" in clipboard[-1] and "t quiz" not in clipboard[-1]


async def test_a_selection_is_marked_and_ends_at_the_pointer(launch, clipboard):
    async with launch(ucb) as user:
        await drag(user, user.find("page 2"), end_of(user, "page 2"))
        title = user.page._compositor.render_strips()[0]
        assert clipboard[-1] == "".join(each.text for each in title if each.style.reverse) == "page 2"


async def test_source_is_copied_with_its_indents_and_without_the_chart_beside_it(lab, clipboard):
    async with lab("gradient-descent", size=(120, 36)) as user:
        await user.press("right", "s")
        row = user.find("▸")[1]
        await drag(user, (0, user.find("def ")[1]), (60, row))
        lines = clipboard[-1].split("\n")
        assert lines[0].startswith("def ") and lines[-1].startswith("    ") and not {*"▸│"} & {*clipboard[-1]}


@pytest.mark.parametrize("path", [[(79, 0)], [(8, 0), (14, 0)]], ids=["scrollbar", "selection"])
async def test_an_option_is_picked_by_a_click_on_it_and_by_nothing_else(launch, path):
    async with launch(lambda tutor: tutor.open(OpenQuiz("ucb", 1))) as user:
        while user.page.typing:
            await user.press("shift+tab", "enter")
        row = user.find("▸")[1]
        await drag(user, *((x, row) for x, _ in path))
        assert not user.page.sitting.answers and not user.page.picks
        await drag(user, (10, row))
        assert user.page.sitting.answers or user.page.picks
