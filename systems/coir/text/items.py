"""Cuts a paragraph into items that can each be shaped in one go."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from coir.text.font import AnyFont, first_script, script_of
from coir.text.font_book import FontBook
from coir.text.style import Span

_LONGEST_SEQUENCE = 16
"""Only this many code points of a cluster decide its font. No real character is longer."""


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
    """`edges` are the cluster boundaries. `offset` is the paragraph's start in the spans' indexes."""
    # Spaces, digits and punctuation belong to the script before them, or at the start to the first one.
    script, left_to_right = first_script(text), not any(levels)
    starts: list[int] = []
    keys: list[tuple[AnyFont, str, int, Span]] = []
    for span, own_edges in _by_span(offset, edges, spans):
        style, start, stop = span.style, own_edges[0], own_edges[-1]
        # Most spans are in one script and have no marks, so they can skip the slower loop below.
        if left_to_right and span.gap is None and len(own_edges) > stop - start:
            chosen = list(filter(None, fonts.choose_plain(text[start:stop], script, style)))
            if len(chosen) == stop - start:
                for font, same in groupby(chosen):
                    starts.append(start)
                    keys.append((font, script, 0, span))
                    start += len(list(same))
                continue
        for start, stop in pairwise(own_edges):
            script = script_of(text[start]) or script
            character = text[start:stop][:_LONGEST_SEQUENCE] if span.gap is None else " "
            font = fonts.choose(character, script, style.font, style.weight, style.italic)
            key = font, script, levels[start], span
            if not keys or key != keys[-1]:
                starts.append(start)
                keys.append(key)
    ends = pairwise([*starts, len(text)])
    return [Item(start, stop, *key) for (start, stop), key in zip(ends, keys, strict=True)]


def _by_span(offset: int, edges: list[int], spans: Sequence[Span]) -> Iterator[tuple[Span, list[int]]]:
    """Each span with the edges of the characters that start in it."""
    number, first = span_index(spans, offset), 0
    while first < len(edges) - 1:
        last = bisect_left(edges, spans[number].stop - offset, first, len(edges) - 1)
        if last > first:
            yield spans[number], edges[first : last + 1]
        number, first = number + 1, last
