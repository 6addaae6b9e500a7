"""Checks LaTeX for the mistakes that latex2mathml lets through, and respells what it does not know."""

import re

from tutor.render.maths.tree import MathsError

LONGEST = 4000
DEEPEST = 20

_TOKENS = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\(?:\[[\d.]+\w\w\])?|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_ARG = re.compile(r"\\arg(?: |\\[,!;])*\\(max|min)")
_OPERATOR = re.compile(r"\\operatorname(\*?) ?(?:\{([^{}]*)\})?")
_ENVIRONMENTS = {
    **{
        name: name
        for name in ("matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "array", "cases")
    },
    **dict.fromkeys(("aligned", "align", "align*", "split", "gathered"), "align*"),
    "dcases": "cases",
}
_FONTS = {rf"\math{name}" for name in ("bf", "bb", "cal", "rm", "it", "sf", "tt", "scr", "frak", "op")}
_RESPELLED = {
    r"\bm": r"\boldsymbol",
    r"\vec": r"\boldsymbol",  # few fonts have the combining arrow
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\dfrac": r"\frac",
    r"\cfrac": r"\frac",
    r"\textrm": r"\text",
    r"\backslash": r"\setminus",
    r"\coloneqq": ":=",
    # These choose a size or a position, which the layout does by itself.
    **dict.fromkeys((r"\limits", r"\nolimits", r"\displaystyle", r"\textstyle", r"\mathop", r"\middle"), " "),
    **{rf"\{size}{side}": " " for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")},
}
_REFUSED = {
    r"\def",
    r"\newcommand",
    r"\renewcommand",
    r"\newenvironment",
    r"\DeclareMathOperator",
    r"\unicode",
}
_REFUSED |= {r"\begin", r"\end"}  # alone, without the name of an environment


def prepared(latex: str) -> str:
    if len(latex) > LONGEST:
        raise MathsError(f"A formula can have at most {LONGEST} characters.")
    tokens: list[str] = []
    waiting: list[str] = []  # what must close each open group
    has_rows = has_columns = False
    for written in _TOKENS.findall(_OPERATOR.sub(_operator, _ARG.sub(r"\\arg\1", " ".join(latex.split())))):
        token = _respelled(written)
        if token in ("{", r"\left") or token.startswith(r"\begin{"):
            waiting.append({"{": "}", r"\left": r"\right"}.get(token) or token.replace("begin", "end", 1))
        elif token in ("}", r"\right") or token.startswith(r"\end{"):
            if not waiting or waiting.pop() != token:
                raise MathsError(f"The {written} in this formula closes nothing.")
        elif not waiting:
            has_rows |= token == "\\\\"
            has_columns |= token == "&"
        if len(waiting) > DEEPEST:
            raise MathsError(f"A formula can be nested at most {DEEPEST} deep.")
        tokens.append(token)
    if waiting:
        raise MathsError(f"This formula lacks a closing {waiting[-1]}.")
    if has_columns and not has_rows:
        raise MathsError(r"An & belongs in a matrix, cases or aligned rows. Write \& for the sign.")
    source = "".join(tokens)
    return rf"\begin{{align*}}{source}\end{{align*}}" if has_rows else source


def _operator(found: re.Match[str]) -> str:
    """latex2mathml reads only letters as an operator's name, and drops the command otherwise."""
    name = re.sub(r"\\[,;! ]| ", "", found[2] or "")
    if not name:
        raise MathsError(r"\operatorname needs a plain name in braces.")
    return rf"\operatorname{found[1]}{{{name}}}" if re.fullmatch("[a-zA-Z]+", name) else rf"\text{{{name}}}"


def _respelled(token: str) -> str:
    if found := re.fullmatch(r"\\(begin|end)\s*\{(.*)\}", token):
        if found[2] not in _ENVIRONMENTS:
            raise MathsError(f"The environment {found[2]} is not supported.")
        return rf"\{found[1]}{{{_ENVIRONMENTS[found[2]]}}}"
    if token.startswith("\\\\"):
        return "\\\\"
    if token in ("%", "#"):
        raise MathsError(f"Write \\{token} for a {token} in a formula.")
    token = _RESPELLED.get(token, token)
    if token in _REFUSED or (token.startswith(r"\math") and token not in _FONTS):
        raise MathsError(f"The command {token} is not supported.")
    return token
