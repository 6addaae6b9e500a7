"""The real source of an algorithm, with the lines that a step ran and the values that it left."""

import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cache

from tutor.playback.session import Session
from tutor.playback.tracing import RETURNED, Trace
from tutor.render.lines import SEAM, Line, block, indent, span, width_of
from tutor.render.palette import Palette
from tutor.render.prose.code import highlight
from tutor.render.wrap import GLUE, sentence, wrap

Function = Callable[..., object]
_ASSIGNED = re.compile(r"\s*(?:for ([\w, ()]+?) in |([\w, ]+?)(?:\[.*\])? [-+*/|&]?= )")


@cache
def _source(function: Function, palette: Palette) -> list[tuple[int, str, Line]]:
    lines, first = inspect.getsourcelines(function)
    code = textwrap.dedent("".join(lines)).rstrip()
    return list(zip(range(first, first + len(lines)), code.split("\n"), highlight(code, palette)))


def _pairs(names: Sequence[str], known: dict[str, str]) -> str:
    return "  ".join(f"{name} = {known[name]}".replace(" ", GLUE) for name in names if name in known)


def _values(text: str, known: dict[str, str]) -> str:
    """What this line assigns or returns, as it stood when the step ended."""
    if text.lstrip().startswith("return ") and RETURNED in known:
        return f"→ {known[RETURNED]}"
    match = _ASSIGNED.match(text)
    assigned = _pairs(re.findall(r"\w+", match[1] or match[2]) if match else [], known)
    return f"→ {assigned}" if assigned else ""


def _listing(
    function: Function, trace: Trace | None, width: int, palette: Palette, rule: bool
) -> tuple[list[Line], list[int]]:
    """The lines of one function, and which of them ran."""
    name = function.__qualname__
    known = trace.values.get(name, {}) if trace else {}
    lines: list[Line] = []
    ran: list[int] = []
    for number, text, code in _source(function, palette):
        active = trace is not None and (name, number) in trace.lines
        if active:
            ran.append(len(lines))
        marker = span("▸ " if active else "  ", palette.ink("now", bold=True))
        margin = [span(" " * min(len(text) - len(text.lstrip()) + 6, width // 2), palette.ink())]
        parts = [code] if width_of(code) <= width - 2 else wrap(code, width - width_of(margin))
        lines += indent(parts, [marker], margin)
        values = _values(text, known) if active else ""
        if values and width_of(lines[-1]) + len(values) + 2 <= width:
            lines[-1] = [*lines[-1], SEAM, span(f"  {values}".replace(GLUE, " "), palette.ink("now"))]
        elif values:
            lines += indent(sentence(values, width - width_of(margin), palette, "now"), margin)
    if rule and trace and (given := trace.arguments.get(name)):
        lines += indent(
            sentence(f"with {_pairs(list(given), given)}", width - 2, palette, "accent"),
            [span("  ", palette.ink())],
        )
    return lines, ran


def source_lines(
    functions: Sequence[Function], trace: Trace | None, width: int, palette: Palette, rules: bool = False
) -> tuple[list[Line], list[int]]:
    """The lines of some functions, and which of them ran. Rules also show what they were given."""
    lines: list[Line] = []
    ran: list[int] = []
    for index, function in enumerate(functions):
        if index == 0 or function.__module__ != functions[index - 1].__module__:
            lines.append([span(f"  {function.__module__.replace('.', '/')}.py", palette.ink("muted"))])
        more, active = _listing(function, trace, width, palette, rules)
        ran += [len(lines) + offset for offset in active]
        lines += more
    return lines, ran


def _rules_to_show(session: Session, width: int, height: int, palette: Palette) -> Sequence[Function]:
    """The first rule that this step used, and as many of the others as leave the picture some of this room."""
    run, trace = session.player.run, session.trace
    used = [rule for rule in run.rules if trace and rule.__qualname__ in trace.values] or [run.rules[0]]
    while len(used) > 1 and len(source_lines(used, trace, width, palette, True)[0]) > height - 2:
        used.pop()
    return used


def source_view(session: Session, scroll: int, width: int, height: int, palette: Palette) -> list[Line]:
    """The rules that this step used, or else the loop round them and then every rule, in so many rows."""
    run, rules = session.player.run, session.source == "rule"
    functions = _rules_to_show(session, width, height, palette) if rules else [*run.loops, *run.rules]
    lines, ran = source_lines(functions, session.trace, width, palette, rules)
    if len(lines) <= height:
        return lines
    start = max(ran[0] - 2, 0) if ran and not rules else 0
    start = max(min(start + scroll, len(lines) - height), 0)
    return block(lines[start:], width, height, palette)
