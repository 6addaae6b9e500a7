"""Reads one number, or the arithmetic for it, as it is written by hand."""

import re
import unicodedata

from tutor.quiz.arithmetic import FUNCTIONS, NUMBER, Unreadable, evaluate
from tutor.quiz.brackets import depths, is_bracketed

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_FRACTION = "[¼-¾⅐-⅞]"
_DECIMAL_COMMA = re.compile(r"[0-9.]*[0-9](?:,[0-9][0-9.]*)+")
_TIGHT_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_TOKEN = re.compile(
    rf"(?P<mixed>(?:[0-9]+ ?)?{_FRACTION})|(?P<number>{NUMBER})|(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]+)"
    r"|(?P<word>log10|log2|[a-z]+|[πσ√])|\*\*|\S"
)
_WORDS = {"π": "pi", "σ": "sigmoid", "√": "sqrt", "x": "*", "**": "^"}
_PLAIN = r"[-+]?[0-9.,/]+%?"
# Each of these is valid arithmetic, and also a common way to write a different number.
_TWO_MEANINGS = {
    r"[0-9.]\s*e(?:\s+[-+]?|[-+]\s)\s*[0-9]|[*x]\s*10-[0-9]|[0-9]\.10\s*[\^⁻⁰¹²³⁴-⁹]": (
        "For a power of ten, type 7.5e-1 or 7.5*10^-1. For a product, use * and brackets."
    ),
    rf"^{_PLAIN}\s*\(\s*{_PLAIN}\s*\)$": "Type one number, or put * before the bracket for a product.",
    r"[0-9][⁰¹²³⁴-⁹]+/[0-9]+$": "For a whole number and a fraction, type 1+3/8. For a power, type (2^3)/5.",
}


def read_one(text: str) -> float:
    if is_bracketed(text) and re.fullmatch(r"[-(\s]*[0-9]+,[0-9]+[)\s]*", text):
        raise Unreadable("Is that one number or two? Use a point for decimals.")
    text = text.lower().strip()
    for pattern, hint in _TWO_MEANINGS.items():
        if re.search(pattern, text):
            raise Unreadable(hint)
    text = _DECIMAL_COMMA.sub(_with_point, _space_arguments(text))
    return evaluate(_spell_out(text))


def _space_arguments(text: str) -> str:
    """Puts a space after the commas that part the arguments of max and min, so none is a decimal mark."""
    open_after = depths(text)
    characters = list(text)
    for call in re.finditer(r"(?:max|min)\s*\(", text):
        depth = open_after[call.end() - 1]
        end = next((place for place in range(call.end(), len(text)) if open_after[place] < depth), len(text))
        own = [place for place in range(call.end(), end) if open_after[place] == depth]
        marks = [place for place in own if text[place] == ";"]
        if not marks:
            marks = [place for place in own if text[place] == ","]
            if any(text[place + 1 : place + 2] == " " for place in marks) and any(
                _TIGHT_COMMA.match(text, place) for place in marks
            ):
                raise Unreadable("Inside max and min, use a point for decimals and commas between numbers.")
        for place in marks:
            characters[place] = ", "
    return "".join(characters)


def _with_point(number: re.Match[str]) -> str:
    text = number[0]
    if text.count(",") > 1 or "." in text:
        raise Unreadable("Use a point for decimals, and no commas inside a number.")
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        raise Unreadable(f"Is {text} {text.replace(',', '.')} or {text.replace(',', '')}? Type one of those.")
    return text.replace(",", ".")


def _spell_out(text: str) -> str:
    """Writes in what handwriting leaves out: the products in 2π and 2(3+1), the brackets in √2 and ln 2."""
    # One list an open bracket. A closed group becomes a single part of the list before it.
    groups: list[list[str]] = [[]]
    previous = None
    for token in _TOKEN.finditer(text):
        part = _WORDS.get(token[0], token[0])
        if token.lastgroup in ("number", "mixed") and previous in ("number", "mixed"):
            raise Unreadable("Two numbers stand side by side; put an operator or a comma between them.")
        previous = token.lastgroup
        if part == "(":
            groups.append([])
        elif part == ")":
            if len(groups) == 1:
                raise Unreadable("A bracket is not opened.")
            inner = _join(groups.pop())
            groups[-1].append(f"({inner})")
        elif token["mixed"]:
            fraction = unicodedata.normalize("NFKC", part[-1]).replace("⁄", "/")
            groups[-1].append(f"({part[:-1] or 0}+{fraction})")
        elif token["raised"]:
            groups[-1] += ["^", f"({part.translate(_RAISED)})"]
        elif part == "%" and groups[-1]:
            groups[-1][-1] = f"({groups[-1][-1]}/100)"
        else:
            groups[-1].append(part)
    if len(groups) > 1:
        raise Unreadable("A bracket is not closed.")
    return _join(groups[0])


def _is_value(part: str) -> bool:
    return part not in ("+", "-", "*", "/", "^", ",")


def _join(parts: list[str]) -> str:
    unclear = Unreadable("That can be read in two ways; add brackets or a * to show which.")
    for place in reversed(range(len(parts) - 1)):
        function, argument, *rest = parts[place:]
        if function in FUNCTIONS and _is_value(argument):
            # √2π and ln 2², unlike √2√3, do not show where the argument ends.
            bare = not argument.startswith("(")
            follows = rest[0] if rest else "+"
            if bare and (follows == "^" or (_is_value(follows) and not follows.startswith(function))):
                raise unclear
            parts[place : place + 2] = [f"{function}({argument})" if bare else function + argument]
    written: list[str] = []
    for part in parts:
        if written and _is_value(written[-1]) and _is_value(part):
            # 1/2π and e^-2π: is π above or below, raised or not? But 2²π is plain.
            before = "".join(written[-3:-1])
            if before.endswith(("/", "/-")) or (before.endswith(("^", "^-")) and written[-1][0] != "("):
                raise unclear
            written.append("*")
        written.append(part)
    return " ".join(written)
