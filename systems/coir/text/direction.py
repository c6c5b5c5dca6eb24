"""Right-to-left and mixed text. An odd level runs from right to left."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

_RIGHT_TO_LEFT = (
    "[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and re.search(_RIGHT_TO_LEFT, text) is not None


def embedding_levels(paragraph: str) -> tuple[int, Sequence[int]]:
    """The paragraph's level, which its first letter decides, and each character's."""
    if not has_right_to_left(paragraph):
        return 0, bytes(len(paragraph))
    from bidi.bidi import get_base_level_inner, get_display_inner

    # The library gives its levels only in this report, one for each byte of UTF-8.
    report = get_display_inner(paragraph, None, True).rpartition("levels: [")[2].partition("]")[0]
    of_bytes = re.findall(r"\d+", report)
    starts = accumulate((len(character.encode()) for character in paragraph[:-1]), initial=0)
    return get_base_level_inner(paragraph), [int(of_bytes[start]) for start in starts]


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indexes of a line's runs, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        groups = groupby(order, lambda index, level=level: levels[index] >= level)  # type: ignore[misc]
        order = [index for turned, group in groups for index in list(group)[:: -1 if turned else 1]]
    return order
