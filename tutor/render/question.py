"""A question's parts, as they look while being answered and once they are marked."""

from collections.abc import Sequence

from lessons.questions import Choose, Order, Part
from tutor.quiz.marking import (
    Verdict,
    choices,
    instruction,
    model_answer,
    read_picks,
    right_picks,
    write_picks,
)
from tutor.render.lines import Line, block, indent, span
from tutor.render.markdown import markdown
from tutor.render.palette import Palette
from tutor.render.prose.code import highlight
from tutor.render.wrap import chop, sentence

KINDS = {
    "true-false": "true or false",
    "multi": "several choices",
    "parts": "computation",
    "snippet": "find the fault",
    "story": "model the story",
    "chart": "read the chart",
}


def part_prompt(part: Part, width: int, palette: Palette, flat: bool = False) -> list[Line]:
    lines = markdown(part.prompt, width, palette, flat) if part.prompt else []
    return [*lines, *(sentence(instruction(part), width, palette, "muted") if instruction(part) else [])]


def option_lines(
    part: Choose | Order, index: int, sign: str, colour: str, width: int, palette: Palette, flat: bool = False
) -> list[Line]:
    """One option behind its sign and letter."""
    text, room = choices(part)[index], max(width - 5, 1)
    if isinstance(part, Choose) and part.literal:
        body = chop(
            highlight(text, palette)[0] if text[0] in " 123456789" else [span(text, palette.ink())], room
        )
    else:
        body = markdown(text, room, palette, flat)
    first = [
        span(f"{sign:<2}", palette.ink(colour, bold=True)),
        span(f"{write_picks([index])}) ", palette.ink("accent")),
    ]
    return indent(body, first, [span(" " * 5, palette.ink())])


def open_options(
    part: Choose | Order, cursor: int, picks: Sequence[int], width: int, palette: Palette
) -> list[list[Line]]:
    """The lines of each option, while the learner is choosing."""
    drawn = []
    for index in range(len(choices(part))):
        colours = palette._replace(background=palette.panel) if index == cursor else palette
        if isinstance(part, Order):
            sign = str(picks.index(index) + 1) if index in picks else "·"
        else:
            sign = "■" if index in picks else "□" if part.several else ""
        lines = option_lines(part, index, sign, "warning", width - 2, colours)
        pointer = [span("▸ " if index == cursor else "  ", colours.ink("accent"))]
        drawn.append(block(indent(lines, pointer, [span("  ", colours.ink())]), width, len(lines), colours))
    return drawn


def given_answer(part: Part, text: str, width: int, palette: Palette, flat: bool = False) -> list[Line]:
    """An answer with no word on whether it is right."""
    if not text or not isinstance(part, Choose | Order):
        return sentence(f"→ {text or 'no answer'}", width, palette, "warning")
    return [
        line
        for i in read_picks(part, text)
        for line in option_lines(part, i, "→", "warning", width, palette, flat)
    ]


def marked_answer(
    part: Part, text: str, verdict: Verdict | None, width: int, palette: Palette, flat: bool = False
) -> list[Line]:
    """What was answered, what is right, and what went wrong."""
    right = verdict is not None and verdict.right
    word = "✓ Right." if right else "✗ Wrong." if verdict else "✗ No answer."
    lines: list[Line] = []
    if isinstance(part, Order):
        word += "" if right else f" The order is {model_answer(part)}."
        for place, index in enumerate(right_picks(part), 1):
            lines += option_lines(part, index, str(place), "good", width, palette, flat)
    elif isinstance(part, Choose):
        picks = read_picks(part, text) if verdict else []
        word += "" if right else f" The answer is {', '.join(write_picks(right_picks(part)).split())}."
        for index, option in enumerate(part.options):
            if option.right or index in picks or (part.literal and not flat):
                sign, colour = ("✓", "good") if option.right else ("✗" if index in picks else "", "bad")
                lines += option_lines(part, index, sign, colour, width, palette, flat)
    else:
        word += f" Yours read as {verdict.read_as}." if verdict else ""
        word += (
            "" if right else f" {'The' if hasattr(part, 'answer') else 'One'} answer is {model_answer(part)}."
        )
    if verdict and verdict.mistake:
        word += f" You {verdict.mistake}."
    lines += sentence(word, width, palette, "good" if right else "bad")
    return [*lines, *(markdown(verdict.why, width, palette, flat) if verdict and verdict.why else [])]
