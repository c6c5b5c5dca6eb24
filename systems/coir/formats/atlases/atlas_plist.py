"""The atlas and animation plists of cocos2d."""

import math
import re
from typing import Any, NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.formats.atlases.frames import (
    FIELD_ERRORS,
    Animation,
    AtlasFile,
    AtlasFrame,
    check_count,
    malformed,
    number,
    reading,
    triangles_of,
    whole,
)
from coir.formats.entries import Entries
from coir.formats.exported_plist import read_exported_plist

_ENDLESS = 2**31 - 1


class AnimationFile(NamedTuple):
    format: int
    atlases: list[str]
    animations: Entries[str, Animation]


def read_plist_atlas(file: AssetFile) -> AtlasFile:
    root = read_exported_plist(file)
    with reading("The atlas", file):
        meta, entries = root.get("metadata", {}), root["frames"].items()
        version = int(meta.get("format", 0))
        texture = str(meta.get("realTextureFileName") or meta.get("textureFileName") or "")
        atlas = AtlasFile(f"plist{version}", [texture], premultiplied=meta.get("premultiplyAlpha") is True)
    if not 0 <= version <= 3:
        raise AssetError(f"The atlas has format {version}", "Export it for cocos2d, as 0 to 3.", path=file)
    check_count(len(entries), file)
    for name, entry in entries:
        try:
            atlas.aliases |= dict.fromkeys(map(str, entry.get("aliases", ())), name)
            atlas.frames[name] = _frame(entry, version)
        except FIELD_ERRORS as error:
            atlas.frames.mark_bad(name, malformed(f"The frame {name!r}", error, file))
    return atlas


def _frame(entry: dict[str, Any], version: int) -> AtlasFrame:
    if version == 0:
        x, y, width, height = (number(entry[key]) for key in ("x", "y", "width", "height"))
        shift = [number(entry.get("offsetX", 0)), number(entry.get("offsetY", 0))]
        source = [
            abs(number(entry.get("originalWidth") or width)),
            abs(number(entry.get("originalHeight") or height)),
        ]
    elif version < 3:
        x, y, width, height = _numbers(entry["frame"])
        shift, source = _numbers(entry.get("offset", "0,0")), _numbers(entry["sourceSize"])
    else:
        x, y, width, height = _numbers(entry["textureRect"])
        if "spriteSize" in entry:  # Zwoptex swaps the sides of a rotated frame's `textureRect`.
            width, height = _numbers(entry["spriteSize"])
        shift, source = _numbers(entry.get("spriteOffset", "0,0")), _numbers(entry["spriteSourceSize"])
    left, top = (source[0] - width) / 2 + shift[0], (source[1] - height) / 2 - shift[1]
    # Some exporters round the shift of an odd-sized frame. This rectangle is exact.
    exact = _numbers(entry.get("sourceColorRect") or entry.get("spriteColorRect") or "")
    if exact[2:] == [width, height] and max(abs(exact[0] - left), abs(exact[1] - top)) < 1:
        left, top = exact[:2]
    corners, anchor = _numbers(entry.get("verticesUV", "")), _numbers(entry.get("anchor", ""))
    indices = [int(index) for index in _numbers(entry.get("triangles", ""))]
    return AtlasFrame(
        whole(x, y),
        whole(width, height),
        whole(*source),
        (math.floor(left), math.floor(top)),
        bool(entry.get("rotated") or entry.get("textureRotated")),
        (anchor[0], anchor[1]) if anchor else None,
        triangles_of(list(zip(corners[::2], corners[1::2], strict=True)), indices),
    )


def _numbers(text: str) -> list[float]:
    """The numbers in a text such as "{{2, 2}, {51, 109}}"."""
    return [number(part) for part in re.findall(r"[^\s{},]+", text)]


def read_plist_animations(file: AssetFile) -> AnimationFile:
    root = read_exported_plist(file)
    with reading("The file", file):
        about, entries = root.get("properties", {}), root["animations"].items()
        atlases = list(map(str, about.get("spritesheets", ())))
        result = AnimationFile(int(about.get("format", 1)), atlases, Entries())
    if result.format not in (1, 2):
        raise AssetError(f"The animations have format {result.format}", "Export them as 1 or 2.", path=file)
    for name, entry in entries:
        with result.animations.reading(name), reading(f"The animation {name!r}", file):
            result.animations[name] = _animation(entry, result.format)
    return result


def _animation(entry: dict[str, Any], version: int) -> Animation:
    if not isinstance(frames := entry["frames"], list):
        raise TypeError("its frames are not a list")
    if version == 1:
        delay = number(entry["delay"], 0)
        return Animation(tuple(map(str, frames)), (delay,) * len(frames), delay)
    delay, loops = number(entry["delayPerUnit"], 0), int(entry.get("loops", 1))
    return Animation(
        tuple(str(frame["spriteframe"]) for frame in frames),
        tuple(number(delay * float(frame.get("delayUnits", 1)), 0) for frame in frames),
        delay,
        max(loops, 1) if 0 <= loops < _ENDLESS else math.inf,
        bool(entry.get("restoreOriginalFrame")),
        tuple((n, frame["notification"]) for n, frame in enumerate(frames) if frame.get("notification")),
    )
