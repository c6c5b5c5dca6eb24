"""The data that every atlas format is read into: frames on textures, and animations of them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.kinds import Vector
from coir.formats.entries import Entries
from coir.formats.images.pixels import DecodedImage, Pixels

MAX_FRAMES = 65_536
MAX_TEXTURES = 64
MAX_CUT_PIXELS = 2 * 8192**2
MAX_TRIANGLES = 2048
MAX_NUMBER = 1 << 24
FIELD_ERRORS = KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError
"""What reading a missing or ill-typed field raises."""

Pair = tuple[int, int]
Triangle = tuple[Vector, ...]


class AtlasFrame(NamedTuple):
    """A frame's rectangle on its texture, in pixels from the top left."""

    position: Pair
    size: Pair
    """The size when upright. A rotated frame is stored a quarter turn clockwise on the texture."""
    source_size: Pair
    offset: Pair = (0, 0)
    """The position of the trimmed frame within its source image."""
    rotated: bool = False
    pivot: Vector | None = None
    """In fractions of the source, from its bottom left."""
    triangles: tuple[Triangle, ...] = ()
    """The frame's polygon, in texture pixels. Pixels outside it may belong to another frame."""
    page: int = 0
    """Which of the atlas's textures it is on."""


class Animation(NamedTuple):
    frames: tuple[str, ...]
    times: tuple[float, ...]
    delay: float
    """The file's nominal time for one frame, in seconds."""
    loops: float = 1
    restore: bool = False
    notices: tuple[tuple[int, Mapping[str, Any]], ...] = ()


@dataclass(slots=True)
class AtlasFile:
    format: str
    textures: list[str]
    """The textures' names, as the file spells them. A name may be empty."""
    frames: Entries[str, AtlasFrame] = field(default_factory=Entries)
    aliases: dict[str, str] = field(default_factory=dict)
    animations: Entries[str, Animation] = field(default_factory=Entries)
    premultiplied: bool = False

    @property
    def frame_names(self) -> dict[str, str]:
        """Maps each frame's name, and each of its aliases, to that name."""
        return self.aliases | {frame: frame for frame in self.frames.names}


def malformed(what: str, error: Exception, file: AssetFile) -> AssetError:
    """Turns one of `FIELD_ERRORS` into an error that names the entry."""
    cause = f"{what} has no {error}" if isinstance(error, KeyError) else f"{what} is damaged ({error})"
    return AssetError(cause, "Export the file again.", path=file)


@contextmanager
def reading(what: str, file: AssetFile) -> Iterator[None]:
    """Raises `malformed` for a missing or ill-typed field. Loops over frames use a cheaper `try`."""
    try:
        yield
    except FIELD_ERRORS as error:
        raise malformed(what, error, file) from None


def check_count(frames: int, file: AssetFile) -> None:
    if frames > MAX_FRAMES:
        raise AssetError(f"There are more than {MAX_FRAMES} frames", "Split the file up.", path=file)


def number(value: Any, least: float = -MAX_NUMBER) -> float:
    if not least <= (read := float(value)) <= MAX_NUMBER:
        raise ValueError(f"{read:g} is not from {least:,} to {MAX_NUMBER:,}")
    return read


def whole(first: Any, second: Any) -> Pair:
    return round(number(first)), round(number(second))


def triangles_of(corners: list[Vector], indices: list[int]) -> tuple[Triangle, ...]:
    if len(indices) % 3 or len(indices) > 3 * MAX_TRIANGLES:
        raise ValueError(f"its polygon has {len(indices) / 3:g} triangles, of at most {MAX_TRIANGLES}")
    return tuple(tuple(whole(*corners[i]) for i in indices[n : n + 3]) for n in range(0, len(indices), 3))


