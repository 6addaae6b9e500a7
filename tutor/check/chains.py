"""Evaluates each chain of equalities, such as 3/8 + 1 = 1.375, whose sides are plain arithmetic."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tutor.quiz.arithmetic import FUNCTIONS, NUMBER, Unreadable, evaluate
from tutor.render.maths.reader import read
from tutor.render.maths.tree import Fraction, Item, Kind, MathsError, Root, Row, Table, partners
from tutor.render.prose.parser import maths_in

EQUALS = ("=", "≈")
_OPERATORS = {"+": "+", "−": "-", "·": "*", "×": "*", "/": "/", "÷": "/"}
_BRACKETS = {"⌈": "ceil", "⌊": "floor", "|": "abs", "(": "", "[": ""}
_PLAIN_SIDE = r"(?:[−(]|max\(|min\()*\d(?:\d|[.,]\d|, (?=−?[\d.]+\))|\)| ?[-+−·×/] ?(?:[−(]|max\(|min\()*\d)*"
# Outside maths, a chain follows a word or a mark. After a symbol it would be the tail of a longer formula.
_PLAIN_CHAIN = re.compile(
    rf"(?:^|(?<=[|:.] )|(?<=[a-z]{{2}} )(?<!ln )(?<!log )(?<!of )){_PLAIN_SIDE}(?: [=≈] {_PLAIN_SIDE})+"
    r"(?=[.,;:]?(?: [a-zA-Z|]|$))"
)
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$", re.DOTALL)


class NotArithmetic(Exception):
    """This side holds a symbol, a word or a matrix."""


def agrees(value: float, wanted: float, slack: float) -> bool:
    """Whether two values differ by no more than the slack and the error of floating point."""
    return abs(value - wanted) <= slack + 1e-9 * abs(wanted) + 1e-14


def half_unit(number: str) -> float:
    """How far rounding to the digits shown can have moved a number."""
    return 0.5 * 10.0 ** -len(number.partition(".")[2])


def chain_faults(markdown: str) -> Iterator[tuple[int, str]]:
    """Each false equality, with its line."""
    for line, latex in _formulas(markdown):
        try:
            row = read(latex)
        except MathsError:
            continue  # the check of the typesetting reports it
        for chain in _chains(row):
            for (_, left), (relation, right) in pairwise(chain):
                if len(left) == len(right):
                    for before, after in zip(left, right):
                        if not agrees(evaluate(after), evaluate(before), _slack(before, relation, after)):
                            yield line, f"{before} is {evaluate(before):.6g}, not {after}"


def _formulas(markdown: str) -> Iterator[tuple[int, str]]:
    yield from ((line, latex) for line, latex, _ in maths_in(markdown))
    prose = _NOT_PROSE.sub(lambda found: "$" + "\n" * found[0].count("\n"), markdown)
    for line, text in enumerate(prose.split("\n"), 1):
        for found in _PLAIN_CHAIN.findall(text):
            yield line, re.sub(r"(?<=\d),(?=\d{3})", "", found).replace("m", r"\m").replace("−", "-")


def _slack(before: str, relation: str, after: str) -> float:
    """How far the rounding of the numbers that are new on the right can move that side."""
    known, value, slack = re.findall(NUMBER, before), evaluate(after), 0.0
    for found in re.finditer(rf"(?<![\w.]){NUMBER}", after):
        if found[0] not in known and ("." in found[0] or relation == "≈"):
            moved = f"{after[: found.start()]}{float(found[0]) + half_unit(found[0])}{after[found.end() :]}"
            slack += abs(evaluate(moved) - value)
    return slack


def _chains(row: Row) -> Iterator[list[tuple[str, list[str]]]]:
    """The arithmetic sides of each chain: the relation before the side, and an expression for each entry."""
    chain: list[tuple[str, list[str]]] = []
    for relation, side in _sides(row):
        if relation not in EQUALS:
            yield chain
            chain = []
        try:
            chain.append((relation, _entries(side)))
        except (NotArithmetic, Unreadable):
            continue
    yield chain


def _sides(row: Row) -> Iterator[tuple[str, Row]]:
    """The row cut at each relation and comma outside brackets, with the mark that comes before each piece."""
    if len(row) == 1 and isinstance(table := row[0].nucleus, Table) and table.form == "aligned":
        for cells in table.rows:
            items = tuple(item for cell in cells for item in cell if item.nucleus != "")
            continues = bool(items) and items[0].nucleus in EQUALS
            yield from list(_sides(items))[1 if continues else 0 :]
        return
    mark, start, depth = "", 0, 0
    for index, item in enumerate(row):
        depth += (item.kind is Kind.OPEN) - (item.kind is Kind.CLOSE)
        if depth == 0 and item.kind in (Kind.RELATION, Kind.PUNCTUATION):
            yield mark, row[start:index]
            mark, start = str(item.nucleus), index + 1
    yield mark, row[start:]


def _entries(side: Row) -> list[str]:
    """One expression, or one for each entry if the side holds vectors, which are written {a;b} on the way."""
    pieces = re.split(r"\{([^{}]*)\}", _expression(side))
    vectors = [piece.split(";") for piece in pieces[1::2]]
    if len({len(vector) for vector in vectors}) > 1 or {"*", ""} & set(pieces[2:-1:2]):
        raise NotArithmetic  # a product of vectors is not taken entry by entry
    entries = []
    for values in zip(*vectors) if vectors else [()]:
        pieces[1::2] = [value if pieces[::2] == ["", ""] else f"({value})" for value in values]
        entries.append("".join(pieces))
        evaluate(entries[-1])
    return entries


def _expression(row: Row) -> str:
    """The row in the notation of `evaluate`."""
    text = ""
    while row:
        if isinstance(row[0].nucleus, str) and row[0].nucleus in _OPERATORS:
            text, row = text + _OPERATORS[row[0].nucleus], row[1:]
            continue
        factors = []
        while row and row[0].nucleus not in _OPERATORS:
            factor, row = _factor(row)
            factors.append(factor)
        product = "*".join(factors)
        text += f"({product})" if text.endswith("/") and len(factors) > 1 else product
    return text


def _factor(row: Row) -> tuple[str, Row]:
    """The first value in the row, with its power, and the rest of the row."""
    first, end = row[0], 0
    match first.nucleus:
        case Fraction(top, bottom, ruled=True):
            text = f"(({_expression(top)})/({_expression(bottom)}))"
        case Root(body, ()):
            text = f"sqrt({_expression(body)})"
        case str(name) if first.kind is Kind.FUNCTION and len(row) > 1 and not first.sup:
            return _call(name + "".join(str(item.nucleus) for item in first.sub), row[1:])
        case str(bracket) if bracket in _BRACKETS and 0 in partners(row):
            end = partners(row)[0]
            inside = _arguments(row[1:end])
            text = f"{_BRACKETS[bracket]}({inside[0]})" if len(inside) == 1 else "{" + ";".join(inside) + "}"
        case str(digits) if first.kind is Kind.NUMBER:
            text = digits
            while row[end + 1 : end + 2] == (Item(","),) and len(row) > end + 2:  # 1{,}000
                end += 2
                text += str(row[end].nucleus)
        case "e" if first.sup:  # alone it may be a trace, as π may be a policy
            text = "e"
        case _:
            raise NotArithmetic
    if row[end].sub:
        raise NotArithmetic
    power = f"^({_expression(row[end].sup)})" if row[end].sup else ""
    return text + power, row[end + 1 :]


def _call(name: str, row: Row) -> tuple[str, Row]:
    if name not in FUNCTIONS:
        raise NotArithmetic
    end = partners(row).get(0)
    if end is None or row[end].sup:
        argument, rest = _factor(row)
        return f"{name}({argument})", rest
    return f"{name}({', '.join(_arguments(row[1:end]))})", row[end + 1 :]


def _arguments(row: Row) -> list[str]:
    sides = list(_sides(row))
    if any(mark != "," for mark, _ in sides[1:]):
        raise NotArithmetic
    return [_expression(side) for _, side in sides]
