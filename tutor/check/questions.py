"""What every question must satisfy, written or drawn by a drill."""

import warnings
from collections.abc import Iterator
from contextlib import suppress

from lessons.questions import Choose, Compute, Part, Question, flatten
from tutor.check.faults import Fault, caught, line_of
from tutor.check.texts import text_faults
from tutor.course.contents import drill_lessons
from tutor.course.modules import find_drill
from tutor.playback.links import recipe_for
from tutor.playback.player import Player
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import arranged, mark, model_answer, write_picks

SEEDS, FEWEST_PROMPTS = 200, 10
CODE_WIDTH = 65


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


def marking_faults(question: Question) -> Iterator[str]:
    """Right, wrong and unreadable answers go through the real marker."""
    for part in arranged(question, 1).parts:
        if not mark(part, model_answer(part)).right:
            yield "its own answer is marked wrong"
        for junk in ("", "[/]", "1/0"):
            with suppress(Unreadable):
                mark(part, junk)
                yield f"'{junk}' is marked, and should get a hint"
        if isinstance(part, Compute):
            places = 14 if part.decimals is None else part.places
            for mistake in part.mistakes:
                verdict = mark(part, "; ".join(f"{value:.{places}f}" for value in flatten(mistake.value)))
                if verdict.right or verdict.mistake != mistake.name:
                    yield f"the mistake '{mistake.name}' is not caught and named"
        if isinstance(part, Choose):
            for index, option in enumerate(part.options):
                verdict = mark(part, write_picks([index]))
                if not option.right and (verdict.right or verdict.mistake != option.mistake):
                    yield f"the wrong option '{option.text[:30]}' is not caught and named"


def snippet_faults(code: str, setup: str, proof: str, faulty: int | None, fix: str) -> Iterator[str]:
    """The proof must fail until the faulty line is mended. One that needs a missing library is not run."""
    lines = code.strip("\n").split("\n")
    if "assert" not in proof or max(map(len, lines)) > CODE_WIDTH:
        yield f"a snippet has lines of at most {CODE_WIDTH} characters, and a proof that asserts something"

    def passes() -> bool:
        with warnings.catch_warnings(action="ignore"), suppress(AssertionError):
            exec("\n".join([setup, *lines, proof]), {})
            return True
        return False

    with suppress(ModuleNotFoundError):
        if faulty:
            if passes():
                yield "its proof passes before the faulty line is mended"
            lines[faulty - 1] = fix.strip("\n")
        if not passes():
            yield "its proof fails on the sound code"


def _drill_messages(name: str) -> Iterator[str]:
    drill = find_drill(name)
    questions = [drill.draw(seed) for seed in range(SEEDS)]
    for question in questions:
        yield from marking_faults(question)
    if len({question.prompt for question in questions}) < FEWEST_PROMPTS:
        yield f"it must draw at least {FEWEST_PROMPTS} different questions"
    if len({len(question.parts) for question in questions}) > 1:
        yield "every draw needs the same number of parts, since review tracks each part by its place"
    if drill.draw(5).prompt != questions[5].prompt:
        yield "the same seed draws two different questions"
    for question in questions[:10]:
        yield from question_faults(question)
        if not question.hint or "np.float" in question.prompt + question.explanation:
            yield "it needs a hint, and its numbers written with `tex` or `num`"
        if question.lab:
            Player(recipe_for(question.lab)).view(1)


def drill_faults(name: str) -> list[Fault]:
    path = drill_lessons()[name].folder / "drills.py"
    found = (Fault(path, line_of(path, f'"{name}"'), f"{name}: {text}") for text in _drill_messages(name))
    return list(dict.fromkeys(caught(found, path)))
