"""How text looks."""

import math
from functools import lru_cache
from typing import NamedTuple

from coir.core.kinds import Color, Vector

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0, "start": 0.0, "end": 1.0}
"""The share of the spare room that lies to the left. Right-to-left text swaps "start" and "end"."""

OVERFLOWS = ("visible", "ellipsis", "shrink")
SHRINK_STEPS = 16
"""Text shrinks by sixteenths, so that neighbours match and share their glyphs."""


class TextStyle(NamedTuple):
    """Lengths are in design units. `_replace` gives a changed copy."""

    font: str = ""
    size: float = 24
    weight: int = 400
    color: Color = (255, 255, 255, 255)
    align: str = "left"
    italic: bool = False
    line_spacing: float = 1
    max_lines: int = 0
    """0 is no limit."""
    min_scale: float = 0.5
    """The least scale for "shrink". Text that still does not fit ends in an ellipsis."""
    outline_color: Color = (0, 0, 0, 255)
    outline_width: float = 0
    shadow_color: Color = (0, 0, 0, 0)
    shadow_offset: Vector = (0, 2)
    """To the right and down."""
    shadow_blur: float = 0


shared_style = lru_cache(maxsize=256)(TextStyle._make)
"""Gives one object for equal values, so that a style's metrics can be cached by identity."""


class Span(NamedTuple):
    """A stretch of text with a font, size, weight, colour and slant of its own."""

    start: int
    stop: int
    style: TextStyle
    gap: float | None = None
    """Leaves this many ems empty in place of the text, for an inline picture."""


def last_shrink_step(style: TextStyle) -> int:
    return min(max(math.ceil(style.min_scale * SHRINK_STEPS), 1), SHRINK_STEPS)


def share_to_the_left(align: str, right_to_left: bool) -> float:
    return 1 - ALIGNMENTS[align] if right_to_left and align in ("start", "end") else ALIGNMENTS[align]
