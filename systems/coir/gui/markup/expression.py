"""Parses a binding's expression: paths, literals, comparisons, `not`, `and` and `or`. It runs no code."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from coir.core.errors import BadValueError

Names = tuple[str, ...]
Reader = Callable[[Names], Any]
Evaluate = Callable[[Reader], Any]

MAX_LENGTH = 500
MAX_NESTING = 32

_TOKEN = re.compile(
    r"""\s*(-?\d+(?:\.\d+)?(?![\w.])|'[^']*'|"[^"]*"|[^\W\d]\w*(?:\.[\w-]+)*|[<>=!]=|[<>!()])"""
)
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}
"""XML allows no < in an attribute, so words can stand for the signs."""
_CONSTANTS = {"true": True, "false": False}


class Expression(NamedTuple):
    evaluate: Evaluate
    names: Names | None
    """The path, if the expression is a single path. Only such an expression can be written to."""
    paths: tuple[Names, ...]
    """Every path that the expression may read."""


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expression:
    if len(text) > MAX_LENGTH or text.count("(") + text.count("!") + text.count("not ") > MAX_NESTING:
        raise BadValueError("The binding is too long", "Work the value out in a Model's property.")
    tokens = _TOKEN.findall(text)
    parser = _Parser(text, tokens[::-1])
    evaluate = parser.disjunction()
    if parser.tokens or _TOKEN.sub("", text).strip():
        raise parser.refusal()
    paths = tuple(tuple(token.split(".")) for token in tokens if _is_path(token))
    return Expression(evaluate, paths[0] if paths and len(tokens) == 1 else None, paths)


class _Parser:
    def __init__(self, text: str, tokens: list[str]) -> None:
        self._text = text
        self.tokens = tokens
        """The remaining tokens in reverse order, so `pop` gives the next one."""

    def refusal(self) -> BadValueError:
        remedy = "Write a path such as player.gold, or a test such as player.gold >= 100 and not shop.closed."
        return BadValueError(f"{self._text!r} is not a binding", remedy)

    def disjunction(self) -> Evaluate:
        return self._joined("or", self._conjunction, bool)

    def _conjunction(self) -> Evaluate:
        return self._joined("and", self._negation, operator.not_)

    def _joined(self, word: str, operand: Callable[[], Evaluate], decides: Callable[[Any], bool]) -> Evaluate:
        parts = [operand()]
        while self._take(word):
            parts.append(operand())

        def evaluate(read: Reader) -> Any:
            for part in parts:
                if decides(value := part(read)):
                    break
            return value

        return evaluate if len(parts) > 1 else parts[0]

    def _negation(self) -> Evaluate:
        if self._take("not") or self._take("!"):
            inner = self._negation()
            return lambda read: not inner(read)
        left = self._operand()
        if not self.tokens or self.tokens[-1] not in _COMPARISONS:
            return left
        compare, right = _COMPARISONS[self.tokens.pop()], self._operand()
        return lambda read: _compared(compare, left(read), right(read))

    def _operand(self) -> Evaluate:
        if self._take("("):
            inner = self.disjunction()
            if not self._take(")"):
                raise self.refusal()
            return inner
        token = self.tokens.pop() if self.tokens else ")"
        if _is_path(token):
            names = tuple(token.split("."))
            if any(name.startswith("_") for name in names):
                raise BadValueError(f"{token} is private", "Bind to a name that does not begin with _.")
            return lambda read: read(names)
        if token[0] in "'\"":
            value: object = token[1:-1]
        elif token.casefold() in _CONSTANTS:
            value = _CONSTANTS[token.casefold()]
        elif token.lstrip("-")[:1].isdecimal():
            value = float(token)
        else:
            raise self.refusal()
        return lambda read: value

    def _take(self, word: str) -> bool:
        if is_next := self.tokens[-1:] == [word]:
            self.tokens.pop()
        return is_next


def _is_path(token: str) -> bool:
    reserved = token.casefold() in _CONSTANTS or token in ("and", "or", "not", *_COMPARISONS)
    return (token[0].isalpha() or token[0] == "_") and not reserved


def _compared(compare: Callable[[Any, Any], Any], left: Any, right: Any) -> bool:
    """A missing value is neither greater nor less than anything."""
    if (left is None or right is None) and compare not in (operator.eq, operator.ne):
        return False
    try:
        return bool(compare(left, right))
    except TypeError:
        kinds = f"a {type(left).__name__} with a {type(right).__name__}"
        raise BadValueError(f"The binding compares {kinds}", "Compare like with like.") from None
