"""A lab must teach: its steps and its knob change the picture, and its predictions need thought."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from lessons.kit.asking import Pick
from lessons.questions import Choose, Compute
from tutor.check.trials import Finding, LabType, main_picture, playable
from tutor.playback.player import Player
from tutor.playback.session import Session
from tutor.render.charts.chart import draw_chart
from tutor.render.lab.prediction import Asked, next_question
from tutor.render.palette import DARK

EARLY_STEPS = 4
QUESTIONS = 12
MOST_BY_ONE_ANSWER = 0.8


def _early_steps(player: Player) -> list[int]:
    """Step 0, and where the first presses of → lead."""
    steps = [0]
    while len(steps) <= EARLY_STEPS and (n := player.reach_change(steps[-1]) or 0) > steps[-1]:
        steps.append(n)
    return steps


def early_steps_change_the_picture(lab: LabType) -> Iterator[Finding]:
    player = Player(playable(lab))
    steps = _early_steps(player)
    for before, n in pairwise(steps):
        if main_picture(player, n) == main_picture(player, before) and not player.stopped(n):
            yield Finding("def picture", f"step {n} leaves the picture as it was")


def the_knob_changes_the_picture(lab: LabType) -> Iterator[Finding]:
    if lab.knob is None:
        return
    usual = Player(playable(lab))
    n, turned = _early_steps(usual)[:4][-1], 0
    for direction in (1, -1):
        session = Session(playable(lab))
        session.turn_knob(direction)
        if session.recipe != usual.recipe:
            turned += 1
            if main_picture(session.player, n) == main_picture(usual, n):
                yield Finding("knob", f"one turn of the knob leaves the picture of step {n} as it was")
    if not turned:
        yield Finding("knob", "the knob does not turn")


def _questions(player: Player) -> list[tuple[int, list[Asked]]]:
    found: list[tuple[int, list[Asked]]] = []
    while len(found) < QUESTIONS and (question := next_question(player, found[-1][0] if found else 0))[1]:
        found.append(question)
    return found


def _best_constant(parts: Sequence[Choose | Compute]) -> int:
    """How many of these one and the same answer passes."""
    picks = [part for part in parts if isinstance(part, Choose)]
    numbers = [part for part in parts if isinstance(part, Compute)]
    rights = [index for part in picks for index, option in enumerate(part.options) if option.right]
    by_pick = max(map(rights.count, rights), default=0)
    return by_pick + max((sum(part.accepts(one.values) for part in numbers) for one in numbers), default=0)


def no_constant_answer_passes(lab: LabType) -> Iterator[Finding]:
    questions = [asked for _, asked in _questions(Player(playable(lab)))]
    opening = [each.part for asked in questions[:3] for each in asked]
    if len(questions) >= 3 and _best_constant(opening) == len(opening):
        yield Finding("def question", "one answer passes its first three predictions")
    for kind, name in ((Choose, "choices"), (Compute, "numbers")):
        parts = [each.part for asked in questions for each in asked if isinstance(each.part, kind)]
        if len(parts) >= 5 and (passed := _best_constant(parts)) > MOST_BY_ONE_ANSWER * len(parts):
            yield Finding("def question", f"one answer passes {passed} of its first {len(parts)} {name}")


def options_are_on_the_picture(lab: LabType) -> Iterator[Finding]:
    player = Player(playable(lab))
    for n, asked in _questions(player)[:4]:
        for ask, _, picture, _ in asked:
            if isinstance(ask, Pick) and ask.spots:
                place = draw_chart(
                    picture or player.view(player.change_before(n)).charts[0], 58, 17, DARK
                ).places[ask.panel]
                found = {place.locate(spot) if place else None for spot in ask.spots}
                if None in found or len(found) != len(ask.options):
                    yield Finding(
                        "def question", f"the options about step {n} need a place each in a small window"
                    )


RULES = [
    early_steps_change_the_picture,
    the_knob_changes_the_picture,
    no_constant_answer_passes,
    options_are_on_the_picture,
]
