"""Evaluates arithmetic on floats alone, so that no expression can hang or run code."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from simpleeval import SimpleEval

LONGEST_EXPRESSION = 4000
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
HINT = "Type a number or some arithmetic, such as 0.5, 3/8 or sqrt(2)."


class Unreadable(Exception):
    """The text is neither right nor wrong. The message is a hint for the learner."""


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise OverflowError
    return float(value)


def _checked(function: Callable[..., float]) -> Callable[..., float]:
    """An overflow must stop the sum where it happens, since a later max or division would hide it."""
    return lambda *operands: _finite(function(*operands))


def _sigmoid(z: float) -> float:
    return math.exp(min(z, 0)) / (1 + math.exp(-abs(z)))


_PLAIN_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "ln": lambda x: math.log(x),
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "abs": abs,
    "max": lambda first, *others: max((first, *others)),
    "min": lambda first, *others: min((first, *others)),
    "sigmoid": _sigmoid,
    "tanh": math.tanh,
    "sign": lambda x: (x > 0) - (x < 0),
    "floor": math.floor,
    "ceil": math.ceil,
    "sin": math.sin,
    "cos": math.cos,
}
FUNCTIONS = frozenset(_PLAIN_FUNCTIONS)
CONSTANTS = {"pi": math.pi, "e": math.e}

_OPERATORS = {
    ast.Add: _checked(operator.add),
    ast.Sub: _checked(operator.sub),
    ast.Mult: _checked(operator.mul),
    ast.Div: _checked(operator.truediv),
    ast.Pow: math.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_CALLS = {name: _checked(function) for name, function in _PLAIN_FUNCTIONS.items()}
_NODES = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Constant, ast.Load, *_OPERATORS)
_TOKEN = re.compile(
    rf"(?P<number>{NUMBER})|(?P<name>[^\W\d]\w*)(?P<call>\s*\()?|\*\*|[-+*/^(),]|(?P<other>\S)"
)


@lru_cache(maxsize=512)
def _parse(expression: str) -> tuple[ast.expr, tuple[str, ...]]:
    """The tree, and the names in it. The tree calls them _0, _1…, since `lambda` is Python's word."""
    variables: list[str] = []
    source = []
    for token in _TOKEN.finditer(expression):
        name = token["name"]
        if token["other"]:
            raise Unreadable(HINT)
        if token["number"]:
            source.append(repr(_finite(float(token["number"]))))
        elif name == "log":
            raise Unreadable("Which logarithm? Type ln, log2 or log10.")
        elif token["call"]:
            if name not in FUNCTIONS:
                raise Unreadable(f"There is no function '{name[:20]}'; try sqrt, ln, log2 or exp.")
            source.append(f"{name}(")
        elif name:
            source.append(f"_{len(variables)}")
            variables.append(name)
        else:
            source.append(token[0].replace("^", "**"))
    text = " ".join(source)
    # Python would print a warning about calling a number, in the middle of the screen.
    if re.search(r"[\d)] \(", text):
        raise Unreadable(HINT)
    tree = ast.parse(text, mode="eval").body
    if not all(isinstance(node, _NODES) for node in ast.walk(tree)):
        raise Unreadable(HINT)
    return tree, tuple(variables)


def _rounding(functions: Mapping[Any, Any], decimals: int | None) -> Mapping[Any, Any]:
    def rounded(function: Callable[..., float]) -> Callable[..., float]:
        return lambda *numbers: round(function(*numbers), decimals)

    return functions if decimals is None else {key: rounded(each) for key, each in functions.items()}


def evaluate(
    expression: str, names: Mapping[str, float] = MappingProxyType({}), decimals: int | None = None
) -> float:
    """The finite value of the expression. `names` adds variables, and may replace `pi` and `e`.

    With `decimals`, each step is rounded to that many, as when working on paper.
    """
    if len(expression) > LONGEST_EXPRESSION:
        raise Unreadable(f"That is too long; the limit is {LONGEST_EXPRESSION} characters.")
    try:
        tree, variables = _parse(expression)
        values = {}
        for position, name in enumerate(variables):
            value = names.get(name, CONSTANTS.get(name))
            if value is None:
                raise Unreadable(f"'{name[:20]}' is not a number. {HINT}")
            values[f"_{position}"] = _finite(value)
        reader = SimpleEval(_rounding(_OPERATORS, decimals), _rounding(_CALLS, decimals), values)
        return float(reader.eval(expression, tree))
    except ZeroDivisionError:
        raise Unreadable("That divides by zero.") from None
    except OverflowError:
        raise Unreadable("That is too large to be a number.") from None
    except ValueError:
        raise Unreadable("That has no real value; check its roots, powers and logarithms.") from None
    except (SyntaxError, TypeError, RecursionError, MemoryError):
        raise Unreadable(HINT) from None
