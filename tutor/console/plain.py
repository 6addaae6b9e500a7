"""Lessons and quizzes line by line, on standard input and output."""

import math
import sys
from collections.abc import Sequence
from contextlib import suppress

from lessons.questions import Choose, Compute, Order, Part, Question
from tutor.console.output import columns, print_lines
from tutor.course.bookmark import remember_place
from tutor.course.contents import Lesson
from tutor.course.pages import pages_of
from tutor.exam.essays import SELF_MARKED, record_points
from tutor.pasting import as_entries
from tutor.progress.store import Store
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import choices
from tutor.quiz.reading import read_numbers
from tutor.quiz.review import due_now
from tutor.quiz.sitting import Sitting
from tutor.render.lines import Line, printable
from tutor.render.markdown import markdown
from tutor.render.palette import DARK
from tutor.render.question import marked_answer, option_lines, part_prompt


def say(text: str) -> None:
    print_lines([*markdown(text, columns(), DARK, True), []])


def listen(prompt: str) -> str | None:
    """A line from the learner, or None when they have left."""
    try:
        line = input(prompt)
    except EOFError:
        line = "quit"
    if not sys.stdin.isatty():
        print()
    return None if line.strip().lower() in ("q", "quit") else line


def read_lesson(lesson: Lesson, store: Store) -> None:
    pages = pages_of(lesson)
    print(f"{lesson.section} {lesson.title}\n")
    for index, page in enumerate(pages):
        say(f"## {index + 1}. {page.title}\n{page.markdown}")
        if sys.stdin.isatty() and sys.stdout.isatty():
            remember_place(store, lesson, index, index == len(pages) - 1)
            if index < len(pages) - 1 and listen("Enter for the next page, q to stop: ") is None:
                return


def part_lines(part: Part, width: int) -> list[Line]:
    lines = part_prompt(part, width, DARK, True)
    if isinstance(part, Choose | Order):
        for index in range(len(choices(part))):
            lines += option_lines(part, index, "", "text", width, DARK, True)
    return lines


def _rows_to_come(part: Part, line: str) -> int:
    """How many rows are missing, when the line is the first row of a matrix."""
    import numpy as np  # here, so that reading a lesson does not wait for it

    if isinstance(part, Compute) and len(shape := np.shape(part.answer)) == 2:
        with suppress(Unreadable):
            read_numbers(as_entries(line), math.prod(shape))
            return 0
        with suppress(Unreadable):
            read_numbers(as_entries(line), shape[1])
            return len(part.answer) - 1
    return 0


def _listen_for(part: Part) -> str | None:
    """An answer. A matrix may come a row to a line, as it does when pasted."""
    if (first := listen("Answer: ")) is None:
        return None
    rows = [first]
    for number in range(2, 2 + _rows_to_come(part, first)):
        row = listen(f"Row {number}: ")
        if row is None or row.strip().lower() in ("?", "hint", "skip"):
            return row
        rows.append(row)
    return as_entries("\n".join(rows))


def _ask(sitting: Sitting, store: Store) -> bool:
    """Takes the answer to one part. False when the learner has left."""
    print_lines(part_lines(sitting.part, columns()))
    while (line := _listen_for(sitting.part)) is not None:
        if line.strip().lower() in ("?", "hint"):
            sitting.hinted = bool(sitting.question.hint)
            say(sitting.question.hint or "This question has no hint.")
            continue
        try:
            if line.strip().lower() == "skip":
                sitting.give_up(store)
            else:
                sitting.answer(line, store)
        except Unreadable as error:
            print(printable(str(error)))
        else:
            return True
    return False


def take_quiz(title: str, questions: Sequence[Question], store: Store) -> bool:
    """Says whether the learner got to the end."""
    print(f"{title}. Type ? for a hint, skip if you do not know, q to stop.\n")
    total = 0.0
    for number, question in enumerate(questions, 1):
        print(f"Question {number} of {len(questions)}")
        say(question.prompt)
        sitting, told = Sitting(question), 0
        while not sitting.done:
            if not _ask(sitting, store):
                return False
            if warning := store.take_warning():
                print(printable(warning), file=sys.stderr)
            while sitting.revealed and told < len(sitting.verdicts):
                answer = question.parts[told], sitting.answers[told], sitting.verdicts[told]
                print_lines([*marked_answer(*answer, columns(), DARK, True), []])
                told += 1
        say(question.explanation)
        total += sitting.score
    print(f"Score: {total:.3g} of {len(questions)}.")
    return True


def review(store: Store) -> None:
    questions, essays = due_now(store)
    if not questions and not essays:
        print("Nothing is due today.")
    if questions and not take_quiz("Review", questions, store):
        return
    for essay, points in essays:
        say(f"{essay.prompt}\n\n{SELF_MARKED}")
        if listen("Recall your answer, then press enter: ") is None:
            return
        for point in points:
            say(essay.rubric[point])
            if (reply := listen("Did you have that point? (y/n) ")) is None:
                return
            record_points(store, essay, [point], [point] if reply.strip().lower().startswith("y") else [])
