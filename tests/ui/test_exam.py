"""Essays and the mock paper, by keys."""

from datetime import timedelta

from tests.tutor.test_stored_papers import SAT, reopened
from tests.ui.test_study import NOON, answer
from tutor.exam.paper import DURATION
from tutor.ui.common.requests import OpenPaper
from tutor.ui.exam.paper import ExercisePage
from tutor.ui.exam.report import ReportPage


def paper(tutor):
    tutor.open(OpenPaper())


async def test_a_paper_is_sat_interrupted_resumed_and_marked(launch):
    async with launch(paper) as user:
        await user.press("1", *"ridge q", "tab", "tab")
        await answer(user)  # the snippet: 2 marks
        for _ in range(4):  # two of the first four statements: 1 mark
            await answer(user)
        assert "Right" not in user.screen and not user.app.store.items()
        await user.press("ctrl+c")
    async with launch(paper) as user:
        assert "2 words" in user.screen and "4/8 answered" in user.screen and "left" in user.screen
        await user.press("8")
        while isinstance(user.page, ExercisePage):  # the last computation: 4 marks
            await answer(user)
        await user.press("h", "enter")
        assert "marked 7/16" in user.screen and "self-marked 0/14" in user.screen
        await user.press("enter")
        assert "Model answer" in user.screen
        await user.press("1", "2", "5", "enter")
        assert ": 10 of 30" in user.screen and "self-marked 3/14" in user.screen
        await user.press("down", "b")
        assert "page 1 of" in user.screen


async def test_the_paper_is_handed_in_when_time_is_up_unless_the_clock_is_off(launch):
    async with launch(paper) as user:
        front = user.page
        front.paper.stored.seconds = DURATION
        await user.press("c", "1", *"abc")
        front._tick()
        assert not front.paper.stored.handed_in
        front.paper.stored.timed = True
        front._tick()
        await user.settle()
        await user.press("enter", "q")
        assert "Time is up" in user.screen
        await user.press("escape")
        assert "0 of 30" in user.screen and "abc" in front.paper.stored.answers.values()


async def test_a_draft_survives_and_missed_points_come_back(launch):
    async def open_first_essay(user):
        await user.press("x")
        await user.click(*user.find("Essays"))
        await user.press("enter")

    async with launch(clock=lambda: NOON) as user:
        await open_first_essay(user)
        await user.press(*"my draft")
        while not user.app.store.keys("draft:"):  # saved while the screen is still open
            await user.pilot.pause(0.05)
    async with launch(clock=lambda: NOON) as user:
        await open_first_essay(user)
        assert "my draft" in user.screen
        await user.press("tab", "enter", *"123456", "enter")
        assert "6/7" in user.screen and user.app.summary().attempts == 0
    async with launch(clock=lambda: NOON + timedelta(days=9)) as user:
        await user.press("r", "tab")
        assert "0 of 1" in user.screen and user.page.text.endswith("my draft")


async def test_a_typed_answer_is_stored_without_enter_and_can_be_withdrawn(launch):
    async def typed_part(user):
        await user.press("7")
        while not user.page.typing:
            await user.press("tab")

    async with launch(paper) as user:
        await typed_part(user)
        await user.press(*"1/0", "tab")
        assert user.page.box.value == "1/0"  # it cannot be read, so tab explains and stays
        await user.press("ctrl+c")
    async with launch(paper) as user:
        await typed_part(user)
        assert user.page.box.value == "1/0"
        await user.press(*["backspace"] * 3)
        assert not any(user.page.paper.stored.answers.values())


async def test_a_report_opens_when_its_lessons_have_gone_and_shows_a_withdrawn_exercise(launch, monkeypatch):
    def report(tutor):
        paper = reopened(tutor.store, SAT[2]["script"])
        for module in ("exam.report", "quiz.screen"):
            monkeypatch.setattr(f"tutor.ui.{module}.all_lessons", dict)
        tutor.open(ReportPage(paper))

    async with launch(report) as user:
        assert "of 22" in user.screen and "not marked" in user.screen
        await user.press("down", "down", "enter")
        assert "✓" in user.screen
        await user.press("enter")
        await user.click(*user.find("7 Computation"))
        assert "Your answers were" in user.screen
