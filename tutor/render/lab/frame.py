"""Lays out the lab screen: the header, the picture, and the working or the source below it."""

from collections.abc import Sequence
from typing import NamedTuple

from lessons.kit.asking import Pick
from lessons.kit.charts import Chart
from lessons.kit.working import count
from tutor.playback.session import Session
from tutor.render.charts.area import Extent
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.layout import arrange
from tutor.render.charts.pointers import Pointer, paint_pointers
from tutor.render.lab.header import header
from tutor.render.lab.linking import linked
from tutor.render.lab.source import source_view
from tutor.render.lab.working import working_lines
from tutor.render.lines import Line, beside, block, indent, shorten, span
from tutor.render.palette import Palette
from tutor.render.wrap import sentence

SIDEBAR = 24
TEXT_ROWS = 5
LEAST_PICTURE = 9  # rows that the source leaves to the picture


class Pointing(NamedTuple):
    """A picture in place of the step's own, or the options of a question pointed at on it."""

    picture: Chart | None = None
    pick: Pick | None = None
    pointers: Sequence[Pointer] = ()


class Frame(NamedTuple):
    lines: list[Line]
    options: list[Extent | None]  # where the options of the question lie on the screen
    hidden: int  # charts that did not fit


def sidebar(session: Session, selected: int, height: int, palette: Palette) -> list[Line]:
    recipe = session.recipe
    rows = [
        (param.name, session.player.shown_value(param), param.name in recipe.settings)
        for param in recipe.lab.params
    ]
    lines: list[Line] = [[span(" Settings", palette.ink(bold=True))]]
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
    return lines[max(selected + 2 - height, 0) :]


def narration_lines(session: Session, text: str, width: int, palette: Palette) -> list[Line]:
    return [linked(line, session.player.run.colours, palette) for line in sentence(text, width, palette)]


def commentary(session: Session, width: int, palette: Palette) -> list[Line]:
    """The formula and the narration; at the start, also what was used of the file."""
    run, usage = session.player.run, session.player.timelines[0].usage
    lines = working_lines(session.view.working, width, palette, run.colours)
    lines += narration_lines(session, session.view.narration, width, palette)
    if session.n == 0 and usage:
        lines += sentence(usage.summary(), width, palette, "accent")
    if session.n == 0 and run.notes:
        lines += sentence(" ".join(run.notes), width, palette, "warning")
    return lines


def _source(session: Session, scroll: int, width: int, height: int, palette: Palette) -> list[Line]:
    """The narration stays under the code while that leaves the picture room."""
    lines = source_view(session, scroll, width, height, palette)
    narration = narration_lines(session, session.view.narration, width, palette)
    return [*lines, [], *narration] if len(lines) + len(narration) + 5 < height else lines


def lab_frame(
    session: Session,
    width: int,
    height: int,
    palette: Palette,
    *,
    state: str = "",
    below: Sequence[Line] | None = None,
    selected: int | None = None,
    scroll: int = 0,
    pointing: Pointing | None = None,
) -> Frame:
    """`below` takes the place of the commentary, and `selected` is the setting being edited."""
    margin, inner = [span(" ", palette.ink())], max(width - 2, 1)
    top = [header(session, state, width, palette)]
    if session.caption and selected is None:
        top += indent(sentence(session.caption, inner, palette, "good"), margin)
    if below is None and session.source:
        room = (
            max((height - len(top)) * 3 // 5, 1) if height > 23 else max(height - len(top) - LEAST_PICTURE, 1)
        )
        below = _source(session, scroll, inner, room, palette)
    if below is None:
        passed = f"Passed over {count(session.passed, 'step')} {session.player.run.idle}."
        below = [
            *(sentence(passed, inner, palette, "muted") if session.passed else []),
            *commentary(session, inner, palette),
        ]
    text = indent(below, margin)
    # The text keeps a fixed share, so that the picture above it holds still.
    text = [[], *text] if len(text) < TEXT_ROWS else text
    room = max(height - len(top) - max(len(text), TEXT_ROWS), 0)
    across = max(width - (0 if selected is None else SIDEBAR), 0)
    whole = Canvas(across, len(top) + room, palette)
    canvas = whole.part(1, len(top), across - 2, room)
    charts, turn, zoom = session.view.charts, session.turn, session.zoom
    if pointing:
        charts, turn, zoom = [pointing.picture or charts[0], *charts[1:]], 0, False
    arranged = arrange(charts, canvas, turn, zoom)
    options: list[Extent | None] = []
    if pointing and (pick := pointing.pick) and pick.spots:
        place = arranged.places[pick.panel] if pick.panel < len(arranged.places) else None
        options = [place.locate(spot) if place else None for spot in pick.spots]
        paint_pointers(canvas, options, pointing.pointers)
    middle = whole.lines()[len(top) :]
    if selected is not None:
        middle = beside(middle, block(sidebar(session, selected, room, palette), SIDEBAR, room, palette))
    return Frame(top + middle + text, options, arranged.hidden)