def grid_atlas(texture: Pair, cell: Pair, margin: int, spacing: int, file: AssetFile) -> AtlasFile:
    """Frames named 0, 1, 2 and so on, in reading order."""
    xs, ys = (
        range(margin, side - step + 1, step + spacing) for side, step in zip(texture, cell, strict=True)
    )
    check_count(len(xs) * len(ys), file)
    if not (xs and ys):
        cause = "No {}x{} frame fits in {}x{} pixels".format(*cell, *texture)
        raise AssetError(cause, "Give the size of one frame.", path=file)
    atlas, positions = AtlasFile("grid", [""]), ((x, y) for y in ys for x in xs)
    atlas.frames.update({str(n): AtlasFrame(position, cell, cell) for n, position in enumerate(positions)})
    return atlas


def cut_frames(
    atlas: AtlasFile, texture_of: Callable[[int], Pixels], density: float, file: AssetFile
) -> dict[str, DecodedImage]:
    """Each frame gets pixels of its own, so none can bleed into another.

    A frame that lies outside its texture, or whose texture cannot be read, becomes a bad entry of `atlas`.
    """
    frames, room = atlas.frames, MAX_CUT_PIXELS
    cut: dict[AtlasFrame, DecodedImage] = {}
    for page in range(len(atlas.textures)):
        on_page = [(name, frame) for name, frame in frames.items() if frame.page == page]
        try:
            texture = texture_of(page)
        except AssetError as error:
            if len(atlas.textures) == 1:
                raise
            for name, _ in on_page:
                frames.mark_bad(name, error)
            continue
        sizes = (frame.size for frame in {frame for _, frame in on_page})
        areas = (width * height for width, height in sizes)
        room -= sum(area for area in areas if 0 < area <= texture.shape[0] * texture.shape[1])
        if room < 0:
            cause = "The frames are far larger than any texture"
            raise AssetError(cause, "Export the file again.", path=file)
        for name, frame in on_page:
            if frame not in cut:
                try:
                    cut[frame] = _cut(frame, texture, density)
                except FIELD_ERRORS as error:
                    frames.mark_bad(name, malformed(f"The frame {name!r}", error, file))
    return {name: cut[frame] for name, frame in frames.items()}


def _cut(frame: AtlasFrame, texture: Pixels, density: float) -> DecodedImage:
    (x, y), (width, height), (left, top) = frame.position, frame.size, frame.offset
    across, down = (height, width) if frame.rotated else (width, height)
    if min(x, y, width, height) < 0 or x + across > texture.shape[1] or y + down > texture.shape[0]:
        raise ValueError(f"it lies outside the {texture.shape[1]}x{texture.shape[0]} texture")
    full_width, full_height = max(frame.source_size[0], 1), max(frame.source_size[1], 1)
    pixels = texture[y : y + down, x : x + across]
    if frame.triangles:
        pixels = pixels * _inside(frame.triangles, x, y, across, down)[..., None]
    # A transparent border on each trimmed side makes the edge filter as the untrimmed image's does.
    west, north = int(left > 0), int(top > 0)
    east, south = int(left + width < full_width), int(top + height < full_height)
    rimmed = np.zeros((max(north + height + south, 1), max(west + width + east, 1), 4), np.uint8)
    rimmed[north : north + height, west : west + width] = np.rot90(pixels) if frame.rotated else pixels
    corner = left - west, full_height - top - height - south
    return DecodedImage(rimmed, density, (full_width, full_height), corner, frame.pivot)


def _inside(triangles: tuple[Triangle, ...], x: int, y: int, across: int, down: int) -> NDArray[np.bool_]:
    """The pixels whose centres are in any triangle."""
    mask = np.zeros((down, across), bool)
    for triangle in triangles:
        corners = np.array(triangle) - (x, y)
        (left, top), (right, bottom) = np.clip([corners.min(0), corners.max(0)], 0, (across, down))
        xs, ys = np.arange(left, right) + 0.5, np.arange(top, bottom)[:, None] + 0.5
        edges = zip(corners, np.roll(corners, 1, axis=0), strict=True)
        a, b, c = ((x1 - x0) * (ys - y0) - (y1 - y0) * (xs - x0) for (x0, y0), (x1, y1) in edges)
        mask[top:bottom, left:right] |= ((a >= 0) & (b >= 0) & (c >= 0)) | ((a <= 0) & (b <= 0) & (c <= 0))
    return mask
