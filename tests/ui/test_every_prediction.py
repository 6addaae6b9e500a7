"""Every lab's first predictions, answered rightly and wrongly on the real screen."""

import pytest

from lessons.kit import Pick
from tutor.check.trials import playable
from tutor.course.contents import lab_lessons
from tutor.course.modules import find_lab
from tutor.quiz.marking import model_answer


@pytest.mark.parametrize("name", lab_lessons())
async def test_predictions_are_marked_and_drawn(lab, name):
    async with lab(playable(find_lab(name))) as user:
        await user.press("p")
        page = user.page
        for rightly in (True, False, True):
            while asked := page.current:
                if isinstance(asked.ask, Pick):
                    pick = next(n for n, option in enumerate(asked.part.options) if option.right == rightly)
                    page.perform(lambda pick=pick: page._pick(pick))
                else:
                    wrong = "; ".join(["987654"] * len(asked.part.values))
                    text = model_answer(asked.part) if rightly else wrong
                    page.perform(lambda text=text: page.submitted(text))
                assert ("✓ Right" if rightly else "✗ It is") in user.screen
            await user.press("enter")
            if not page.current:  # the run has no more to ask
                break
