"""The JSON atlases of TexturePacker and Aseprite, as a hash, an array, or Phaser's list of textures."""

from pathlib import Path
from typing import Any

from coir.core.errors import AssetError
from coir.core.files import read_json
from coir.formats.frames import (
    MAX_TEXTURES,
    Animation,
    AtlasFile,
    Frame,
    check_count,
    number,
    reading,
    triangles_of,
    whole,
)

MAX_BYTES = 32 << 20
USUAL_FRAME_TIME = 0.1


def read_json_atlas(path: Path) -> AtlasFile:
    root = read_json(path, MAX_BYTES, "Export it again.")
    with reading("The atlas", path):
        meta = root.get("meta", {})
        pages = root.get("textures") or [{"image": meta.get("image", ""), "frames": root["frames"]}]
        if len(pages) > MAX_TEXTURES:
            raise AssetError(f"There are more than {MAX_TEXTURES} textures", "Split the file up.", path=path)
        check_count(sum(len(page["frames"]) for page in pages), path)
        entries = [(*named, place) for place, page in enumerate(pages) for named in _named(page["frames"])]
        tool = "aseprite" if "aseprite" in meta.get("app", "").lower() or "frameTags" in meta else "json"
        form = "hash" if isinstance(pages[0]["frames"], dict) else "array"
        atlas = AtlasFile(f"{tool}-{form}", [str(page["image"]) for page in pages])
        atlas.premultiplied = meta.get("premultiplyAlpha") is True
    timed = []
    for place, (name, entry, page) in enumerate(entries):
        if name in atlas.frames:  # Tags count frames, whatever their names.
            name = f"{name}.{place}"
        with reading(f"The frame {name!r}", path):
            atlas.frames[name] = _frame(entry, page)
            timed.append((name, number(entry.get("duration", USUAL_FRAME_TIME * 1000), 0) / 1000))
    with reading("An animation", path):
        for name, listed in dict(root.get("animations", {})).items():
            atlas.animations[name] = _animation([(str(frame), USUAL_FRAME_TIME) for frame in listed])
        if tool == "aseprite" and timed:
            atlas.animations[""] = _animation(timed)
        for tag in meta.get("frameTags", ()):
            atlas.animations[str(tag["name"])] = _tagged(tag, timed)
    return atlas


def _named(frames: Any) -> list[tuple[str, Any]]:
    return list(frames.items()) if isinstance(frames, dict) else [(str(f["filename"]), f) for f in frames]


def _frame(entry: dict[str, Any], page: int) -> Frame:
    rect = entry["frame"]
    source, kept = entry.get("sourceSize", rect), entry.get("spriteSourceSize", {"x": 0, "y": 0})
    pivot = entry.get("pivot") or entry.get("anchor")
    (x, y), (width, height) = whole(rect["x"], rect["y"]), whole(rect["w"], rect["h"])
    # Aseprite counts its inner padding, which is the same on all four sides, in the frame alone.
    inner_width, inner_height = whole(kept.get("w", width), kept.get("h", height))
    extra = width - inner_width
    padding = extra // 2 if extra == height - inner_height > 0 and extra % 2 == 0 else 0
    return Frame(
        (x + padding, y + padding),
        (width - 2 * padding, height - 2 * padding),
        whole(source["w"], source["h"]),
        whole(kept["x"], kept["y"]),
        bool(entry.get("rotated")),
        (number(pivot["x"]), 1 - number(pivot["y"])) if pivot else None,
        triangles_of(
            entry.get("verticesUV", []), [i for corners in entry.get("triangles", ()) for i in corners]
        ),
        page,
    )


def _tagged(tag: dict[str, Any], timed: list[tuple[str, float]]) -> Animation:
    first, last, direction = int(tag["from"]), int(tag["to"]), tag.get("direction", "forward")
    if not 0 <= first <= last < len(timed):
        raise ValueError(f"{tag['name']!r} runs from frame {first} to {last}, of {len(timed)}")
    one_way = timed[first : last + 1][:: -1 if direction.endswith("reverse") else 1]
    repeat = int(number(tag.get("repeat", 0)))
    if not direction.startswith("pingpong") or len(one_way) == 1:
        return _animation(one_way)._replace(loops=max(repeat, 1))
    # Each way counts as one repeat, and the frame at a turn shows once. With no count, it is one round trip.
    trip = one_way + one_way[-2:0:-1]
    length = min(repeat, 1000) * (len(one_way) - 1) + 1 if repeat > 0 else len(trip)
    return _animation([trip[n % len(trip)] for n in range(length)])


def _animation(timed: list[tuple[str, float]]) -> Animation:
    frames, times = zip(*timed, strict=True)
    return Animation(frames, times, times[0])
