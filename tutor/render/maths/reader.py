"""From LaTeX, through latex2mathml's tree, to a row of items."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from tutor.render.lines import printable
from tutor.render.maths import symbols
from tutor.render.maths.roles import with_roles
from tutor.render.maths.source import prepared
from tutor.render.maths.tree import (
    Accent,
    Brace,
    Fraction,
    Item,
    Kind,
    MathsError,
    Root,
    Row,
    Table,
    bracketed,
    spaced,
)

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ENTITY = re.compile("&#x([0-9A-Fa-f]{1,5});")
_SCRIPTS = {
    "msub": ("sub",),
    "munder": ("sub",),
    "msup": ("sup",),
    "mover": ("sup",),
    "msubsup": ("sub", "sup"),
    "munderover": ("sub", "sup"),
}
_SPACE = " "  # the nucleus of an item that only carries a gap, until the next item takes it
_NOT = "⧸"
_MISSING = "A command in this formula lacks an argument."


@lru_cache(maxsize=4096)
def read(latex: str) -> Row:
    from latex2mathml.converter import convert_to_element  # slow to import, and the home screen has no maths

    source = prepared(latex)
    if not source.strip():
        return ()
    try:
        tree = convert_to_element(source)
    except Exception as error:  # its errors share no base class, and some are plain IndexErrors
        raise MathsError(
            "This formula is malformed: look for a missing argument or a doubled ^ or _."
        ) from error
    try:
        return _row(tree)
    except RecursionError:
        raise MathsError("This formula is nested too deeply.") from None


def _row(elements: Iterable[Element]) -> Row:
    """Elements as a finished row, in which spaces have become gaps and every item has its role."""
    items: list[Item] = []
    gap = 0
    for item in _items(elements):
        gap = max(gap, item.gap)
        if item.nucleus == _SPACE:
            continue
        if items and items[-1].nucleus == _NOT and isinstance(item.nucleus, str):
            item = item._replace(
                nucleus=unicodedata.normalize("NFC", item.nucleus + "\u0338"), kind=Kind.RELATION
            )
            items.pop()
        items.append(item._replace(gap=gap) if gap else item)
        gap = 0
    return with_roles(items)


def _items(elements: Iterable[Element]) -> Row:
    items: list[Item] = []
    for element in elements:
        found = _element(element)
        if element.tag == "mrow" and len(found) == 1 and found[0].nucleus == ",":
            found = (Item(","),)  # 1{,}000
        items += found
    return tuple(items)


def _element(element: Element) -> Row:
    match element.tag:
        case "mi" | "mo" | "mn" if not len(element):
            return (_symbol(element),)
        case "mtext":
            return _text(element)
        case "mspace":
            ems = re.fullmatch(r"(\d*\.?\d+)em", element.get("width", "1em"))
            return (Item(_SPACE, gap=min(max(1, round(3 * float(ems[1]))), 6) if ems else 0),)
        case "mstyle" if element.get("displaystyle") == "false":
            return tuple(_small(item) for item in _items(element))
        case "mrow" | "mstyle" | "mpadded" | "menclose" if element.get("notation", "box") == "box":
            return _group(element)
        case "mphantom":
            return ()
        case "mfrac":
            top, bottom = _arguments(element, 2)
            return (Item(Fraction(top, bottom, ruled=element.get("linethickness") != "0")),)
        case "msqrt":
            return (Item(Root(*_arguments(element, 1))),)
        case "mroot":
            return (Item(Root(*_arguments(element, 2))),)
        case "mtable":
            return (Item(_table(element)),)
        case tag if tag in _SCRIPTS:
            return _scripted(element)
    raise MathsError("This formula uses a construct that cannot be drawn in a terminal.")


def _arguments(element: Element, count: int) -> list[Row]:
    rows = [_row([child]) for child in element]
    if len(rows) != count or not all(rows):
        raise MathsError(_MISSING)
    return rows


def _small(item: Item) -> Item:
    fraction = item.nucleus
    return item._replace(nucleus=fraction._replace(small=True)) if isinstance(fraction, Fraction) else item


def _content(element: Element) -> str:
    return printable(_ENTITY.sub(lambda found: chr(int(found[1], 16)), element.text or ""))


def _symbol(element: Element) -> Item:
    text = "".join(_content(element).split())
    if text == r"\arg":
        text = "arg"
    if text == "&":
        return Item("&", Kind.BINARY)
    if "\\" in text:
        raise MathsError(f"The command {text} is not known.")
    variant = element.get("mathvariant", "")
    if len(text) == 1 and ("\U0001d400" <= text <= "\U0001d7ff" or text in "ℬℰℱℋℐℒℳℛℍℙℝℕℤℚℂℯℊℴℎ"):
        variant = unicodedata.name(text, "").lower()
        text = unicodedata.normalize("NFKC", text)
    if "double-struck" in variant:
        text = symbols.NUMBER_SETS.get(text, text)
    bold = "bold" in variant or ("double-struck" in variant and text == "1")
    if form := {"prefix": Kind.OPEN, "postfix": Kind.CLOSE}.get(element.get("form", "")):
        kind = form
        text = {"<": "⟨", ">": "⟩"}.get(text, text)
    elif element.tag == "mn":
        kind = Kind.NUMBER
    elif text in symbols.FUNCTIONS or (element.tag == "mo" and len(text) > 1 and text[0].isalpha()):
        kind = Kind.BINARY if text == "mod" else Kind.FUNCTION
    else:
        kind = symbols.KINDS.get(text, Kind.SYMBOL)
    limits = text in symbols.WITH_LIMITS or element.get("movablelimits") == "true"
    return Item(text.translate(symbols.RESPELLED), kind, bold, limits=limits)


def _text(element: Element) -> Row:
    """Text as one item for each word, so that a long remark can be broken."""
    items: list[Item] = []
    bold = "bold" in element.get("mathvariant", "")
    for index, part in enumerate(re.split(r"(?<!\\)\$", _content(element).replace("\xa0", " "))):
        if index % 2:
            items += read(part)
            continue
        if found := re.search(r"\\[a-zA-Z]+|(?<!\\)\{", part):
            raise MathsError(f"Text in a formula cannot hold {found[0]}.")
        for word, space in re.findall(r"(\S*)(\s*)", re.sub(r"\\(.)", r"\1", part.replace(r"\,", " "))):
            if word:
                kind = Kind.PHRASE if space else Kind.WORD if len(word) > 1 else Kind.SYMBOL
                items.append(Item(word, kind, bold))
            if space:
                items.append(Item(_SPACE, gap=1))
    return tuple(items)


def _group(element: Element) -> Row:
    items = _items(element)
    if len(element) == 2 and element[0].get("form") == "prefix" and isinstance(items[-1].nucleus, Table):
        return (items[0], Item(items[-1].nucleus._replace(form="cases")), Item("", Kind.CLOSE))
    upright = all(child.get("mathvariant") in ("normal", "sans-serif", "italic") for child in element)
    if len(items) > 1 and upright and all(child.tag in ("mi", "mn") for child in element):
        return (Item("".join(str(item.nucleus) for item in items), Kind.WORD),)
    return items


def _table(element: Element) -> Table:
    aligned = element.get("displaystyle") == "true"
    rows = tuple(_equation(row) if aligned else tuple(map(_row, row)) for row in element)
    if not any(any(row) for row in rows):
        raise MathsError("This matrix or list of rows is empty.")
    widest = max(element, key=len)
    columns = tuple(cell.get("columnalign", "center") for cell in widest)
    return Table(rows, columns, "aligned" if aligned else "matrix")


def _equation(row: Element) -> tuple[Row, ...]:
    """Aligned cells. Each right-hand one starts with an empty symbol, which stands for its left neighbour."""
    cells = [_row(cell) for cell in row]
    for index in range(1, len(cells), 2):
        left, right = cells[index - 1], cells[index]
        apart = bool(left) and row[index - 1][-1].tag == "mspace"
        continues = len(right) > 1 and right[1].kind in (Kind.BINARY, Kind.RELATION)
        if apart or not continues or (left and left[-1].kind is Kind.RELATION):
            cells[index] = (Item(""), *spaced(_row(row[index][1:]), 2 if apart else 1))
    return tuple(cells)


def _scripted(element: Element) -> Row:
    places = _SCRIPTS[element.tag]
    children = list(element)
    # A matrix arrives as three children, its brackets and its table, so scripts count from the end.
    inner, outer = children[: -len(places)], children[-len(places) :]
    if not inner:
        raise MathsError(_MISSING)
    stacks = element.tag.startswith(("munder", "mover"))
    mark = _content(outer[0]) if stacks and outer[0].tag == "mo" else None
    if mark in ("⏟", "⏞"):
        return (Item(Brace(_row(inner), under=mark == "⏟")),)
    if mark == "―" and element.tag == "munder":
        return _items(inner)
    if mark in symbols.ACCENTS:
        return _accented(_row(inner), *symbols.ACCENTS[mark])
    scripts = {place: _row([child]) for place, child in zip(places, outer)}
    sub, sup = scripts.get("sub", ()), scripts.get("sup", ())
    base = _items(inner)
    if not base or base[-1].nucleus == _SPACE:
        base = (*base, Item(""))
    last = base[-1]
    stacks = stacks or last.nucleus in symbols.WITH_LIMITS
    if isinstance(last.nucleus, Brace) and not last.nucleus.label and bool(sub) != bool(sup):
        return (*base[:-1], last._replace(nucleus=last.nucleus._replace(label=sub or sup)))
    # {w^*}^T and {x^{(i)}}^T read well with the scripts run together, but {x^2}^3 is not x²³.
    runs_on = not last.sup or last.sup[-1].nucleus in symbols.MARKS or last.sup[-1].nucleus == ")"
    transposed = len(sup) == 1 and sup[0].nucleus in ("⊤", "T")
    if (sub and last.sub) or (sup and last.sup and not (runs_on and transposed)):
        base = bracketed(base)
        last = base[-1]
    return (*base[:-1], last._replace(sub=last.sub + sub, sup=last.sup + sup, limits=last.limits or stacks))


def _accented(body: Row, name: str, mark: str) -> Row:
    if not body:
        raise MathsError(_MISSING)
    item = body[0]
    # The mean of x² is not the square of the mean, and the mean of xy is not x̄ȳ.
    if len(body) > 1 or not isinstance(item.nucleus, str) or (name == "bar" and item.sup):
        return (Item(Accent(body, name)),)
    letters = list(item.nucleus)
    if name == "bar" and item.kind is Kind.WORD:
        letters = [letter + mark for letter in letters]
    else:
        letters.insert((len(letters) + 1) // 2 if item.kind is Kind.WORD else len(letters), mark)
    return (item._replace(nucleus=unicodedata.normalize("NFC", "".join(letters))),)
