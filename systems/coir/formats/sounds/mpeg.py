"""MPEG audio, such as MP3: a run of frames, of which the first may state how many follow."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from coir.core.asset_file import AssetFile
from coir.formats.sounds.contents import SoundContents, cut_short, id3_size

_RATES = 44_100, 48_000, 32_000
_RATE_DIVISORS = {3: 1, 2: 2, 0: 4}
"""Keyed by the version bits, which stand for MPEG 1, 2 and 2.5."""
_KILOBITS = {
    (1, 1): tuple(range(32, 449, 32)),
    (1, 2): (32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384),
    (1, 3): (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
    (2, 1): (32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256),
    (2, 2): (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
    (2, 3): (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
}
"""Keyed by MPEG version and layer."""
_FRAME_OR_TAG = re.compile(rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff]|ID3[\2-\4]\0")
_VBRI_AT = 36
_LONGEST_JUNK = 1 << 16
"""The most bytes before the first frame. The decoder searches no farther either."""


class _Format(NamedTuple):
    layer: int
    rate: int
    mono: bool


class _Header(NamedTuple):
    format: _Format
    size: int
    xing_at: int


class _Length(NamedTuple):
    frames: int
    size: int
    is_xing: bool


@dataclass(slots=True)
class _Run:
    """Frames of one format."""

    format: _Format
    frames: list[memoryview]


def mpeg_contents(data: bytes, path: AssetFile, original: AssetFile | bytes) -> SoundContents:
    """`original` is what the decoder is given where the data needs no repair."""
    end = _end_of_frames(data)
    if (start := _next_frame(data, 0, end, _LONGEST_JUNK)) is None:
        return SoundContents((original,))
    stated = _stated_length(data, start)
    if stated and stated.is_xing and stated.size == end - start:
        return SoundContents((original,))
    runs, partial, has_gaps = _runs(data, start, end)
    found, tagged = sum(len(run.frames) for run in runs), end < len(data)
    # Encoders differ on whether the frame that states the length counts itself.
    counted_itself = stated is not None and found == stated.frames and stated.size <= end - start
    # A file that still has its closing tag was not cut off, but may have been trimmed in an editor.
    if stated and found <= stated.frames and not counted_itself and (has_gaps or not tagged):
        evidence = f"it holds {max(found - 1, 0):,} of the {stated.frames:,} frames that its header states"
        raise cut_short(evidence, path)
    if partial and not tagged and not (stated and found == stated.frames + 1):
        raise cut_short("it ends in the middle of a frame", path)
    if not runs:
        return SoundContents((original,))
    if stated and stated.is_xing and found == stated.frames + 1 and len(runs) == 1:
        return SoundContents((b"".join(runs[0].frames),))
    if stated:
        del runs[0].frames[0]
    parts = tuple(_with_length(run) for run in runs if run.frames)
    return SoundContents(parts or (original,), streamable=len(runs) == 1)


@lru_cache(maxsize=1024)
def _header(word: bytes) -> _Header | None:
    if len(word) < 4 or word[0] != 0xFF or word[1] < 0xE0:
        return None
    version, layer = word[1] >> 3 & 3, 4 - (word[1] >> 1 & 3)
    bitrate, rate_index, padding = word[2] >> 4, word[2] >> 2 & 3, word[2] >> 1 & 1
    if version == 1 or layer == 4 or bitrate in (0, 15) or rate_index == 3:
        return None
    is_first, mono = version == 3, word[3] >> 6 == 3
    rate = _RATES[rate_index] // _RATE_DIVISORS[version]
    bits = 1000 * _KILOBITS[1 if is_first else 2, layer][bitrate - 1]
    if layer == 1:
        size = (12 * bits // rate + padding) * 4
    else:
        size = (144 if is_first or layer == 2 else 72) * bits // rate + padding
    side_info = (17 if mono else 32) if is_first else (9 if mono else 17)
    return _Header(_Format(layer, rate, mono), size, 4 + side_info)


def _end_of_frames(data: bytes) -> int:
    """Where the ID3v1 and APE tags at the end begin."""
    end = len(data)
    if end >= 128 and data.startswith(b"TAG", end - 128):
        end -= 128
    if end >= 32 and data.startswith(b"APETAGEX", end - 32):
        has_header = data[end - 9] & 0x80
        end -= int.from_bytes(data[end - 20 : end - 16], "little") + (32 if has_header else 0)
    return max(end, 0)


def _next_frame(data: bytes, at: int, end: int, reach: int) -> int | None:
    """Other bytes can look like a frame, so it counts only if two more, or the end, follow it."""
    while match := _FRAME_OR_TAG.search(data, at, end):
        reach -= match.start() - at + 1
        at = match.start()
        if reach < 0:
            break
        if _begins_run(data, at, end):
            return at
        at += id3_size(data[at : at + 10]) or 1
    return None


def _begins_run(data: bytes, start: int, end: int) -> bool:
    if not (first := _header(data[start : start + 4])):
        return False
    at = start + first.size
    if at > end:
        return start == 0 or _stated_length(data, start) is not None
    for _ in range(2):
        if at + 4 > end:
            break
        if not (header := _header(data[at : at + 4])) or header.format != first.format:
            return False
        at += header.size
    return True


def _runs(data: bytes, start: int, end: int) -> tuple[list[_Run], bool, bool]:
    """Returns the whole frames, whether the data ends inside a frame, and whether there are gaps."""
    runs: list[_Run] = []
    view, at, has_gaps = memoryview(data), start, False
    while at < end:
        header = _header(data[at : at + 4])
        if header is None or not runs or header.format != runs[-1].format:
            if (found := _next_frame(data, at, end, end)) is None:
                return runs, end - at < 4 and data[at] == 0xFF, has_gaps
            header, has_gaps, at = _header(data[found : found + 4]), has_gaps or found > at, found
        if header is None or at + header.size > end:
            return runs, True, has_gaps
        if not runs or header.format != runs[-1].format:
            runs.append(_Run(header.format, []))
        runs[-1].frames.append(view[at : at + header.size])
        at += header.size
    return runs, False, has_gaps


def _stated_length(data: bytes, start: int) -> _Length | None:
    """Reads a Xing, Info or VBRI header. A count or a size that it leaves out is 0."""

    def number(at: int) -> int:
        return int.from_bytes(data[at : at + 4])

    if header := _header(data[start : start + 4]):
        if data.startswith((b"Xing", b"Info"), at := start + header.xing_at):
            has_frames, has_size = number(at + 4) & 1, number(at + 4) & 2
            frames = number(at + 8) if has_frames else 0
            return _Length(frames, number(at + 8 + 4 * has_frames) if has_size else 0, frames > 0)
        if data.startswith(b"VBRI", at := start + _VBRI_AT):
            return _Length(number(at + 14), number(at + 10), False)
    return None


def _with_length(run: _Run) -> bytes:
    """Without a Xing header, the decoder guesses the length from the first frame's size, and stops there."""
    first = run.frames[0]
    word = bytes((0xFF, first[1] | 1, 0x90 | first[2] & 0x0C, first[3]))
    if run.format.layer != 3 or not (header := _header(word)):
        return b"".join(run.frames)
    xing = word.ljust(header.xing_at, b"\0") + b"Xing\0\0\0\1" + len(run.frames).to_bytes(4)
    return b"".join((xing.ljust(header.size, b"\0"), *run.frames))
