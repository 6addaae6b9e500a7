"""Home, lessons, quizzes, review, progress and search, by keys."""

from datetime import datetime, timedelta
from random import Random

import pytest
from textual.events import Key, Paste

from lessons.questions import Choose, Order
from tutor.course.contents import find_lesson
from tutor.exam.essays import all_essays
from tutor.quiz.marking import model_answer, right_picks, write_picks
from tutor.quiz.picking import drawn
from tutor.ui.common.requests import OpenSearch
from tutor.ui.exam.essay import practise
from tutor.ui.quiz.screen import QuizPage

NOON = datetime(2027, 1, 4, 12).astimezone()


def asking(lesson, *names):
    questions = [drawn(name, find_lesson(lesson), Random(1)) for name in names]
    return lambda tutor: tutor.open(QuizPage("Quiz", questions))


async def answer(user):
    part = user.page.part
    if isinstance(part, Choose | Order):
        single = isinstance(part, Choose) and not part.several
        await user.press(*model_answer(part).split(), *["enter"] * (not single))
    else:
        user.page.box.value = model_answer(part)
        await user.press("enter")


async def test_home_lesson_lab_quiz_quit_and_resume(launch):
    async with launch() as user:
        assert "Start here" in user.screen
        await user.press("enter", "c", "down", "enter")
        page = user.screen
        await user.press("l")
        await user.press(*["enter"] * ("Labs" in user.screen), "right")
        assert "step 1" in user.screen
        await user.press("escape")
        assert "page 2 of" in page and user.screen == page
        await user.press("t")
        while not user.page.sitting.done:
            await answer(user)
        assert "✓ Right" in user.screen
        await user.press("q")
    async with launch() as user:
        assert "Resume" in user.screen and " right" in user.screen
        await user.press("enter")
        assert user.screen == page


@pytest.mark.parametrize(
    "name",
    [
        "gd-one-sgd-step",
        "gd-which-schedules",
        "gd-read-the-loss",
        "gd-same-minimum",
        "gd-order-an-epoch",
        "gd-snippet-error-sign",
    ],
)
async def test_each_kind_of_question_is_answered_by_keys(launch, name):
    async with launch(asking("gradient-descent", name)) as user:
        while not user.page.sitting.done:
            await answer(user)
        assert "✓ Right" in user.screen and user.app.store.items()[name].correct == 1


async def test_a_verdict_scores_nothing_without_its_reason(launch):
    async with launch(asking("gradient-descent", "gd-same-minimum")) as user:
        await user.press("t")
        assert "Right" not in user.screen
        await user.press(write_picks([(right_picks(user.page.part)[0] + 1) % 4]))
        assert user.app.store.items()["gd-same-minimum"].last_score == 0


async def test_a_drill_names_the_mistake_and_opens_the_lab_on_its_numbers(launch):
    async with launch(asking("gradient-descent", "gradient-step")) as user:
        part = user.page.part
        await user.press("tab")
        assert "Find each error" in user.screen
        await user.type(",".join(f"{value:.2f} " for value in part.mistakes[0].value))
        assert "You added the gradient" in user.screen.replace("\n  ", " ")
        await user.press("l", "right")
        assert user.page.session.player.outcome(1).result["w"] == pytest.approx(part.answer)


async def test_a_missed_question_comes_back_and_shows_in_progress(launch):
    async with launch(asking("ucb", "ucb-halve-the-bonus"), clock=lambda: NOON) as user:
        await user.type("24")
    async with launch(clock=lambda: NOON + timedelta(days=1)) as user:
        assert "1 due" in user.screen
        await user.press("r")
        await user.type("24")
        await user.press("enter", "enter")
        assert "Nothing is due" in user.screen
        await user.press("p")
        assert "Upper confidence bounds" in user.screen and "You left out the square root" in user.screen


async def test_search_jumps_to_the_page_of_a_term(launch):
    async with launch() as user:
        await user.press("/")
        await user.type("optimism")
        assert "optimism in the face" in user.screen.replace("\n  ", " ")
        await user.press("/", "enter")
        assert "Formula sheet" in user.screen


async def test_an_exam_date_gives_a_plan(launch):
    async with launch(clock=lambda: NOON) as user:
        await user.press("down", "enter")
        await user.type("2027-01-25")
        assert "the exam is in 21 days" in user.screen and "· Read" in user.screen


async def test_the_theme_is_remembered(launch):
    async with launch() as user:
        await user.press("D")
    async with launch() as user:
        assert user.app.palette.name == "light"


async def test_a_search_is_filtered_before_the_next_key_is_taken(launch):
    async with launch(lambda tutor: tutor.open(OpenSearch())) as user:
        for event in (Paste("gradient\tdescent\n"), Key("down", None)):
            await user.app.on_event(event)
        await user.settle()
        assert user.page.box.value == "gradient descent" and user.page.menu.index == 1


async def test_a_paste_past_the_limit_is_refused_and_the_answer_kept(launch):
    async with launch(asking("gradient-descent", "gradient-step")) as user:
        await user.press("1")
        await user.app.on_event(Paste("2" * 20_001))
        await user.settle()
        assert "the limit is 20,000" in user.screen and user.page.box.value == "1"


async def test_a_setting_can_be_pasted(lab):
    async with lab("gradient-descent") as user:
        await user.press("e")
        await user.app.on_event(Paste("0.25\n"))
        await user.press("enter")
        assert "alpha=0.25" in user.screen


async def test_a_paste_longer_than_the_essay_box_can_be_undone(launch):
    async with launch(lambda tutor: practise(tutor, all_essays()[0])) as user:
        await user.press("a")
        await user.app.on_event(Paste("line\n" * 40))
        await user.settle()
        await user.press("ctrl+z", "b")
        assert user.page.area.text == "ab"
