"""The top row of a lab: its name, its knob and its step."""

from tutor.course.contents import lab_lessons
from tutor.playback.session import Session
from tutor.render.lines import Line, shorten, span, spread, width_of
from tutor.render.palette import Palette

SLIDER = 7
ENDINGS = {
    "finished": ("finished", "good"),
    "incomplete": ("incomplete", "warning"),
    "limit": ("step limit", "warning"),
    "diverged": ("diverged", "bad"),
}


def _state(session: Session, state: str) -> tuple[str, str]:
    player = session.player
    stopped = player.stopped(session.n)
    if session.busy:
        return f"working: {player.computed:,}", "muted"
    if stopped and player.timelines[0].trouble:
        return "no answer", "bad"
    if stopped == "finished" and player.run.moves and session.n < player.limit:
        return "your move", "accent"
    if stopped:
        return ENDINGS[stopped]
    return state, "muted"


def _knob(session: Session, palette: Palette) -> Line:
    if (knob := session.player.knob) is None:
        return []
    text = session.player.shown_value(knob.param)
    at = round(knob.position(knob.param.parse(text)) * (SLIDER - 1))
    return [
        span(f"  {knob.symbol or knob.param.name} ", palette.ink("muted")),
        span("─" * at, palette.ink("faint")),
        span("●", palette.ink("accent")),
        span("─" * (SLIDER - 1 - at), palette.ink("faint")),
        span(f" {shorten(text, 10):<5} ", palette.ink(bold=True)),
    ]


def header(session: Session, state: str, width: int, palette: Palette) -> Line:
    lab, subject = session.recipe.lab, session.player.run.subject
    length = session.n if session.player.stopped(session.n) else session.length
    state, colour = _state(session, state)
    step = [
        span(f" step {session.n}", palette.ink(bold=True)),
        span(f" of {length} " if length <= 100_000 else " ", palette.ink("muted")),
        span(f" {state} " if state else "", palette.ink(colour)),
    ]
    left = [span(f" {lab_lessons()[lab.id].section} {lab.title}", palette.ink("accent", bold=True))]
    knob = _knob(session, palette)
    # The knob holds its place while the words after it come and go.
    spare = width - width_of([*left, *knob, *step])
    right = [*knob, *step, span(" " * max(min(26 - width_of(step), spare), 0), palette.ink())]
    room = width - width_of(left + right)
    if subject and room > 8:
        left.append(span(shorten(f" · {subject}", room), palette.ink("muted")))
    return spread(left, right, width, palette)
