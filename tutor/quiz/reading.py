"""Reads numbers, vectors and matrices as people type them. What could mean two things is refused."""

import re
import unicodedata
from itertools import accumulate

from tutor.quiz.arithmetic import FUNCTIONS, HINT, NUMBER, Unreadable, evaluate

LONGEST_ANSWER = 400

_SYMBOLS = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("×·⋅∙∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("[{⟨", "(")
    | dict.fromkeys("]}⟩", ")")
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
    | {"≈": "=", "\n": ";"}
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_FRACTION = "[¼-¾⅐-⅞]"
_LABEL = re.compile(r"(?:\(?[^\W\d][^=;]*)?=|~")
_TRANSPOSE = re.compile(r"(?<=\))\s*(?:\^?[Tt]|\^?⊤|ᵀ|')$")
_DECIMAL_COMMA = re.compile(r"[0-9.]*[0-9](?:,[0-9][0-9.]*)+")
_TIGHT_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_LOOSE_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")
# A space parts two entries when a value ends before it and one starts after it: "1 -2" but not "1 - 2".
_GAP = r"(?<=[\w.)%])\s+(?=[-+]?[\w.(√])"
_TOKEN = re.compile(
    rf"(?P<mixed>(?:[0-9]+ ?)?{_FRACTION})|(?P<number>{NUMBER})|(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]+)"
    r"|(?P<word>log10|log2|[a-z]+|[πσ√])|\*\*|\S"
)
_WORDS = {"π": "pi", "σ": "sigmoid", "√": "sqrt", "x": "*", "**": "^"}


def read_numbers(text: str, count: int) -> tuple[float, ...]:
    """Exactly `count` numbers: one, a vector, or a matrix row by row. Raises Unreadable otherwise."""
    if len(text) > LONGEST_ANSWER:
        raise Unreadable(f"That is too long; the limit is {LONGEST_ANSWER} characters.")
    text = text.strip().translate(_SYMBOLS)
    if label := _LABEL.match(text):
        text = text[label.end() :]
    if "=" in text:
        raise Unreadable("Type the result alone, without names or working.")
    text, transposed = _TRANSPOSE.subn("", text)
    text = text.strip(" ;")
    if not text:
        raise Unreadable(HINT if count == 1 else _wanted(count))
    if text.count("(") != text.count(")"):
        raise Unreadable("A bracket is not closed.")
    if transposed and (";" in text or "((" in text.replace(" ", "")):
        raise Unreadable("Type it row by row, without the transpose.")
    if count == 1:
        if len(_entries(text, [";", _LOOSE_COMMA.pattern])) > 1:
            raise Unreadable(_wanted(1))
        return (_read_one(text),)
    readings = [[";", ","], [";", ",", _GAP]]
    # Commas are decimal marks only when nothing shows that they part entries, as the last does in "1,5,-2".
    if "." not in text and not _LOOSE_COMMA.search(text):
        readings += [[";"], [";", _GAP]]
    if re.search(r"[0-9],0[0-9]", text):
        del readings[:2]  # "1,05" is one number, not 1 and 05.
    fitting = {tuple(entries) for reading in readings if len(entries := _entries(text, reading)) == count}
    if len(fitting) != 1:
        raise Unreadable(_wanted(count))
    return tuple(map(_read_one, fitting.pop()))


def _wanted(count: int) -> str:
    if count == 1:
        return "One number is wanted."
    words = {2: "Two", 3: "Three", 4: "Four"}
    return f"{words.get(count, count)} numbers are wanted, with commas between them and a point for decimals."


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    return list(accumulate((character == "(") - (character == ")") for character in text))


def _is_bracketed(text: str) -> bool:
    return text.startswith("(") and text.endswith(")") and all(_depths(text)[:-1])


def _entries(text: str, separators: list[str]) -> list[str]:
    """The entries, parted by each separator in turn outside function calls. Empty if rows are ragged."""
    text = text.strip()
    if _is_bracketed(text):
        inner = _entries(text[1:-1], separators)
        return [text] if len(inner) == 1 else inner
    depths = _depths(text)
    for separator in separators:
        cuts = [cut for cut in re.finditer(separator, text) if depths[cut.start()] == 0]
        if cuts:
            starts = [0, *(cut.end() for cut in cuts)]
            ends = [*(cut.start() for cut in cuts), len(text)]
            rows = [_entries(text[start:end], separators) for start, end in zip(starts, ends)]
            # "1 2, 3 4" is a matrix and "1, 2, 3" a vector, but "1,5; -2" is not three numbers.
            return [entry for row in rows for entry in row] if len(set(map(len, rows))) == 1 else []
    return [text]


def _read_one(text: str) -> float:
    if _is_bracketed(text) and re.fullmatch(r"[-(\s]*[0-9]+,[0-9]+[)\s]*", text):
        raise Unreadable("Is that one number or two? Use a point for decimals.")
    text = _DECIMAL_COMMA.sub(_with_point, _space_arguments(text.lower()))
    return evaluate(_spell_out(text))


def _space_arguments(text: str) -> str:
    """Puts a space after the commas that part the arguments of max and min, so none is a decimal mark."""
    depths = _depths(text)
    characters = list(text)
    for call in re.finditer(r"(?:max|min)\s*\(", text):
        depth = depths[call.end() - 1]
        end = next((place for place in range(call.end(), len(text)) if depths[place] < depth), len(text))
        own = [place for place in range(call.end(), end) if depths[place] == depth]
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
