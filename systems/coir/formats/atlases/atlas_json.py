"""The JSON atlases of TexturePacker and Aseprite, as a hash, an array, or Phaser's list of textures."""

from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_json
from coir.formats.atlases.aseprite import FrameTag, Timelines
from coir.formats.atlases.frames import (
    FIELD_ERRORS,
    MAX_TEXTURES,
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

MAX_BYTES = 32 << 20
USUAL_FRAME_TIME = 0.1

_DIRECTIONS = "forward", "reverse", "pingpong", "pingpong_reverse"
_Timed = list[tuple[str, float | None]]
"""Frame names with their durations in seconds. A bad duration is None."""


class _ObjectWithRepeats(dict[str, Any]):
    """A JSON object with a repeated key. `pairs` keeps every entry."""

    pairs: list[tuple[str, Any]]


def read_json_atlas(file: AssetFile) -> AtlasFile:
    root = read_json(file, MAX_BYTES, "Export it again.", object_pairs_hook=_object)
    with reading("The atlas", file):
        meta = root.get("meta") or {}
        pages = root.get("textures") or [{"image": meta.get("image", ""), "frames": root["frames"]}]
        if len(pages) > MAX_TEXTURES:
            raise AssetError(f"There are more than {MAX_TEXTURES} textures", "Split the file up.", path=file)
        is_aseprite = "aseprite" in str(meta.get("app")).lower() or "frameTags" in meta
        entries = [
            (*named, position)
            for position, page in enumerate(pages)
            for named in _named(page["frames"], is_aseprite)
        ]
        check_count(len(entries), file)
        form = "hash" if isinstance(pages[0]["frames"], dict) else "array"
        textures = [str(page["image"]) for page in pages]
        atlas = AtlasFile(f"{'aseprite' if is_aseprite else 'json'}-{form}", textures)
        atlas.premultiplied = meta.get("premultiplyAlpha") is True
        listed, tags = dict(root.get("animations") or {}), list(meta.get("frameTags") or ())
    frames, animations = atlas.frames, atlas.animations
    timed: _Timed = []
    for position, (name, entry, page) in enumerate(entries):
        if name in frames or name in frames.bad:  # Keep both, since tags refer to frames by index.
            name = f"{name}.{position}"
        time = None
        try:
            time = number(entry.get("duration", USUAL_FRAME_TIME * 1000), 0) / 1000
            frames[name] = _frame(entry, page)
            if form == "array" and "filename" not in entry:
                raise KeyError("filename")
        except FIELD_ERRORS as error:
            frames.mark_bad(name, malformed(f"The frame {name!r}", error, file))
        timed.append((name, time))
    for name, shown in listed.items():
        with animations.reading(name), reading(f"The animation {name!r}", file):
            if not (shown and isinstance(shown, list)):
                raise ValueError("it lists no frames")
            animations[name] = _animation([(str(frame), USUAL_FRAME_TIME) for frame in shown], atlas)
    if is_aseprite and timed:
        with animations.reading(""):
            animations[""] = _animation(timed, atlas)
    _add_tags(atlas, tags, [name for name, _, _ in entries], timed, str(meta.get("version")), file)
    return atlas


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(plain := dict(pairs)) == len(pairs):
        return plain
    repeating = _ObjectWithRepeats(plain)
    repeating.pairs = pairs
    return repeating


def _named(frames: Any, is_aseprite: bool) -> list[tuple[str, Any]]:
    """Each frame's name and entry. Aseprite repeats names if its name format has no frame number."""
    if isinstance(frames, dict):
        return (
            frames.pairs if is_aseprite and isinstance(frames, _ObjectWithRepeats) else list(frames.items())
        )
    if not isinstance(frames, list):
        raise TypeError("its frames are not a list")
    return [(_name(entry, "filename", position), entry) for position, entry in enumerate(frames)]


def _name(entry: Any, key: str, position: int) -> str:
    """The entry's name, or its index in brackets if it has none."""
    return str(entry[key]) if isinstance(entry, dict) and key in entry else f"[{position}]"


def _frame(entry: dict[str, Any], page: int) -> AtlasFrame:
    rect = entry["frame"]
    source, kept = entry.get("sourceSize", rect), entry.get("spriteSourceSize", {"x": 0, "y": 0})
    pivot = entry.get("pivot") or entry.get("anchor")
    (x, y), (width, height) = whole(rect["x"], rect["y"]), whole(rect["w"], rect["h"])
    # Aseprite's inner padding is equal on all four sides, and only the `frame` rectangle includes it.
    inner_width, inner_height = whole(kept.get("w", width), kept.get("h", height))
    extra = width - inner_width
    padding = extra // 2 if extra == height - inner_height > 0 and extra % 2 == 0 else 0
    indices = [index for corners in entry.get("triangles", ()) for index in corners]
    return AtlasFrame(
        (x + padding, y + padding),
        (width - 2 * padding, height - 2 * padding),
        whole(source["w"], source["h"]),
        whole(kept["x"], kept["y"]),
        bool(entry.get("rotated")),
        (number(pivot["x"]), 1 - number(pivot["y"])) if pivot else None,
        triangles_of(entry.get("verticesUV", []), indices) if indices else (),
        page,
    )


def _add_tags(
    atlas: AtlasFile, tags: list[Any], names: list[str], timed: _Timed, version: str, file: AssetFile
) -> None:
    animations = atlas.animations
    read: list[tuple[FrameTag, dict[str, Any]]] = []
    for position, entry in enumerate(tags):
        name = _name(entry, "name", position)
        with animations.reading(name), reading(f"The tag {name!r}", file):
            tag = FrameTag(str(entry["name"]), int(number(entry["from"], 0)), int(number(entry["to"], 0)))
            if tag.length < 1:
                raise ValueError(f"it runs from frame {tag.first} to {tag.last}")
            read.append((tag, entry))
    if not read:
        return
    timelines, tagged = Timelines(names, [tag for tag, _ in read], version), dict[str, Animation]()
    for tag, entry in read:
        with animations.reading(tag.name), reading(f"The tag {tag.name!r}", file):
            animations.check(tag.name)
            animation = _tagged(entry, [timed[position] for position in timelines.positions(tag)], atlas)
            if tagged.setdefault(tag.name, animation) != animation:
                raise AssetError(f"Two tags are named {tag.name!r}", "Rename one in Aseprite.", path=file)
            animations[tag.name] = animation


def _tagged(tag: dict[str, Any], timed: _Timed, atlas: AtlasFile) -> Animation:
    if (direction := tag.get("direction") or "forward") not in _DIRECTIONS:
        raise ValueError(f"its direction is {direction!r}, not one of {', '.join(_DIRECTIONS)}")
    one_way = timed[:: -1 if direction.endswith("reverse") else 1]
    repeat = int(number(tag.get("repeat", 0)))
    if not direction.startswith("pingpong") or len(one_way) == 1:
        return _animation(one_way, atlas)._replace(loops=max(repeat, 1))
    # Each direction is one repeat, and the frame at a turn shows once. No count means one round trip.
    trip = one_way + one_way[-2:0:-1]
    length = min(repeat, 1000) * (len(one_way) - 1) + 1 if repeat > 0 else len(trip)
    return _animation([trip[n % len(trip)] for n in range(length)], atlas)


def _animation(timed: _Timed, atlas: AtlasFile) -> Animation:
    """Raises the error of a frame whose duration is bad."""
    frames, times = zip(*timed, strict=True)
    if None in times:
        atlas.frames.check(frames[times.index(None)])
    return Animation(frames, times, times[0])
