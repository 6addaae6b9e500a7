"""Finds what is wrong in the course's files, each fault with its file and line."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lessons.questions import Choose, Part, Question
from tutor.course.contents import ROOT, Lesson, all_lessons, chapters, lab_lessons
from tutor.course.modules import drills_of, labs_of
from tutor.course.pages import pages_of
from tutor.course.written import ContentError, bank_of
from tutor.render.figure import figure_lines
from tutor.render.lines import text_of
from tutor.render.markdown import markdown
from tutor.render.maths import overflows, plain
from tutor.render.maths.tree import MathsError
from tutor.render.palette import DARK
from tutor.render.prose.parser import maths_in

FEWEST_QUESTIONS = 8
RUBRIC_POINTS = 7
TEXT_WIDTH = 76  # of a page in an 80-column window


class Fault(NamedTuple):
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path.relative_to(ROOT.parent).as_posix()}:{self.line}: {self.message}"


def text_faults(text: str) -> Iterator[tuple[int, str]]:
    """Broken maths, links and figures in some Markdown, by line."""
    for line, latex, is_display in maths_in(text):
        try:
            plain(latex)
            if is_display and overflows(latex, TEXT_WIDTH - 4):
                yield line, "this formula does not fit in 80 columns"
        except MathsError as error:
            yield line, f"the maths does not render: {error}"
    for match in re.finditer(r"\]\((lab|lesson):([^)]*)\)", text):
        if match[2] not in (lab_lessons() if match[1] == "lab" else all_lessons()):
            yield text.count("\n", 0, match.start()) + 1, f"the link to the {match[1]} '{match[2]}' is broken"
    for match in re.finditer(r"```figure\n(.*?)```", text, re.DOTALL):
        try:
            figure_lines(match[1], TEXT_WIDTH, DARK)
        except Exception as error:  # a lab can fail in any way, and each is a fault in the figure
            yield text.count("\n", 0, match.start()) + 1, f"the figure does not draw: {error!r}"


def _part_texts(part: Part) -> Iterator[str]:
    yield part.prompt
    yield from getattr(part, "steps", ())
    yield from (mistake.why for mistake in getattr(part, "mistakes", ()))
    if isinstance(part, Choose) and not part.literal:
        yield from (text for option in part.options for text in (option.text, option.why))


def question_faults(question: Question) -> Iterator[str]:
    if not question.explanation.strip():
        yield "the explanation is missing"
    for part in question.parts:
        if isinstance(part, Choose):
            if not any(option.right for option in part.options) or len(part.options) < 2:
                yield "it needs two options or more, and a right one"
            if len(part.options) > 16:
                yield "it has more than 16 options"
            if any(not option.right and not option.why.strip() for option in part.options):
                yield "a wrong option has no explanation"
    texts = [question.prompt, question.explanation, question.hint]
    for text in [*texts, *(text for part in question.parts for text in _part_texts(part))]:
        yield from (message for _, message in text_faults(text))


def _prose_faults(lesson: Lesson) -> Iterator[Fault]:
    path = lesson.folder / "lesson.md"
    if not path.read_text("utf-8").startswith("## "):
        yield Fault(path, 1, "a lesson starts with the '## ' heading of its first page")
    for page in pages_of(lesson):
        for line, message in text_faults(f"{page.title}\n{page.markdown}"):
            yield Fault(path, page.line + line - 1, message)


def _module_faults(lesson: Lesson) -> Iterator[Fault]:
    path, drills = lesson.folder / "drills.py", drills_of(lesson)
    for kind, found, listed in (("labs", labs_of(lesson), lesson.labs), ("drills", drills, lesson.drills)):
        if list(found) != listed:
            yield Fault(path, 1, f"its {kind} are {list(found)}, but course.toml lists {listed}")
    for drill in drills.values():
        line = getattr(getattr(drill.make, "__code__", None), "co_firstlineno", 1)
        messages = {message for seed in range(3) for message in question_faults(drill.draw(seed))}
        yield from (Fault(path, line, f"{drill.id}: {message}") for message in sorted(messages))


def _bank_faults(lesson: Lesson, seen: set[str]) -> Iterator[Fault]:
    path, bank = lesson.folder / "questions.toml", bank_of(lesson)
    if len(bank.questions) < FEWEST_QUESTIONS:
        yield Fault(path, 1, f"a lesson needs at least {FEWEST_QUESTIONS} written questions")
    found = [(question.id, list(question_faults(question))) for question in bank.questions]
    for essay in bank.essays:
        texts = (essay.prompt, essay.answer, *essay.rubric)
        found.append((essay.id, [message for text in texts for _, message in text_faults(text)]))
        if len(essay.rubric) != RUBRIC_POINTS:
            found[-1][1].append(f"a rubric has {RUBRIC_POINTS} points")
    for (name, messages), line in zip(found, bank.lines.get("question", []) + bank.lines.get("essay", [])):
        messages += ["this id is used twice"] * (name in seen)
        messages += ["an id holds only a-z, 0-9 and '-'"] * (not re.fullmatch("[a-z0-9-]+", name))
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


def check(lessons: Sequence[Lesson]) -> tuple[list[Fault], Guessing]:
    """The faults of these lessons, and how far their questions can be guessed."""
    contents = ROOT / "course.toml"
    listed = [lesson for chapter in chapters() for lesson in chapter.lessons]
    labs, drills = (
        [name for lesson in listed for name in getattr(lesson, kind)] for kind in ("labs", "drills")
    )
    quizzes = [*(lesson.id for lesson in listed), *(chapter.id for chapter in chapters()), *drills]
    faults = [
        Fault(
            contents,
            contents.read_text("utf-8").rpartition(f'"{name}"')[0].count("\n") + 1,
            f"{name}: this id is used twice",
        )
        for names in (labs + drills, quizzes)
        for name in dict.fromkeys(names)
        if names.count(name) > 1
    ]
    seen = {*labs, *drills}
    questions: list[Question] = []
    for lesson in lessons:
        needed = ["lesson.md", "questions.toml", *(f"{lab}_lab.py".replace("-", "_") for lab in lesson.labs)]
        missing = [lesson.folder / name for name in needed if not (lesson.folder / name).exists()]
        faults += [Fault(path, 1, "this file is missing") for path in missing]
        try:
            if not missing:
                faults += [*_prose_faults(lesson), *_module_faults(lesson)]
                faults += _bank_faults(lesson, seen)
                questions += bank_of(lesson).questions
        except ContentError as error:
            faults.append(Fault(lesson.folder / "questions.toml", error.line, str(error)))
    odds = guessing(questions)
    if len(lessons) == len(listed):
        if odds.longest > odds.chance + 0.1:
            message = (
                f"picking the longest option scores {odds.longest:.0%}, against {odds.chance:.0%} by chance"
            )
            faults.append(Fault(contents, 1, message))
        if not 0.4 <= odds.true_share <= 0.6:
            faults.append(Fault(contents, 1, f"{odds.true_share:.0%} of the statements are true, not 40–60%"))
    return faults, odds
