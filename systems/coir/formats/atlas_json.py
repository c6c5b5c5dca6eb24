"""The JSON atlases of TexturePacker and Aseprite, as a hash or an array."""

import json
from pathlib import Path
from typing import Any

from coir.core.errors import AssetError
from coir.core.files import read_bytes
from coir.formats.frames import Animation, AtlasFile, Frame, check_count, reading, triangles_of, whole

MAX_BYTES = 32 << 20
USUAL_FRAME_TIME = 0.1


def read_json_atlas(path: Path) -> AtlasFile:
    root = _parsed(path)
    with reading("The atlas", path):
        meta, frames = root.get("meta", {}), root["frames"]
        check_count(len(frames), path)
        hashed = isinstance(frames, dict)
        entries = list(frames.items()) if hashed else [(str(entry["filename"]), entry) for entry in frames]
        tool = "aseprite" if "aseprite" in meta.get("app", "").lower() or "frameTags" in meta else "json"
        atlas = AtlasFile(f"{tool}-{'hash' if hashed else 'array'}", str(meta.get("image", "")))
        atlas.premultiplied = meta.get("premultiplyAlpha") is True
    timed = []
    for number, (name, entry) in enumerate(entries):
        name = (
            f"{name}.{number}" if name in atlas.frames else name
        )  # Tags count frames, whatever their names.
        with reading(f"The frame {name!r}", path):
            atlas.frames[name] = _frame(entry)
            timed.append((name, float(entry.get("duration", USUAL_FRAME_TIME * 1000)) / 1000))
    with reading("An animation", path):
        for name, listed in dict(root.get("animations", {})).items():
            atlas.animations[name] = _animation([(str(frame), USUAL_FRAME_TIME) for frame in listed])
        if tool == "aseprite" and timed:
            atlas.animations[""] = _animation(timed)
        for tag in meta.get("frameTags", ()):
            atlas.animations[str(tag["name"])] = _tagged(tag, timed)
    return atlas


def _parsed(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path, MAX_BYTES))
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise AssetError(
            f"The JSON cannot be read ({cause})", "Export it again.", path=path, line=line
        ) from None


def _frame(entry: dict[str, Any]) -> Frame:
    rect = entry["frame"]
    source, kept = entry.get("sourceSize", rect), entry.get("spriteSourceSize", {"x": 0, "y": 0})
    pivot = entry.get("pivot") or entry.get("anchor")
    return Frame(
        whole(rect["x"], rect["y"]),
        whole(rect["w"], rect["h"]),
        whole(source["w"], source["h"]),
        whole(kept["x"], kept["y"]),
        bool(entry.get("rotated")),
        (float(pivot["x"]), 1 - float(pivot["y"])) if pivot else None,
        triangles_of(
            entry.get("verticesUV", []), [i for corners in entry.get("triangles", ()) for i in corners]
        ),
    )


def _tagged(tag: dict[str, Any], timed: list[tuple[str, float]]) -> Animation:
    first, last, direction = int(tag["from"]), int(tag["to"]), tag.get("direction", "forward")
    if not 0 <= first <= last < len(timed):
        raise ValueError(f"{tag['name']!r} runs from frame {first} to {last}, of {len(timed)}")
    one_way = timed[first : last + 1][:: -1 if direction.endswith("reverse") else 1]
    repeat = int(tag.get("repeat", 0))
    if not direction.startswith("pingpong") or len(one_way) == 1:
        return _animation(one_way)._replace(loops=max(repeat, 1))
    # Each way counts as one repeat, and the frame at a turn shows once. With no count, it is one round trip.
    trip = one_way + one_way[-2:0:-1]
    length = min(repeat, 1000) * (len(one_way) - 1) + 1 if repeat > 0 else len(trip)
    return _animation([trip[n % len(trip)] for n in range(length)])


def _animation(timed: list[tuple[str, float]]) -> Animation:
    frames, times = zip(*timed, strict=True)
    return Animation(frames, times, times[0])
