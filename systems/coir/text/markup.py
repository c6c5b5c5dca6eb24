"""The markup of rich text: [b], [i], [color=...], [size=...], [link=...] and [icon=...]."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, suggest
from coir.core.kinds import COLOR, FLOAT, Color
from coir.text.direction import Range

ICON = "\ufffc"
"""The character that replaces an icon in the plain text."""

_EXAMPLES = {"b": "", "i": "", "color": "=gold", "size": "=32", "link": "=shop", "icon": "=coin.png"}
_BRACKETS = {"[[": "[", "[rb]": "]"}
_ESCAPES = str.maketrans({bracket: escaped for escaped, bracket in _BRACKETS.items()})
_ESCAPED = re.compile(r"\[\[|\[rb]")
_TOKEN = re.compile(r"\[\[|\[rb]|\[(?P<name>[^\[\]=]*+)(?:=(?P<value>(?:\[\[|\[rb]|[^\[\]])*+))?]|\[|[^\[]+")
_COLOR = Declaration(COLOR, (0, 0, 0, 0))
_SIZE = Declaration(FLOAT, 0.0, minimum=0, maximum=2000)


class InlineStyle(NamedTuple):
    bold: bool = False
    italic: bool = False
    color: Color | None = None
    size: float | None = None
    scale: float = 1
    linked: bool = False


class Piece(NamedTuple):
    start: int
    stop: int
    look: InlineStyle
    icon: str = ""


class LinkSpan(NamedTuple):
    start: int
    stop: int
    id: str


class ParsedMarkup(NamedTuple):
    text: str
    """The text without its markup. The pieces cover it in order."""
    pieces: list[Piece]
    links: list[LinkSpan]


class _OpenTag(NamedTuple):
    name: str
    value: str
    start: int
    outer: InlineStyle


def escape_markup(text: str) -> str:
    """Escapes `text` so that rich text takes it literally, between tags or as a tag's value."""
    return text.translate(_ESCAPES)


def shown_ranges(source: str, ranges: Sequence[Range]) -> list[Range]:
    """Where ranges of valid markup lie in its plain text. One that is inside a tag becomes empty."""
    tokens = list(_TOKEN.finditer(source))
    starts = [token.start() for token in tokens]
    before = list(accumulate(map(_shown_length, tokens), initial=0))

    def shown(index: int) -> int:
        if index >= len(source):
            return before[-1]
        number = bisect_right(starts, index) - 1
        return before[number] + (0 if source[starts[number]] == "[" else index - starts[number])

    return [(shown(start), shown(stop)) for start, stop in ranges]


def _shown_length(token: re.Match[str]) -> int:
    if token["name"] is None:
        return len(_BRACKETS.get(token[0], token[0]))
    return int(token["name"] == "icon" and bool(token["value"]))


@lru_cache(maxsize=16)
def parse_markup(source: str) -> ParsedMarkup:
    """Cached, since a text is parsed both when it is set and when it is shown. Do not change the result."""
    parts: list[str] = []
    pieces: list[Piece] = []
    links: list[LinkSpan] = []
    opened: list[_OpenTag] = []
    look, length = InlineStyle(), 0
    for token in _TOKEN.finditer(source):
        name, value = token["name"], token["value"] or ""
        if "[" in value:
            value = _ESCAPED.sub(lambda match: _BRACKETS[match[0]], value)
        if token[0] == "[":
            near = source[token.start() : token.start() + 20]
            raise BadValueError(f"The [ of {near!r} starts no tag", "End the tag with ], or write [[.")
        if token["value"] == "" and _EXAMPLES.get(name):  # Its binding has no value yet.
            if name != "icon":
                opened.append(_OpenTag(name, "", length, look))
        elif name is None or name == "icon":
            if name:
                _check(name, value)
            parts.append(ICON if name else _BRACKETS.get(token[0], token[0]))
            start, length = length, length + len(parts[-1])
            if not name and pieces and pieces[-1][2:] == (look, ""):
                start = pieces.pop().start
            pieces.append(Piece(start, length, look, value))
        elif name.startswith("/"):
            if not opened or token[0] != f"[/{opened[-1].name}]":
                remedy = (
                    f"Write [/{opened[-1].name}] first."
                    if opened
                    else "Remove it, or write [[ for a bracket."
                )
                raise BadValueError(f"{token[0][:40]} does not close the tag before it", remedy)
            name, value, start, look = opened.pop()
            if name == "link" and value:
                links.append(LinkSpan(start, length, value))
        else:
            _check(name, value)
            opened.append(_OpenTag(name, value, length, look))
            look = _inside(look, name, value)
    if opened:
        raise BadValueError(f"[{opened[-1].name}] is never closed", f"Add [/{opened[-1].name}].")
    return ParsedMarkup("".join(parts), pieces, links)


def _check(name: str, value: str) -> None:
    if name not in _EXAMPLES:
        remedy = f"{suggest(name[:40], _EXAMPLES)} For a bracket, write [[."
        raise BadValueError(f"There is no tag [{name[:40]}]", remedy)
    if bool(value) != bool(_EXAMPLES[name]):
        cause = f"[{name}] {'takes no' if value else 'needs a'} value"
        raise BadValueError(cause, f"Write it as in [{name}{_EXAMPLES[name]}].")


@lru_cache(maxsize=256)
def _inside(look: InlineStyle, name: str, value: str) -> InlineStyle:
    if name == "b":
        return look._replace(bold=True)
    if name == "i":
        return look._replace(italic=True)
    if name == "color":
        return look._replace(color=_COLOR.parse("[color]", value))
    if name == "size" and value.endswith("%"):
        return look._replace(scale=min(look.scale * _SIZE.parse("[size]", value[:-1]) / 100, 100))
    if name == "size":
        return look._replace(size=_SIZE.parse("[size]", value), scale=1)
    if look.linked:
        raise BadValueError("A link cannot hold another", "Write [/link] first.")
    return look._replace(linked=True, color=None)
