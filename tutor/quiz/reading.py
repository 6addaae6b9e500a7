"""Reads numbers, vectors and matrices as people type them. What could mean two things is refused."""

import re

from tutor.quiz.arithmetic import HINT, Unreadable
from tutor.quiz.brackets import depths, is_bracketed, outside, split_at
from tutor.quiz.equations import result_of
from tutor.quiz.handwriting import read_one

LONGEST_ANSWER = 400

_SYMBOLS = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("×·⋅∙∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("[{⟨", "(")
    | dict.fromkeys("]}⟩", ")")
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
    | dict.fromkeys("≈≃≅~", "=")
    | dict.fromkeys("\t\r\n", ";")
)
_TRANSPOSE = re.compile(r"(?<=\))\s*(?:\^?[Tt]|\^?⊤|ᵀ|')$")
_LOOSE_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")
# A space parts two entries when a value ends before it and one starts after it: "1 -2" but not "1 - 2".
_GAP = r"(?<=[\w.)%])\s+(?=[-+]?[\w.(√])"


def read_numbers(text: str, count: int) -> tuple[float, ...]:
    """Exactly `count` numbers: one, a vector, or a matrix row by row. Raises Unreadable otherwise."""
    if len(text) > LONGEST_ANSWER:
        raise Unreadable(f"That is too long; the limit is {LONGEST_ANSWER} characters.")
    text = _in_one_notation(text)
    if text.count("(") != text.count(")"):
        raise Unreadable("A bracket is not closed.")
    text = re.sub(r"^<([^<>]*)>", r"(\1)", result_of(text))
    text, transposed = _TRANSPOSE.subn("", text)
    if not text:
        raise Unreadable(HINT if count == 1 else _wanted(count))
    if transposed and (";" in text or "((" in text.replace(" ", "")):
        raise Unreadable("Type it row by row, without the transpose.")
    if count == 1:
        if len(_entries(text, [";", _LOOSE_COMMA.pattern])) > 1:
            raise Unreadable(_wanted(1))
        return (read_one(text),)
    numbers = _listed(text, count) or _scaled(text, count)
    if not numbers:
        raise Unreadable(_wanted(count))
    return numbers


def _in_one_notation(text: str) -> str:
    """Rewrites the decimal marks, exponents and separators of other countries and programs."""
    text = re.sub(r"(?<![0-9.,])0[·⋅∙](?=[0-9])", "0.", text)
    if "." not in text and re.search("[0-9][·⋅∙][0-9]", text):
        raise Unreadable("Is the raised dot a decimal point or a product? Type . or * in its place.")
    text = text.translate(_SYMBOLS)
    text = re.sub(r"(?<=[0-9.]) +(?=[eE][-+]?[0-9])", "", text)
    text = re.sub(
        r"([0-9]+)\.\(([0-9]+)\)", lambda match: f"({match[1]}+{match[2]}/{'9' * len(match[2])})", text
    )
    # A pasted line may end in a comma, be empty, or hold only a bracket.
    text = re.sub(r"(?:,\s*)?;[;\s]*", ";", text)
    text = re.sub(r"(?<=\();|[,;]\s*(?=\))", "", text)
    return text.strip().strip(";").removesuffix(",").strip()


def _listed(text: str, count: int) -> tuple[float, ...]:
    """The numbers, if exactly one way of parting the text gives `count` of them."""
    readings = [[";", ","], [";", ",", _GAP]]
    # Commas are decimal marks only when nothing shows that they part entries, as the last does in "1,5,-2".
    if "." not in text and not _LOOSE_COMMA.search(text):
        readings += [[";"], [";", _GAP]]
    if re.search(r"[0-9],0[0-9]", text):
        del readings[:2]  # "1,05" is one number, not 1 and 05.
    fitting = {tuple(entries) for reading in readings if len(entries := _entries(text, reading)) == count}
    return tuple(map(read_one, fitting.pop())) if len(fitting) == 1 else ()


def _scaled(text: str, count: int) -> tuple[float, ...]:
    """The numbers of a vector or a matrix with a factor before or after it, as in (3, 4)/5."""
    if outside(r"(?<=.)[-+]|[,;]", text):
        return ()
    depth = [0, *depths(text)]
    for close in outside(r"\)", text):
        start = max(place for place in range(close.end()) if depth[place] == 0)
        before, after = text[:start].strip().removesuffix("*"), text[close.end() :].strip()
        if after[:1] in "*/" and (numbers := _listed(text[start : close.end()], count)):
            factor = f"{before}1" if before in ("", "+", "-") else before
            return tuple(read_one(f"{number!r}*({factor}){after}") for number in numbers)
    return ()


def _wanted(count: int) -> str:
    if count == 1:
        return "One number is wanted."
    words = {2: "Two", 3: "Three", 4: "Four"}
    return f"{words.get(count, count)} numbers are wanted, with commas between them and a point for decimals."


def _entries(text: str, separators: list[str]) -> list[str]:
    """The entries, parted by each separator in turn outside function calls. Empty if rows are ragged."""
    text = text.strip()
    if is_bracketed(text):
        inner = _entries(text[1:-1], separators)
        return [text] if len(inner) == 1 else inner
    for separator in separators:
        if cuts := outside(separator, text):
            rows = [_entries(row, separators) for row in split_at(cuts, text)]
            # "1 2, 3 4" is a matrix and "1, 2, 3" a vector, but "1,5; -2" is not three numbers.
            return [entry for row in rows for entry in row] if len(set(map(len, rows))) == 1 else []
    return [text]
