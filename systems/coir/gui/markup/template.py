"""An attribute's text with `{bindings}` in it. A bound value is inserted as text, and never parsed."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from coir.core.errors import BadValueError
from coir.gui.markup.expression import Expression, Reader, parse_expression
from coir.text.direction import Range, is_number

_PIECE = re.compile(r"\{\{|\}\}|\{((?:'[^'{}]*'|[^{}:])*)(?::([^{}]*))?\}|[{}]")
_FORMAT = re.compile(r"(.?[<>=^])?[-+ ]?#?0?\d{0,3}[,_]?(\.\d{1,2})?[bdeEfgGnosxX%]?")


class Placeholder(NamedTuple):
    source: str
    expression: Expression
    format: str


class Template(NamedTuple):
    texts: tuple[str, ...]
    """The literal text before each field, and after the last."""
    fields: tuple[Placeholder, ...]
    only_expression: Expression | None
    """The expression, if the template is one binding and nothing else. Its value then keeps its type."""

    def values(self, read: Reader) -> list[Any]:
        return [field.expression.evaluate(read) for field in self.fields]

    def render(self, values: list[Any], escape: Callable[[str], str]) -> str:
        text = self.texts[0]
        for field, value, after in zip(self.fields, values, self.texts[1:], strict=True):
            text += escape(_shown(value, field.format)) + after
        return text

    def isolates(self, values: list[Any], escape: Callable[[str], str]) -> list[Range]:
        """The ranges of `render`'s text that need bidirectional isolation: all values except numbers."""
        ranges, start = [], len(self.texts[0])
        for field, value, after in zip(self.fields, values, self.texts[1:], strict=True):
            shown = escape(_shown(value, field.format))
            if not (isinstance(value, int | float) or is_number(shown)):
                ranges.append((start, start + len(shown)))
            start += len(shown) + len(after)
        return ranges


@lru_cache(maxsize=4096)
def parse_template(text: str) -> Template:
    texts, fields, end = [""], [], 0
    for match in _PIECE.finditer(text):
        texts[-1] += text[end : match.start()]
        end = match.end()
        if match[0] in ("{{", "}}"):
            texts[-1] += match[0][0]
        elif match[1] is None:
            raise BadValueError(f"{text!r} has a lone {match[0]}", "Close the binding, or double the brace.")
        elif not _FORMAT.fullmatch(match[2] or ""):
            raise BadValueError(f"{match[2]!r} is not a format", "Write it as Python does: , or .1f or .0%")
        else:
            fields.append(Placeholder(match[1].strip(), parse_expression(match[1]), match[2] or ""))
            texts.append("")
    texts[-1] += text[end:]
    only_expression = fields[0].expression if texts == ["", ""] and not fields[0].format else None
    return Template(tuple(texts), tuple(fields), only_expression)


def _shown(value: Any, spec: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) and not spec:
        return str(value).lower()
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value)
        if spec.endswith("d") or (value.is_integer() and abs(value) < 1e15 and spec in ("", ",")):
            value = round(value)
        elif spec in ("", ","):
            spec += ".12g"
    try:
        return format(value, spec)
    except (TypeError, ValueError):
        raise BadValueError(
            f"A value of type {type(value).__name__} cannot have the format {spec!r}", "Bind a number."
        ) from None
