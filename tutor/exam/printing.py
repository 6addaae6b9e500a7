"""A paper and its key as Markdown, with the maths left in LaTeX."""

import re
from pathlib import Path

from lessons.errors import InputError
from lessons.questions import Choose, Order, Part, Question
from tutor.exam.exercise import Exercise
from tutor.exam.paper import WITHDRAWN, Paper
from tutor.quiz.marking import choices, instruction, model_answer, write_picks


def _part(part: Part) -> str:
    text = f"{part.prompt} {instruction(part)}".strip()
    if not isinstance(part, Choose | Order):
        return text
    options = [f"{write_picks([index])}) {option}" for index, option in enumerate(choices(part))]
    if isinstance(part, Choose) and part.literal:
        return f"{text}\n\n```\n" + "\n".join(options) + "\n```"
    return f"{text}\n\n" + "\n".join(f"- {option}" for option in options)


def _labelled(exercise: Exercise) -> list[tuple[str, Question]]:
    several = len(exercise.questions) > 1
    return [
        (f"**{number}.** " if several else "", question)
        for number, question in enumerate(exercise.questions, 1)
    ]


def prompt_of(exercise: Exercise) -> str:
    if exercise.withdrawn:
        return WITHDRAWN
    if exercise.essay:
        return exercise.essay.prompt.strip()
    pieces = ([label + each.prompt, *map(_part, each.parts)] for label, each in _labelled(exercise))
    return "\n\n".join(text for piece in pieces for text in piece)


def key_of(exercise: Exercise) -> str:
    if essay := exercise.essay:
        return f"{essay.answer.strip()}\n\nOne mark each:\n\n" + "\n".join(
            f"- {point}" for point in essay.rubric
        )
    return "\n\n".join(
        f"{label}Answer: {'; then '.join(map(model_answer, question.parts))}\n\n{question.explanation}"
        for label, question in _labelled(exercise)
    )


def as_markdown(paper: Paper) -> str:
    text = f"# Mock paper {paper.stored.seed}\n\nTwo hours, closed book, 30 marks.\n"
    for heading, write in (("", prompt_of), ("\n# Key\n", key_of)):
        text += heading
        for number, exercise in enumerate(paper.exercises, 1):
            text += f"\n## {number}. {exercise.title} ({exercise.marks} marks)\n\n{write(exercise)}\n"
    return re.sub(r"\[([^\]]*)\]\((?:lab|lesson):[^)]*\)", r"\1", text)


def save_markdown(paper: Paper, path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(as_markdown(paper))
    except OSError as error:
        raise InputError(f"The paper was not saved to '{path}': {error.strerror or error}.") from error
