"""Finds the exported frames that each Aseprite tag refers to.

A tag's range is in its sprite's timeline. An export may leave frames out, repeat them for each layer, or hold
several sprites, and only the frames' names show which.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

_USUAL_NAME = re.compile(
    r"(?P<title>.*?)(?: \((?P<layer>.*)\))?(?: #(?P<tag>.*?))?(?: (?P<number>\d{1,9}))?\.ase(?:prite)?"
)
"""Aseprite's default format for a frame's name."""
_ANY_NAME = re.compile(r"(?P<stem>.*?)(?P<number>\d{1,9})?(?:\.[A-Za-z]\w*)?")
_LONGEST_NAME = 300
_NAME_THEM = "export it with {tag} in the frames' names"


class FrameTag(NamedTuple):
    name: str
    first: int
    last: int

    @property
    def length(self) -> int:
        return self.last - self.first + 1


class _Name(NamedTuple):
    position: int
    """The frame's index in the file."""
    title: str
    layer: str
    tag: str | None
    number: int | None
    is_usual: bool


class Timelines:
    def __init__(self, names: Sequence[str], tags: Sequence[FrameTag], version: str) -> None:
        tag_in = _tag_finder(tags)
        sprites: dict[str, list[_Name]] = {}
        for position, name in enumerate(names):
            parsed = _parsed(position, name[-_LONGEST_NAME:], tag_in)
            sprites.setdefault(parsed.title, []).append(parsed)
        self._timelines: dict[FrameTag, _Timeline] = {}
        for frames, own in zip(sprites.values(), _by_sprite(tags, len(sprites)), strict=False):
            self._timelines |= dict.fromkeys(own, _Timeline(frames, own, _renumbers_tags(version)))

    def positions(self, tag: FrameTag) -> list[int]:
        """The indices in the file of the tag's frames. Raises a ValueError with the reason if it has none."""
        if tag not in self._timelines:
            raise ValueError("the file does not tell which of its sprites it is of; export each alone")
        return self._timelines[tag].positions(tag)


class _Timeline:
    """The frames of one sprite. With split layers, a tag plays the first layer that has it."""

    def __init__(self, names: list[_Name], tags: Sequence[FrameTag], renumbered: bool) -> None:
        self._tags = {tag.name: tag for tag in tags}
        self._named: dict[str, list[_Name]] = {}
        for name in names:
            if name.tag is not None:
                self._named.setdefault(name.tag, []).append(name)
        self._frames = [name for name in names if name.layer == names[0].layer]
        self._numbers = _timeline_numbers(self._frames, max(tag.last for tag in tags), renumbered)
        self._is_numbered = self._numbers is not None and all(name.is_usual for name in names)
        self._alone = [] if self._named else self._exported_alone(tags)

    def positions(self, tag: FrameTag) -> list[int]:
        if self._alone:
            if len(self._alone) > 1:
                raise ValueError(f"the file holds one tag's frames, but does not tell whose; {_NAME_THEM}")
            return self._some(tag, self._frames if tag in self._alone else [])
        numbers = self._numbers or range(len(self._frames))
        spanned = self._frames[bisect_left(numbers, tag.first) : bisect_right(numbers, tag.last)]
        named = self._named.get(tag.name, [])
        named = [name for name in named if name.layer == named[0].layer]
        fits = all(self._can_be_in(name, tag) for name in spanned)
        if 0 < len(named) <= tag.length and (len(named) == tag.length or not fits or {*named} - {*spanned}):
            return self._some(tag, named)
        # Ignore Empty can drop a tag's last frames. If most of them are missing, the tag is wrong.
        missing = tag.last - numbers[-1]
        if spanned and missing > (len(spanned) if self._numbers else 0):
            raise ValueError(f"it runs from frame {tag.first} to {tag.last}, but the last is {numbers[-1]}")
        return self._some(tag, spanned if fits else [])

    def _some(self, tag: FrameTag, frames: list[_Name]) -> list[int]:
        if not frames:
            raise ValueError(f"none of its frames, {tag.first} to {tag.last}, was exported")
        return [name.position for name in frames]

    def _can_be_in(self, name: _Name, tag: FrameTag) -> bool:
        """Whether the frame can belong to `tag`. A frame's name has only its innermost tag."""
        other = self._tags.get(name.tag or "", tag)
        return other.first <= tag.last and tag.first <= other.last

    def _exported_alone(self, tags: Sequence[FrameTag]) -> list[FrameTag]:
        """The tags that the file could be an export of. Aseprite numbers such an export's frames from 0."""
        count = len(self._frames)
        if not self._is_numbered or self._numbers != list(range(count)):
            return []
        if any(tag.last == count - 1 for tag in tags):
            return []
        return [tag for tag in tags if tag.length == count]


def _timeline_numbers(frames: list[_Name], last_tagged: int, renumbered: bool) -> list[int] | None:
    """Each frame's number in the timeline. None if the names do not give it, and tags index the file."""
    if len(frames) == 1 and frames[0].number is None:
        return [0] if frames[0].is_usual else None
    numbers = [name.number for name in frames if name.number is not None]
    if len(numbers) < len(frames) or any(a >= b for a, b in pairwise(numbers)):
        return None
    fits_positions = last_tagged < len(frames)
    if fits_positions and renumbered:
        return None
    if numbers[0] and numbers[-1] == last_tagged + 1 and (numbers[0] == 1 or not frames[0].is_usual):
        return [number - 1 for number in numbers]  # Named with {frame1}.
    return numbers if frames[0].is_usual or not numbers[0] or not fits_positions else None


def _parsed(position: int, name: str, tag_in: Callable[[str], str | None]) -> _Name:
    usual = _USUAL_NAME.fullmatch(name)
    # A name such as "walk_1.aseprite" comes from a custom name format.
    if usual and (usual["number"] or usual["tag"] or not usual["title"][-1:].isdigit()):
        return _Name(position, usual["title"], usual["layer"] or "", usual["tag"], _number(usual), True)
    match = _ANY_NAME.fullmatch(name)
    return _Name(position, "", "", tag_in(match["stem"] if match else name), _number(match), False)


def _number(match: re.Match[str] | None) -> int | None:
    return int(match["number"]) if match and match["number"] else None


def _tag_finder(tags: Iterable[FrameTag]) -> Callable[[str], str | None]:
    """Finds the tag whose name stands as a word in a frame's name. The longest wins, and then the last."""
    names = sorted({tag.name for tag in tags if tag.name}, key=len, reverse=True)
    words = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, names))})(?![^\W_])")
    return lambda stem: max(reversed(words.findall(stem)), key=len, default=None) or None


def _by_sprite(tags: Sequence[FrameTag], sprites: int) -> list[list[FrameTag]]:
    """Splits the tags by sprite. A sprite's tags are sorted, so a drop in first frame starts the next."""
    if sprites == 1 or not tags:
        return [list(tags)] if tags else []
    for slack in 0, 1:
        groups = [[tags[0]]]
        for before, tag in pairwise(tags):
            if tag.first < before.first + slack:
                groups.append([])
            groups[-1].append(tag)
        if len(groups) == sprites:
            return groups
    return []


def _renumbers_tags(version: str) -> bool:
    """Whether this Aseprite version (until early 2022) shifted tags when it left out empty frames."""
    if beta := re.match(r"1\.3-beta(\d{1,3})\b", version):
        return int(beta[1]) < 15
    release = re.match(r"1\.([12])(?:\.(\d{1,3}))?", version)
    return release is not None and (1, 8) <= (int(release[1]), int(release[2] or 0)) < (2, 34)
