"""Decoded sounds, one copy for each file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.base import ResourceManager
from coir.db.sources.assets import Assets
from coir.formats.sounds.contents import SUFFIXES
from coir.platform.audio import Clip, read_clip, read_header

if TYPE_CHECKING:
    import PIL.Image

_PREVIEW_SIZE = (960, 320)


class SoundManager(ResourceManager[Clip]):
    def read(self, name: str) -> Clip:
        return read_clip(self.assets.file(name))

    def weigh(self, item: Clip) -> int:
        return item.samples.nbytes


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    file = read_header(assets.file(name))
    return {key: getattr(file, key) for key in ("duration", "rate", "channels", "frames", "subtype")}


def _waveform(host: PreviewHost, name: str) -> PIL.Image.Image:
    """Draws the left channel above the right. Each column spans the lowest and the highest of its samples."""
    from PIL import Image, ImageDraw

    samples = read_clip(host.db.assets.file(name)).samples
    width, height = _PREVIEW_SIZE
    starts = np.arange(width) * len(samples) // width
    lows, highs = np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)
    picture = Image.new("RGBA", _PREVIEW_SIZE, "#141a2e")
    draw, scale = ImageDraw.Draw(picture), (height / 4 - 4) / 32768
    for side, middle in enumerate((height // 4, 3 * height // 4)):
        draw.line((0, middle, width, middle), "#3a4468")
        for x, (low, high) in enumerate(zip(lows[:, side] * scale, highs[:, side] * scale, strict=True)):
            draw.line((x, round(middle - high), x, round(middle - low)), "#6fd3c7")
    return picture


KIND = AssetKind("sound", SUFFIXES, manager=SoundManager, facts=_facts, preview=_waveform)
