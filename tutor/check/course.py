"""Finds what is wrong in the course's files, each fault with its file and line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from lessons.questions import Choose, Question
from tutor.check.contents import CONTENTS, repeated_ids
from tutor.check.faults import Fault, caught, line_of
from tutor.check.labs import lab_faults, lab_file
from tutor.check.questions import drill_faults, marking_faults, question_faults, snippet_faults
from tutor.check.texts import text_faults
from tutor.check.worked import wrong_answers, wrong_numbers
from tutor.course.contents import Lesson, all_lessons, drill_lessons, lab_lessons
from tutor.course.modules import drills_of
from tutor.course.pages import pages_of
from tutor.course.written import ContentError, bank_of
from tutor.render.lines import text_of
from tutor.render.markdown import markdown
from tutor.render.palette import DARK

FEWEST_QUESTIONS = 8
RUBRIC_POINTS = 7
FEWEST_KINDS = 3


def _prose_faults(lesson: Lesson) -> Iterator[Fault]:
    path = lesson.folder / "lesson.md"
    if not path.read_text("utf-8").startswith("## "):
        yield Fault(path, 1, "a lesson starts with the '## ' heading of its first page")
    if "```figure" not in path.read_text("utf-8"):
        yield Fault(path, 1, "a lesson needs a figure")
    for page in pages_of(lesson):
        for line, message in text_faults(f"{page.title}\n{page.markdown}"):
            yield Fault(path, page.line + line - 1, message)
    yield from (Fault(path, *fault) for fault in wrong_numbers(path.read_text("utf-8")))


def _listing_faults(lesson: Lesson) -> Iterator[Fault]:
    line = line_of(CONTENTS, f'{{ id = "{lesson.id}"')
    if (found := list(drills_of(lesson))) != lesson.drills:
        yield Fault(CONTENTS, line, f"this lists the drills {lesson.drills}, but drills.py has {found}")
    for path in sorted({*lesson.folder.glob("*_lab.py")} - {*map(lab_file, lesson.labs)}):
        yield Fault(CONTENTS, line, f"this does not list the lab in {path.name}")


def _bank_faults(lesson: Lesson, seen: set[str]) -> Iterator[Fault]:
    path, bank = lesson.folder / "questions.toml", bank_of(lesson)
    if len(bank.questions) < FEWEST_QUESTIONS:
        yield Fault(path, 1, f"a lesson needs at least {FEWEST_QUESTIONS} written questions")
    if len({question.kind for question in bank.questions}) < FEWEST_KINDS:
        yield Fault(path, 1, f"a lesson needs at least {FEWEST_KINDS} kinds of question")
    yield from (Fault(path, *fault) for fault in wrong_answers(path.read_text("utf-8"), bank))
    found = [
        (question.id, [*question_faults(question), *marking_faults(question)]) for question in bank.questions
    ]
    for (_, messages), written in zip(found, bank.written):
        if written.kind == "snippet":
            messages += snippet_faults(
                written.code, written.setup, written.proof, written.faulty, written.fix
            )
    for essay in bank.essays:
        texts = (essay.prompt, essay.answer, *essay.rubric)
        found.append((essay.id, [message for text in texts for _, message in text_faults(text)]))
        if len(essay.rubric) != RUBRIC_POINTS:
            found[-1][1].append(f"a rubric has {RUBRIC_POINTS} points")
    for (name, messages), line in zip(found, bank.lines.get("question", []) + bank.lines.get("essay", [])):
        if name in seen:
            messages.append("this id is used twice")
        if not re.fullmatch("[a-z0-9-]+", name):
            messages.append("an id holds only a-z, 0-9 and '-'")
        seen.add(name)
        yield from (Fault(path, line, f"{name}: {message}") for message in messages)


class Guessing(NamedTuple):
    longest: float  # the score of always picking the longest option
    chance: float
    true_share: float


def guessing(questions: Sequence[Question]) -> Guessing:
    parts = [part for question in questions for part in question.parts if isinstance(part, Choose)]
    longest, chance = [], []
    for part in parts:
        if part.shuffle and not part.several:
            sizes = [len(text_of(markdown(option.text, 1000, DARK, True))) for option in part.options]
            tops = [option.right for option, size in zip(part.options, sizes) if size == max(sizes)]
            longest.append(sum(tops) / len(tops))
            chance.append(sum(option.right for option in part.options) / len(sizes))
    verdicts = [part.options[0].right for part in parts if part.prompt == "True or false?"]
    return Guessing(*(sum(each) / len(each) if each else 0.5 for each in (longest, chance, verdicts)))


def _missing(lesson: Lesson) -> list[Fault]:
    names = ["__init__.py", "lesson.md", "questions.toml", *(["drills.py"] if lesson.drills else [])]
    needed = [*(lesson.folder / name for name in names), *map(lab_file, lesson.labs)]
    return [Fault(path, 1, "this file is missing") for path in needed if not path.exists()]


def writing_faults(lesson: Lesson, seen: set[str]) -> list[Fault]:
    """The faults of a lesson's prose and written questions. `seen` holds the ids that are taken, and grows."""
    faults = [*_prose_faults(lesson), *caught(_listing_faults(lesson), lesson.folder / "drills.py")]
    try:
        bank_of(lesson)
    except ContentError as error:
        return [*faults, Fault(lesson.folder / "questions.toml", error.line, str(error))]
    return [*faults, *caught(_bank_faults(lesson, seen), lesson.folder / "questions.toml")]


def guessing_faults(odds: Guessing) -> Iterator[Fault]:
    """Of the whole course."""
    if odds.longest > odds.chance + 0.1:
        yield Fault(
            CONTENTS,
            1,
            f"picking the longest option scores {odds.longest:.0%}, against {odds.chance:.0%} by chance",
        )
    if not 0.4 <= odds.true_share <= 0.6:
        yield Fault(CONTENTS, 1, f"{odds.true_share:.0%} of the statements are true, not 40–60%")


def check(lessons: Sequence[Lesson]) -> tuple[list[Fault], Guessing]:
    """The faults of these lessons, with their labs and drills, and how far their questions can be guessed."""
    faults, seen = list(repeated_ids()), {*lab_lessons(), *drill_lessons()}
    questions: list[Question] = []
    for lesson in lessons:
        if missing := _missing(lesson):
            faults += missing
            continue
        faults += [fault for name in lesson.labs for fault in lab_faults(name)]
        faults += [fault for name in lesson.drills for fault in drill_faults(name)]
        faults += writing_faults(lesson, seen)
        with suppress(ContentError):  # it has just been reported
            questions += bank_of(lesson).questions
    odds = guessing(questions)
    if len(lessons) == len(all_lessons()):
        faults += guessing_faults(odds)
    return list(dict.fromkeys(faults)), odds
