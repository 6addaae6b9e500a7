"""Questions with their key, as plain text for JSON."""

from lessons.questions import Question
from tutor.console.plain import part_lines
from tutor.exam.paper import Paper
from tutor.exam.printing import key_of, prompt_of
from tutor.quiz.marking import model_answer
from tutor.render.lines import text_of
from tutor.render.markdown import markdown
from tutor.render.palette import DARK

UNWRAPPED = 400


def flat(text: str) -> str:
    return text_of(markdown(text, UNWRAPPED, DARK, True))


def worksheet_entry(question: Question) -> dict[str, str]:
    """`answer` holds what to type in plain mode, one line a part."""
    parts = [text_of(part_lines(part, UNWRAPPED)) for part in question.parts]
    return {
        "id": question.id,
        "kind": question.kind,
        "prompt": "\n\n".join([flat(question.prompt), *parts]),
        "answer": "\n".join(map(model_answer, question.parts)),
        "explanation": flat(question.explanation),
    }


def paper_entries(paper: Paper) -> list[dict[str, object]]:
    return [
        {
            "kind": each.kind,
            "marks": each.marks,
            "prompt": flat(prompt_of(each)),
            "answer": flat(key_of(each)),
        }
        for each in paper.exercises
    ]
