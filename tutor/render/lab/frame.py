"""Lays out the lab screen: the header, the charts, the settings beside them and the working below."""

from collections.abc import Sequence
from typing import Any

from lessons.kit.params import Param
from tutor.course.contents import lab_lessons
from tutor.playback.session import Session
from tutor.render.charts.layout import arrange
from tutor.render.lab.source import source_lines
from tutor.render.lab.working import working_lines
from tutor.render.lines import Line, beside, block, indent, meter, shorten, span, spread, width_of
from tutor.render.palette import Palette
from tutor.render.wrap import sentence

SIDEBAR = 24
ROOM_FOR_SIDEBAR = 116
ENDINGS = {
    "finished": ("finished", "good"),
    "incomplete": ("incomplete", "warning"),
    "limit": ("step limit", "warning"),
    "diverged": ("diverged", "bad"),
}


def header(session: Session, state: str, width: int, palette: Palette) -> Line:
    player, lab = session.player, session.recipe.lab
    stopped = player.stopped(session.n)
    state, colour = ENDINGS[stopped] if stopped and not session.busy else (state, "muted")
    if stopped and player.timelines[0].trouble:
        state = "no answer"
    if stopped == "finished" and lab.moves and session.n < player.limit:
        state, colour = "your move", "accent"
    length = session.n if stopped else session.length
    reached = player.computed if session.busy else session.n
    if session.busy:
        state = f"working: {reached:,}"
    total = f" of {length}" if length <= 100_000 else ""
    right = [span(f" step {session.n}", palette.ink(bold=True)), span(f"{total} ", palette.ink("muted"))]
    if width >= 70:
        right += meter(reached / max(length, 1), 10, palette)
    right.append(span(f" {state} ", palette.ink(colour)))
    left = [span(f" {lab_lessons()[lab.id].section} {lab.title}", palette.ink("accent", bold=True))]
    room = width - width_of(left + right)
    if player.run.subject and room > 6:
        left.append(span(shorten(f" · {player.run.subject}", room), palette.ink("muted")))
    return spread(left, right, width, palette)


def shown_value(session: Session, param: Param[Any]) -> str:
    """A setting as the run uses it, which is not always its default."""
    adjusted = session.player.run.adjusted
    if param.name in adjusted and param.name not in session.recipe.settings:
        return param.write(adjusted[param.name])
    return session.recipe.text(param)


def sidebar(session: Session, selected: int | None, height: int, palette: Palette) -> list[Line]:
    recipe = session.recipe
    rows = [
        (param.name, shown_value(session, param), param.name in recipe.settings)
        for param in recipe.lab.params
    ]
    lines: list[Line] = [[span(" Settings", palette.ink(bold=True)), span("  e", palette.ink("accent"))]]
    for index, (name, value, changed) in enumerate([*rows, ("seed", str(recipe.seed), False)]):
        on = "panel" if index == selected else "background"
        room = SIDEBAR - max(len(name), 9) - 3
        lines.append(
            [
                span(f"{'▸' if index == selected else ' '}{name:<9} ", palette.ink("muted", on=on)),
                span(
                    shorten(value or "–", room).ljust(room),
                    palette.ink("warning" if changed else "text", on=on),
                ),
            ]
        )
    if selected is not None:
        return lines[max(selected + 2 - height, 0) :]
    lines += [[], [span(" Try this", palette.ink(bold=True)), span("  t", palette.ink("accent"))]]
    for number, preset in enumerate(recipe.lab.presets, 1):
        key = "·" if recipe.lab.moves and str(number) in recipe.lab.moves.keys else number
        lines.append([span(f" {key} ", palette.ink("accent")), span(preset.title, palette.ink())])
    return lines


def commentary(session: Session, width: int, palette: Palette) -> list[Line]:
    """The formula and the narration; at the start, also the preset's text and any notes on the file."""
    lines = working_lines(session.view.working, width, palette) + sentence(
        session.view.narration, width, palette
    )
    if session.n == 0 and (usage := session.player.timelines[0].usage):
        lines += sentence(usage.summary(), width, palette, "accent")
    if session.n == 0 and session.player.run.notes:
        lines += sentence(" ".join(session.player.run.notes), width, palette, "warning")
    return lines


def _source(session: Session, scroll: int, width: int, height: int, palette: Palette) -> list[Line]:
    lines, ran = source_lines(session.player.source, session.trace, width - 1, palette)
    start = max(min(ran[0] - 2, ran[-1] + 3 - height), 0) if ran else 0
    start = max(min(start + scroll, len(lines) - height), 0)
    return block(lines[start:], width, height, palette)


def lab_frame(
    session: Session,
    width: int,
    height: int,
    palette: Palette,
    *,
    state: str = "paused",
    below: Sequence[Line] | None = None,
    selected: int | None = None,
    scroll: int = 0,
) -> list[Line]:
    """`below` takes the place of the commentary, and `selected` is the setting being edited."""
    margin, inner = [span(" ", palette.ink())], max(width - 2, 1)
    top = [header(session, state, width, palette)]
    if session.caption and selected is None:
        top += indent(sentence(session.caption, inner, palette, "good"), margin)
    text = indent(commentary(session, inner, palette) if below is None else below, margin)
    # The text keeps a fixed share, so that the charts above it hold still.
    room = max(height - len(top) - max(len(text), 5 if width < 110 else 4), 0)
    with_sidebar = selected is not None or (
        width >= ROOM_FOR_SIDEBAR and not (session.zoom or session.source)
    )
    across = max(width - SIDEBAR * with_sidebar, 0)
    parts, charts = [], session.view.charts
    if session.source and selected is None:
        code = across if across < 110 else max(80, across * 3 // 5)
        parts.append(_source(session, scroll, code, room, palette))
        across -= code
    pair = session.player.rival is not None
    zoom = session.zoom or (session.source and across < 70)
    panels = arrange(charts, across, room, palette, turn=session.turn, zoom=zoom, pair=pair)
    if panels.hidden and panels.lines and across > 40:
        more = [span(" tab ", palette.ink("accent")), span(f"+{panels.hidden} ", palette.ink("muted"))]
        panels.lines[0] = spread(panels.lines[0], [*more, span("╮", palette.ink("faint"))], across, palette)
    parts.append(panels.lines)
    if with_sidebar:
        parts.append(block(sidebar(session, selected, room, palette), SIDEBAR, room, palette))
    return top + beside(*parts) + text
