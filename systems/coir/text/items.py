"""Cuts a paragraph into items that can each be shaped in one go."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import uharfbuzz as hb

from coir.text.font import AnyFont
from coir.text.font_book import FontBook
from coir.text.style import Span

_LONGEST_SEQUENCE = 16
"""A pile of marks longer than any real character has no say in the choice of font."""


class Item(NamedTuple):
    start: int
    stop: int
    font: AnyFont
    script: str
    level: int
    span: Span


def span_index(spans: Sequence[Span], index: int) -> int:
    return max(bisect_right(spans, index, key=attrgetter("start")) - 1, 0)


def itemize(
    text: str, offset: int, edges: list[int], levels: Sequence[int], spans: Sequence[Span], fonts: FontBook
) -> list[Item]:
    """`edges` are those of whole characters. The spans count from `offset` before the paragraph."""
    # Spaces, digits and punctuation belong to the script before them, or at the start to the first one.
    script = next(filter(None, map(script_of, text)), "Latn")
    number = span_index(spans, offset)
    starts: list[int] = []
    looks: list[tuple[AnyFont, str, int, Span]] = []
    for start, stop in pairwise(edges):
        while spans[number].stop <= offset + start:
            number += 1
        span = spans[number]
        style, script = span.style, script_of(text[start]) or script
        character = text[start:stop][:_LONGEST_SEQUENCE] if span.gap is None else " "
        font = fonts.choose(character, script, style.font, style.weight, style.italic)
        look = font, script, levels[start], span
        if not looks or look != looks[-1]:
            starts.append(start)
            looks.append(look)
    ends = pairwise([*starts, len(text)])
    return [Item(start, stop, *look) for (start, stop), look in zip(ends, looks, strict=True)]


@lru_cache(maxsize=16384)
def script_of(character: str) -> str:
    """Its ISO 15924 code, or nothing if many scripts share it."""
    buffer = hb.Buffer()
    buffer.add_str(character)
    buffer.guess_segment_properties()
    return buffer.script or ""
