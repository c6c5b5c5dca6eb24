"""Where each button and list row belongs, and checks of a frame's pixels that hold for any font and skin."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.sprites.script import HEIGHT, WIDTH
from benchmarks.workload import WrongResultError

COLUMNS, GAP = 10, 4
BUTTON_WIDTH, BUTTON_HEIGHT, ROW_HEIGHT, FONT_SIZE = 124, 32, 40, 16
_NARROWEST, _WIDEST = 4, 12
"""The pixels that a character takes, on average."""
_EDGE = 6
"""Leaves out a button's border, and a list's bar."""
_LIT = bytes(level > 150 for level in range(256))


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def button_boxes(count: int) -> Iterator[Box]:
    for index in range(count):
        row, column = divmod(index, COLUMNS)
        left, top = column * (BUTTON_WIDTH + GAP), row * (BUTTON_HEIGHT + GAP)
        yield Box(left + GAP // 2, top + GAP // 2, BUTTON_WIDTH, BUTTON_HEIGHT)


def check_buttons(rgb: bytes, texts: Sequence[str]) -> None:
    """The first row of `rgb` is the bottom one."""
    for box, text in zip(button_boxes(len(texts)), texts, strict=True):
        if box.top < HEIGHT:
            if max(face_of(rgb, box)) < 30:
                raise WrongResultError(f"The button {text!r} is not drawn")
            check_text(rgb, box, text)


def face_of(rgb: bytes, box: Box) -> bytes:
    """A button's colour, beside its text."""
    at = 3 * (_start_of_line(box.top + box.height // 2) + box.left + _EDGE)
    return rgb[at : at + 3]


def pixels_in(rgb: bytes, box: Box) -> bytes:
    starts = (_start_of_line(y) + box.left for y in range(box.top, box.top + box.height))
    return b"".join(rgb[3 * at : 3 * (at + box.width)] for at in starts)


def check_list(rgb: bytes, texts: Sequence[str], offset: int) -> None:
    for index in range(-(-offset // ROW_HEIGHT), (offset + HEIGHT) // ROW_HEIGHT):
        box = Box(-_EDGE, index * ROW_HEIGHT - offset, WIDTH - 4 * _EDGE, ROW_HEIGHT)
        check_text(rgb, box, texts[index])


def check_empty(rgb: bytes) -> None:
    if rgb.count(0) < len(rgb):
        raise WrongResultError("Something is left after the window has closed")


def check_text(rgb: bytes, box: Box, text: str) -> None:
    """The light pixels in the box span about the width of `text`."""
    starts = (_start_of_line(y) + box.left for y in range(box.top + _EDGE, box.top + box.height - _EDGE))
    lines = (rgb[3 * (at + _EDGE) : 3 * (at + box.width - _EDGE) : 3].translate(_LIT) for at in starts)
    ends = [end for line in lines if 1 in line for end in (line.find(1), line.rfind(1))]
    span = max(ends) - min(ends) + 1 if ends else 0
    if not _NARROWEST * len(text) <= span <= _WIDEST * len(text):
        raise WrongResultError(f"The text where {text!r} belongs is {span} pixels wide")


def _start_of_line(from_top: int) -> int:
    return (HEIGHT - 1 - from_top) * WIDTH
