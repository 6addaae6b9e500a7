"""What every drill, written question and lesson must do. Select some with -k."""

import pytest

from lessons.questions import Choose, Compute, flatten
from tutor.check.course import check, question_faults
from tutor.course.contents import all_lessons, drill_lessons
from tutor.course.modules import find_drill
from tutor.course.written import bank_of
from tutor.playback.links import recipe_for
from tutor.playback.player import Player
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import arranged, mark, model_answer, write_picks


def check_marking(question):
    for part in question.parts:
        assert mark(part, model_answer(part)).right, question.id
        for junk in ("", "[/]", "1/0"):
            with pytest.raises(Unreadable):
                mark(part, junk)
        if isinstance(part, Compute):
            for mistake in part.mistakes:
                typed = "; ".join(
                    f"{value:.{part.places if part.decimals is not None else 14}f}"
                    for value in flatten(mistake.value)
                )
                verdict = mark(part, typed)
                assert (verdict.right, verdict.mistake) == (False, mistake.name), question.id
        if isinstance(part, Choose):
            for index, option in enumerate(part.options):
                verdict = mark(part, write_picks([index]))
                assert option.right or (
                    not verdict.right and verdict.why and verdict.mistake == option.mistake
                )


@pytest.mark.parametrize("name", list(drill_lessons()))
def test_a_drill_marks_its_answer_and_its_mistakes_over_200_seeds(name):
    questions = [arranged(find_drill(name).draw(seed), seed) for seed in range(200)]
    for question in questions:
        check_marking(question)
    assert len({question.prompt for question in questions}) >= 10
    assert len({len(question.parts) for question in questions}) == 1, "review tracks each part by its place"
    assert find_drill(name).draw(5).prompt == questions[5].prompt
    for question in questions[:10]:
        assert question.hint and not list(question_faults(question))
        assert "np.float" not in question.prompt + question.explanation
    for question in questions[:3]:
        assert question.lab is None or Player(recipe_for(question.lab)).view(1).charts


@pytest.mark.parametrize("name", list(all_lessons()))
def test_a_lesson_is_sound(name):
    lesson = all_lessons()[name]
    assert [str(fault) for fault in check([lesson])[0]] == []
    assert "```figure" in (lesson.folder / "lesson.md").read_text("utf-8")
    assert len({question.kind for question in bank_of(lesson).questions}) >= 3
    for question in bank_of(lesson).questions:
        check_marking(arranged(question, 1))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", list(all_lessons()))
def test_snippets_fail_at_their_faulty_line_and_pass_once_it_is_fixed(name):
    for snippet in (each for each in bank_of(all_lessons()[name]).written if each.kind == "snippet"):
        lines = snippet.code.strip("\n").split("\n")
        assert "assert" in snippet.proof and max(map(len, lines)) <= 65, snippet.id
        if snippet.faulty:
            with pytest.raises(AssertionError):
                exec("\n".join([snippet.setup, *lines, snippet.proof]), {})
            lines[snippet.faulty - 1] = snippet.fix.strip("\n")
        exec("\n".join([snippet.setup, *lines, snippet.proof]), {})
