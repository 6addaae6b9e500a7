from collections import Counter
from datetime import date, datetime, timedelta

import pytest

from lessons.errors import InputError
from tutor.course.contents import all_lessons, chapters
from tutor.course.lookup import formula_sheet, glossary, search
from tutor.course.written import bank_of
from tutor.exam.essays import all_essays
from tutor.exam.new_paper import draw_items
from tutor.exam.paper import Paper
from tutor.exam.plan import make_plan, set_exam_date
from tutor.exam.printing import as_markdown, save_markdown
from tutor.exam.stored_paper import stored_papers
from tutor.progress.store import Attempt, Store
from tutor.progress.summary import LessonProgress, summarise
from tutor.progress.transfer import export_progress, import_progress
from tutor.quiz.marking import model_answer
from tutor.quiz.review import due_now

NOON = datetime(2027, 1, 4, 12).astimezone()


def test_there_is_enough_to_practise_on():
    written = [each for lesson in all_lessons().values() for each in bank_of(lesson).written]
    kinds = Counter(each.kind for each in written)
    assert len(all_essays()) >= 40 and kinds["true-false"] >= 200
    assert kinds["snippet"] >= 30 and kinds["story"] >= 25 and kinds["derivation"] >= 8
    assert (
        0.15 <= sum(each.kind == "snippet" and not each.faulty for each in written) / kinds["snippet"] <= 0.35
    )


def test_ten_papers_in_a_row_repeat_little():
    names = [item.name for seed in range(1, 11) for items in draw_items(seed) for item in items]
    assert len(set(names)) >= 0.93 * len(names)


def test_essays_are_spread_as_in_the_real_exam():
    drawn = Counter(
        all_lessons()[items[0].lesson].chapter
        for seed in range(0, 4000, 20)
        for items in draw_items(seed)[:2]
    )
    for chapter in chapters():
        assert drawn[chapter.id] / 400 == pytest.approx(chapter.exam.get("essay", 0) / 50, abs=0.08)


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_key_earns_every_mark_and_the_paper_prints(seed):
    paper = Paper.draw(seed)
    assert paper.total(essays=False) == pytest.approx((0, 16))
    for question in (question for exercise in paper.exercises for question in exercise.questions):
        for index, part in enumerate(question.parts):
            paper.answer(question, index, model_answer(part))
    assert paper.total(essays=False) == pytest.approx((16, 16))
    assert as_markdown(paper).count("\n## ") == 16 and "```figure" not in as_markdown(paper)


def test_saving_a_paper_overwrites_nothing(tmp_path):
    (tmp_path / "notes.md").write_text("mine")
    with pytest.raises(InputError, match="not saved"):
        save_markdown(Paper.draw(1), tmp_path / "notes.md")
    assert (tmp_path / "notes.md").read_text() == "mine"


def test_the_plan_covers_the_course_in_time_and_favours_marks():
    summary, read = summarise(Store()), set()
    for days in range(21, 2, -1):
        read |= set(make_plan(days, summary, read).read)
    assert read == set(all_lessons())
    assert make_plan(3, summary, read).revisit == ["pac-learning", "vc-dimension"]  # most marks a lesson
    summary.lessons["pac-learning"] = LessonProgress(mastery=0.9)
    assert "pac-learning" not in make_plan(3, summary, read).revisit
    assert "bias-variance" in make_plan(1, summary, set()).read


@pytest.mark.parametrize("text", ["yesterday", "2020-01-01", "25/1", "-3"])
def test_a_bad_exam_date_changes_nothing(text):
    store = Store(clock=lambda: NOON)
    set_exam_date(store, "21")
    with pytest.raises(InputError):
        set_exam_date(store, text)
    assert store.exam_date() == date(2027, 1, 25)


def test_review_follows_a_moved_question_and_drops_a_removed_one():
    with Store(clock=lambda: NOON) as store:
        store.record(
            Attempt("gone", "ucb", "question", 0), Attempt("gd-hopping", "old-lesson", "question", 0)
        )
    questions = due_now(Store(clock=lambda: NOON + timedelta(days=1))).questions
    assert [(each.id, each.lesson) for each in questions] == [("gd-hopping", "gradient-descent")]


def test_look_up_is_built_from_the_lessons():
    assert search("Regularization")[0].lesson.id == "regularisation"
    assert search("q learn")[0].lesson.id == "q-learning" and not search("[/] zzz")
    assert "(UCB1)" in formula_sheet() and "the mean reward of arm" in glossary()


def test_an_idle_copy_takes_in_the_answers_and_the_hand_in_of_another():
    store, busy = Store(), Paper.draw(1)
    busy.save(store)
    idle = Paper.to_sit(store, None)
    busy.stored.answers["essay"] = "mine"
    busy.hand_in(store)
    idle.stored.seconds += 5
    idle.save(store)
    assert [(each.answers, each.handed_in) for each in stored_papers(store)] == [({"essay": "mine"}, True)]


def test_a_resit_or_an_import_replaces_no_paper_and_no_draft(tmp_path):
    here, there, done = Store(), Store(tmp_path / "there"), Paper.draw(1)
    done.save(here)
    done.save(there)
    done.stored.answers["essay"] = "mine"
    done.hand_in(here)
    here.put("draft:x", "first")
    Paper.to_sit(here, 1).save(here)
    stale = Paper.to_sit(there, 1)
    stale.stored.seconds += 5
    stale.save(there)
    there.put("draft:x", "second")
    export_progress(there, tmp_path / "out.json")
    for _ in range(2):
        import_progress(here, tmp_path / "out.json")
    assert sorted((each.handed_in, len(each.answers)) for each in stored_papers(here)) == [
        (False, 0),
        (True, 1),
    ]
    assert here.get("draft:x") == "second\n\nfirst"


def test_blank_questions_count_as_missed_and_an_essay_is_logged_once():
    store, paper = Store(), Paper.draw(1)
    snippet, essay = paper.exercises[2].questions[0], paper.exercises[0].essay
    paper.answer(snippet, 0, model_answer(snippet.parts[0]))
    paper.hand_in(store)
    for _ in range(2):
        paper.mark_essay(store, essay, [0, 1])
    assert summarise(store).correct == 1 < 10 < summarise(store).attempts
    assert store.items()[f"{essay.id}/1"].attempts == 1
