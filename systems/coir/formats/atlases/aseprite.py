"""Finds the frames of Aseprite's tags.

A tag counts the frames of its sprite's timeline. An export may leave frames out, repeat them for each layer,
or hold several sprites, and only the frames' names tell.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

_USUAL_NAME = re.compile(
    r"(?P<title>.*?)(?: \((?P<layer>.*)\))?(?: #(?P<tag>.*?))?(?: (?P<number>\d{1,9}))?\.ase(?:prite)?"
)
"""What Aseprite calls a frame by default."""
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
    place: int
    """Among the file's frames."""
    title: str
    layer: str
    tag: str | None
    number: int | None
    is_usual: bool


class Timelines:
    def __init__(self, names: Sequence[str], tags: Sequence[FrameTag], version: str) -> None:
        tag_in = _tag_finder(tags)
        sprites: dict[str, list[_Name]] = {}
        for place, name in enumerate(names):
            parsed = _parsed(place, name[-_LONGEST_NAME:], tag_in)
            sprites.setdefault(parsed.title, []).append(parsed)
        self._timelines: dict[FrameTag, _Timeline] = {}
        for frames, own in zip(sprites.values(), _by_sprite(tags, len(sprites)), strict=False):
            self._timelines |= dict.fromkeys(own, _Timeline(frames, own, _renumbers_tags(version)))

    def places(self, tag: FrameTag) -> list[int]:
        """Of the tag's frames among the file's. Raises a ValueError that says why it has none."""
        if tag not in self._timelines:
            raise ValueError("the file does not tell which of its sprites it is of; export each alone")
        return self._timelines[tag].places(tag)


class _Timeline:
    """The frames of one sprite. Of layers that were exported apart, a tag plays the first that has it."""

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

    def places(self, tag: FrameTag) -> list[int]:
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
        # Ignore Empty drops the last frames too. More than a few missing there is another mistake.
        missing = tag.last - numbers[-1]
        if spanned and missing > (len(spanned) if self._numbers else 0):
            raise ValueError(f"it runs from frame {tag.first} to {tag.last}, but the last is {numbers[-1]}")
        return self._some(tag, spanned if fits else [])

    def _some(self, tag: FrameTag, frames: list[_Name]) -> list[int]:
        if not frames:
            raise ValueError(f"none of its frames, {tag.first} to {tag.last}, was exported")
        return [name.place for name in frames]

    def _can_be_in(self, name: _Name, tag: FrameTag) -> bool:
        """A frame is named after its innermost tag."""
        other = self._tags.get(name.tag or "", tag)
        return other.first <= tag.last and tag.first <= other.last

    def _exported_alone(self, tags: Sequence[FrameTag]) -> list[FrameTag]:
        """The tags that may be all that the file holds, since Aseprite then numbers the frames from 0."""
        count = len(self._frames)
        if not self._is_numbered or self._numbers != list(range(count)):
            return []
        if any(tag.last == count - 1 for tag in tags):
            return []
        return [tag for tag in tags if tag.length == count]


def _timeline_numbers(frames: list[_Name], last_tagged: int, renumbered: bool) -> list[int] | None:
    """None where the names do not give them, and the tags count the file's own frames."""
    if len(frames) == 1 and frames[0].number is None:
        return [0] if frames[0].is_usual else None
    numbers = [name.number for name in frames if name.number is not None]
    if len(numbers) < len(frames) or any(a >= b for a, b in pairwise(numbers)):
        return None
    fits_places = last_tagged < len(frames)
    if fits_places and renumbered:
        return None
    if numbers[0] and numbers[-1] == last_tagged + 1 and (numbers[0] == 1 or not frames[0].is_usual):
        return [number - 1 for number in numbers]  # Named with {frame1}.
    return numbers if frames[0].is_usual or not numbers[0] or not fits_places else None


def _parsed(place: int, name: str, tag_in: Callable[[str], str | None]) -> _Name:
    usual = _USUAL_NAME.fullmatch(name)
    # A name such as "walk_1.aseprite" is of a format that the artist typed.
    if usual and (usual["number"] or usual["tag"] or not usual["title"][-1:].isdigit()):
        return _Name(place, usual["title"], usual["layer"] or "", usual["tag"], _number(usual), True)
    match = _ANY_NAME.fullmatch(name)
    return _Name(place, "", "", tag_in(match["stem"] if match else name), _number(match), False)


def _number(match: re.Match[str] | None) -> int | None:
    return int(match["number"]) if match and match["number"] else None


def _tag_finder(tags: Iterable[FrameTag]) -> Callable[[str], str | None]:
    """Finds the tag whose name stands as a word in a frame's name. The longest wins, and then the last."""
    names = sorted({tag.name for tag in tags if tag.name}, key=len, reverse=True)
    words = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, names))})(?![^\W_])")
    return lambda stem: max(reversed(words.findall(stem)), key=len, default=None) or None


def _by_sprite(tags: Sequence[FrameTag], sprites: int) -> list[list[FrameTag]]:
    """Each sprite's tags are listed by their first frames, so the next sprite's begin where those go back."""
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
    """Until early 2022, Aseprite moved the tags to make up for the empty frames that it left out."""
    if beta := re.match(r"1\.3-beta(\d{1,3})\b", version):
        return int(beta[1]) < 15
    release = re.match(r"1\.([12])(?:\.(\d{1,3}))?", version)
    return release is not None and (1, 8) <= (int(release[1]), int(release[2] or 0)) < (2, 34)
