"""Writes a prediction's question, and then how the learner's answer stands beside the truth."""

from collections.abc import Sequence

import numpy as np

from lessons.kit.asking import Pick, Predict
from lessons.questions import Choose, Compute, flatten
from tutor.playback.session import Session
from tutor.quiz.marking import LETTERS, Verdict, instruction, model_answer
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.lab.frame import narration_lines
from tutor.render.lab.prediction import Asked
from tutor.render.lab.working import working_lines
from tutor.render.lines import Line, span, width_of
from tutor.render.palette import Palette
from tutor.render.wrap import sentence

MOST_LETTERS = 16  # q, the next letter, quits


def question_lines(session: Session, asked: Asked, cursor: int, width: int, palette: Palette) -> list[Line]:
    if isinstance(asked.part, Compute):
        formula = working_lines(
            [asked.formula] if asked.formula else [], width, palette, session.player.run.colours
        )
        return formula + narration_lines(
            session, f"{asked.part.prompt} {instruction(asked.part)}", width, palette
        )
    options = _options(asked.part, cursor, width, palette)
    if isinstance(asked.ask, Pick) and asked.ask.spots and len(options) > 1:
        here = span(f"[{asked.part.options[cursor].text}]", palette.ink("guess", bold=True))
        options = [[here, span("  Move the brackets with the arrow keys, or click.", palette.ink("muted"))]]
    return narration_lines(session, asked.part.prompt, width, palette) + options


def _options(part: Choose, cursor: int, width: int, palette: Palette) -> list[Line]:
    lines: list[Line] = [[]]
    for index, option in enumerate(part.options):
        text = f"{LETTERS[index]}: {option.text}" if index < MOST_LETTERS else option.text
        entry = [
            span(f"[{text}] ", palette.ink("guess", bold=True))
            if index == cursor
            else span(f" {text}  ", palette.ink())
        ]
        if lines[-1] and width_of(lines[-1] + entry) > width:
            lines.append([])
        lines[-1] += entry
    return lines


def verdict_lines(asked: Asked, verdict: Verdict, width: int, palette: Palette) -> list[Line]:
    if isinstance(asked.part, Compute):
        answer, why = model_answer(asked.part), verdict.why
    else:
        answer = " or ".join([option.text for option in asked.part.options if option.right][:4])
        why = asked.ask.why if isinstance(asked.ask, Pick) else ""
    yours = f" You gave {verdict.read_as}." if verdict.read_as and verdict.read_as != answer else ""
    text = f"✓ Right: {answer}." if verdict.right else f"✗ It is {answer}."
    return sentence(f"{text}{yours} {why}", width, palette, "good" if verdict.right else "bad")


def number_line(ask: Predict, guess: Sequence[float], width: int, palette: Palette) -> list[Line]:
    """For a lab that does not draw the guess in its picture: the entry that is furthest out, on a line."""
    truth = flatten(ask.calc.result)
    worst = int(np.abs(np.subtract(guess, truth)).argmax())
    marks = [] if ask.before is None else [(flatten(ask.before)[worst], "○ before", "ghost")]
    marks += [(guess[worst], "◆ yours", "guess"), (truth[worst], "● true", "good")]
    low, high = min(value for value, _, _ in marks), max(value for value, _, _ in marks)
    canvas, length = Canvas(width, 1, palette), max(width - 34, 2)
    canvas.write(0, 0, "─" * length, palette.faint)
    column = length + 2
    for value, name, colour in marks:
        share = (value - low) / (high - low) if 0 < high - low < np.inf else 0.5
        canvas.write(round(share * (length - 1)), 0, name[0], palette.colour(colour) | BOLD)
        canvas.write(column, 0, name, palette.colour(colour))
        column += len(name) + 2
    return canvas.lines()
