"""Right-to-left and mixed text. An odd level runs from right to left."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, chain, groupby

from coir.core.languages import likely_tag

Range = tuple[int, int]
"""The start and stop of some characters."""

_RIGHT_TO_LEFT = (
    "[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_RIGHT_TO_LEFT_SCRIPTS = ("Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa")
_FSI, _PDI = "\u2068", "\u2069"
_ISOLATE_CONTROL = re.compile("[\u2066-\u2069]")
_ISOLATED = re.compile("\u2068[^\u2068\u2069]*\u2069")
_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")
_LINE = re.compile("[^\n\r\v\f\x85\u2028\u2029]+")
_NUMBER = re.compile("[-+0-9.,:%/ _]*")


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and re.search(_RIGHT_TO_LEFT, text) is not None


def is_number(value: str) -> bool:
    """A number is not isolated, so that "{minutes}:{seconds}" stays one number in right-to-left text."""
    return _NUMBER.fullmatch(value) is not None


def isolate_text(text: str) -> str:
    """Puts invisible marks round `text`, so that its direction does not affect the sentence that it joins."""
    return _LINE.sub(lambda line: _FSI + "".join(_balanced(line[0])) + _PDI, text)


def isolated_in(sentence: str, value: str) -> str:
    """Isolates `value` only if it could reorder `sentence`, the template that it goes into."""
    if has_right_to_left(sentence):
        is_harmless = is_number(value) or all(map(_is_right_to_left_letter, value.replace(" ", "")))
    else:
        is_harmless = value.isascii() or not (has_right_to_left(value) or _CONTROL.search(value))
    return value if is_harmless else isolate_text(value)


def embedding_levels(
    paragraph: str, isolates: Sequence[Range] = (), language: str = "en"
) -> tuple[int, Sequence[int]]:
    """The paragraph's level and each character's. The first letter outside `isolates` decides the former."""
    if not has_right_to_left(paragraph):
        return 0, bytes(len(paragraph))
    from bidi.bidi import get_base_level_inner, get_display_inner

    pieces, level = _with_isolates(paragraph, isolates), _level_without_letters(paragraph, isolates, language)
    marked = "".join(pieces)
    if level is None:
        level = get_base_level_inner(marked)
    # The library gives its levels only in this report, one for each byte of UTF-8.
    report = get_display_inner(marked, "LR"[level], True).rpartition("levels: [")[2].partition("]")[0]
    of_bytes = re.findall(r"\d+", report)
    starts = accumulate(len(piece.encode()) for piece in pieces[:-1])
    return level, [int(of_bytes[start]) for start in starts]


def _with_isolates(paragraph: str, isolates: Sequence[Range]) -> list[str]:
    """The marks before the first character, and then each character with the marks that follow it."""
    pieces = ["", *paragraph]
    for start, stop in isolates:
        pieces[start] += _FSI
        pieces[start + 1 : stop + 1] = _balanced(paragraph[start:stop])
        pieces[stop] += _PDI
    return pieces


def _balanced(value: str) -> list[str]:
    """One string for each character, changed so that they close no outer isolate and leave none open."""
    pieces, depth = list(value), 0
    for control in _ISOLATE_CONTROL.finditer(value):
        if control[0] != _PDI:
            depth += 1
        elif depth:
            depth -= 1
        else:
            pieces[control.start()] = "\u2060"
    pieces[-1] += _PDI * depth
    return pieces


def _level_without_letters(paragraph: str, isolates: Sequence[Range], language: str) -> int | None:
    """The level of a paragraph like "{name}: {score}", with no letters outside isolates. Otherwise None."""
    if not isolates and _FSI not in paragraph:
        return None
    edges = [0, *chain.from_iterable(isolates), len(paragraph)]
    outside = "".join(paragraph[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))
    outside, marked = _ISOLATED.subn("", outside)
    if any(unicodedata.bidirectional(character) in ("L", "R", "AL") for character in outside):
        return None
    if len(isolates) + marked == 1 and not outside.strip():  # A value by itself keeps its direction.
        from bidi.bidi import get_base_level_inner

        return int(get_base_level_inner(_ISOLATE_CONTROL.sub("", paragraph)))
    return int(likely_tag(language).script in _RIGHT_TO_LEFT_SCRIPTS)


def _is_right_to_left_letter(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL", "NSM")


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indexes of a line's runs, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        groups = groupby(order, lambda index, level=level: levels[index] >= level)  # type: ignore[misc]
        order = [index for turned, group in groups for index in list(group)[:: -1 if turned else 1]]
    return order
