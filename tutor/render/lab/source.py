"""The real source of an algorithm, with the lines that a step ran and the values that it left."""

import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cache

from tutor.playback.tracing import Trace
from tutor.render.lines import Line, fit, span, width_of
from tutor.render.palette import Palette
from tutor.render.prose.code import highlight
from tutor.render.wrap import sentence

_ASSIGNED = re.compile(r"\s*(?:for ([\w, ()]+?) in |([\w, ]+?)(?:\[.*\])? [-+*/|&]?= )")


@cache
def _source(function: Callable[..., object], palette: Palette) -> list[tuple[int, str, Line]]:
    lines, first = inspect.getsourcelines(function)
    code = textwrap.dedent("".join(lines)).rstrip()
    return list(zip(range(first, first + len(lines)), code.split("\n"), highlight(code, palette)))


def _values(text: str, known: dict[str, str]) -> str:
    """The variables that this line assigns, as they stood when the step ended."""
    match = _ASSIGNED.match(text)
    names = re.findall(r"\w+", match[1] or match[2]) if match else []
    return ", ".join(f"{name} = {known[name]}" for name in names if name in known)


def source_lines(
    functions: Sequence[Callable[..., object]], trace: Trace | None, width: int, palette: Palette
) -> tuple[list[Line], list[int]]:
    """The lines, and which of them ran."""
    lines: list[Line] = []
    ran: list[int] = []
    for function in functions:
        name = function.__qualname__
        lines.append([span(f"  {function.__module__.replace('.', '/')}.py", palette.ink("muted"))])
        for number, text, code in _source(function, palette):
            active = trace is not None and (name, number) in trace.lines
            ran += [len(lines)] * active
            line = [span("▸ " if active else "  ", palette.ink("warning", bold=True)), *code]
            values = _values(text, trace.values.get(name, {})) if trace and active else ""
            margin = " " * min(len(text) - len(text.lstrip()) + 4, width // 2)
            if values and width_of(line) + len(values) + 2 <= width:
                line.append(span(values.rjust(width - width_of(line)), palette.ink("warning")))
                values = ""
            lines.append(fit(line, width, palette))
            if width_of(line) > width:
                lines.append([span(margin + text[width - 2 :], palette.ink())])
            if values:
                below = sentence(values, max(width - len(margin), 1), palette, "warning")
                lines += [[span(" " * (width - width_of(part)), palette.ink()), *part] for part in below]
        lines.append([])
    return lines[:-1], ran
