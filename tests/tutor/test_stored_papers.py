"""A stored paper outlives the course that it was drawn from."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lessons.questions import Question, Satisfy
from tutor.course.contents import ROOT, all_lessons
from tutor.course.modules import drills_of
from tutor.course.written import bank_of
from tutor.exam import paper as paper_module
from tutor.exam.exercise import fields_of, question_from, with_figures_drawn
from tutor.exam.paper import Paper
from tutor.exam.printing import as_markdown
from tutor.exam.stored_paper import load_paper, stored_papers
from tutor.progress.merging import DIVIDER
from tutor.progress.store import Store
from tutor.progress.transfer import export_progress, import_progress
from tutor.quiz.marking import Verdict, arranged, choices, mark, model_answer

RELEASED = Path(__file__).parent / "released"
# Three papers sat under the first release, each with the marks that it gave to every exercise.
SAT = json.loads((RELEASED / "papers-v1.json").read_text("utf-8"))

HAND_IN_EVERY_PAPER = """
import json
from tutor.exam.paper import Paper
from tutor.exam.printing import as_markdown
from tutor.exam.stored_paper import stored_papers
from tutor.progress.store import Store

with Store() as store:
    papers = {stored.key: Paper(stored) for stored in stored_papers(store)}
    for paper in papers.values():
        paper.hand_in(store)
seen = {key: [as_markdown(paper), paper.total(False), paper.total(True)] for key, paper in papers.items()}
print(json.dumps([seen, as_markdown(Paper.draw(1))]))
"""


def answered(seed):
    paper = Paper.draw(seed)
    for question in paper.questions:
        for index, part in enumerate(question.parts):
            paper.answer(question, index, model_answer(part))
    return paper


def reopened(store, fields):
    store.put(fields["key"], fields)
    return Paper(load_paper(store, fields["key"]))


def rewrite_the_course(folder):
    """A copy of the course with other ids, opposite verdicts, and other numbers in every drill."""
    copy = shutil.copytree(ROOT, folder / "lessons")
    for path in copy.glob("*/**/*.toml"):
        text = re.sub(r'(?m)^id = "', 'id = "new-', path.read_text("utf-8"))
        text = re.sub(r"(?m)^verdict = (\w+)", lambda old: f"verdict = {old[1] == 'false'}".lower(), text)
        path.write_text(text, "utf-8")
    with (copy / "kit/drill.py").open("a", encoding="utf-8") as file:
        file.write("\n_draw = Drill.draw\nDrill.draw = lambda self, seed: _draw(self, seed + 1)\n")


def test_rewriting_the_course_changes_no_stored_paper(tmp_path):
    unfinished, finished = answered(1), answered(2)
    with Store() as store:
        unfinished.save(store)
        finished.hand_in(store)
        finished.mark_essay(store, finished.exercises[0].essay, [0, 3])
        papers = [unfinished, finished, reopened(store, SAT[1]["script"] | {"handed_in": False})]
    rewrite_the_course(tmp_path)
    output = subprocess.check_output([sys.executable, "-c", HAND_IN_EVERY_PAPER], cwd=tmp_path)
    seen, drawn_now = json.loads(output)
    assert drawn_now != as_markdown(unfinished)
    assert seen[unfinished.stored.key][1] == pytest.approx([16, 16])
    for paper in papers:
        assert seen[paper.stored.key] == [as_markdown(paper), [*paper.total(False)], [*paper.total(True)]]


def test_a_change_to_the_marker_leaves_the_marks_that_were_given(monkeypatch):
    store = Store()
    answered(1).hand_in(store)
    monkeypatch.setattr(paper_module, "mark", lambda part, text: Verdict(False))
    assert Paper(*stored_papers(store)).total(essays=False) == pytest.approx((16, 16))


def test_every_question_of_the_course_can_be_stored_and_marked():
    for lesson in all_lessons().values():
        for question in [*bank_of(lesson).questions, *(each.draw(0) for each in drills_of(lesson).values())]:
            question = arranged(question, 0)
            fields = fields_of(question)
            kept = question_from(fields)
            assert fields_of(kept) == fields, question.id
            for part, copy in zip(question.parts, kept.parts, strict=True):
                assert mark(copy, model_answer(part)).right, question.id
                assert not isinstance(copy, Satisfy) or not mark(copy, "1234, 98765").right


def test_a_figure_is_stored_as_its_picture():
    question = Question("Look.\n\n```figure\ngradient-descent step=2\n```", [], "")
    prompt = with_figures_drawn(fields_of(question))["prompt"]
    assert "gradient-descent" not in prompt and "┤" in prompt


@pytest.mark.parametrize("source", ["store", "export"])
def test_the_released_sample_opens_whole(source, home):
    home.mkdir()
    if source == "store":
        shutil.copy(RELEASED / "progress-v1.sqlite3", home / "progress.sqlite3")
    else:
        with Store() as store:
            import_progress(store, RELEASED / "progress-v1.json")
    for _ in ("as released", "as upgraded"):
        with Store() as store:
            paper = Paper.to_sit(store, None)
            paper.stored.seconds += 1
            paper.save(store)
        essay, snippet, statement = paper.exercises[0].essay, *paper.questions[:2]
        assert [len(each.questions) for each in paper.exercises] == [0, 0, 1, 4, 4, 1, 1, 1]
        assert paper.stored.answers[essay.id].startswith("Bagging averages") and len(essay.rubric) == 7
        assert (snippet.id, paper.answer_to(snippet, 0)) == ("val-snippet-training", "a")
        assert (choices(statement.parts[0])[0], paper.answer_to(statement, 0)) == ("True", "a")


@pytest.mark.parametrize("sat", SAT[:2], ids=["paper 1", "paper 15"])
def test_a_released_paper_keeps_the_marks_that_the_release_gave(sat):
    paper = reopened(Store(), sat["script"])
    earned = [sum(marks for _, marks, _ in paper.shares(exercise)) for exercise in paper.exercises]
    assert earned == pytest.approx(sat["earned"], abs=1e-5)


def test_a_released_drill_that_cannot_be_known_is_not_marked_and_keeps_its_answers():
    store, sat = Store(), SAT[2]
    paper = reopened(store, sat["script"])
    paper.keep_marks(store)
    assert paper.total(essays=False) == pytest.approx((sum(sat["earned"][2:6]), 8))
    assert next(stored_papers(store)).answers == sat["script"]["answers"]
    slot = f"{paper.exercises[7].withdrawn[0]}/0"
    assert f"{slot}: {sat['script']['answers'][slot]}" in paper.withdrawal(paper.exercises[7])


def test_questions_and_marks_travel_in_an_export(tmp_path):
    here, there, paper = Store(), Store(tmp_path / "there"), answered(1)
    paper.hand_in(here)
    export_progress(here, tmp_path / "out.json")
    import_progress(there, tmp_path / "out.json")
    assert list(stored_papers(there)) == [paper.stored]


def test_two_copies_on_one_essay_of_a_paper_keep_both_texts():
    store, first = Store(), Paper.draw(1)
    first.save(store)
    second, essay = Paper.to_sit(store, None), first.exercises[0].essay
    first.write_essay(store, essay, "", "A whole paragraph.")
    second.save(store)  # its clock ticks
    second.write_essay(store, essay, "", "x")
    second.write_essay(store, essay, "x", "xy")
    first.write_essay(store, essay, "A whole paragraph.", "A better paragraph.")
    assert next(stored_papers(store)).answers[essay.id].split(DIVIDER) == ["xy", "A better paragraph."]
