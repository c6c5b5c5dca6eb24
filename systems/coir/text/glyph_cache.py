"""Rasterised glyphs in the atlas, each with a count of the quads that show it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.render.atlas import Atlas, Region
from coir.render.meshes import QUAD_WIDTH, glyph_quad
from coir.text import bitmaps
from coir.text.font import AnyFont

UNUSED_BYTES = 2 << 20
"""The most memory that is kept for glyphs which no text shows."""
PHASES = 4
"""The number of horizontal subpixel positions at which a glyph can be rasterised."""

Slots = NDArray[np.int32]

_BOOKKEEPING_BYTES = 512
_WHITES = np.arange(256, dtype=np.uint32) * 0x01010101
"""Each coverage as the four bytes of a premultiplied white."""
_SLOT = np.dtype(
    [*((name, np.int64) for name in ("uses", "bytes", "seen", "font")), ("ink", bool), ("colored", bool)]
)


class Strike(NamedTuple):
    """One font at one size. Lengths are in pixels."""

    font: AnyFont
    em: float
    effect: tuple[float, float] | None
    """How far a silhouette is dilated and blurred. None for the glyph itself."""


class GlyphCache:
    def __init__(self, atlas: Atlas) -> None:
        self.bytes = 0
        self.quads = np.zeros((0, QUAD_WIDTH), np.float32)
        """Each slot's quad, with offsets in pixels from the pen position."""
        self.slots = np.zeros(0, _SLOT)
        self._atlas = atlas
        self._by_key: dict[tuple[Strike, int], int] = {}
        self._held: dict[int, tuple[tuple[Strike, int], Region | None]] = {}
        self._free: list[int] = []
        self._released: list[bytes] = []
        self._generation = 0

    def __len__(self) -> int:
        return len(self._held)

    def slot_of(self, strike: Strike, code: int) -> int:
        """`code` is the glyph times PHASES, plus the phase. The slot lasts until the next `trim`."""
        slot = self._by_key.get((strike, code))
        return self._load(strike, code) if slot is None else slot

    def retain(self, slots: Slots) -> None:
        self.slots["uses"] += np.bincount(slots, minlength=len(self.slots))

    def release(self, slots: bytes) -> None:
        """Undoes `retain` at the next `trim`. `slots` is the retained array, as bytes."""
        self._released.append(slots)

    @property
    def has_releases(self) -> bool:
        """Whether anything was released since the last `trim`."""
        return bool(self._released)

    def drop_unshown(self, font: AnyFont) -> bool:
        """Drops the glyphs of `font`, if no text showed any at the last `trim`."""
        own = np.flatnonzero(self.slots["font"] == id(font))
        if self.slots["uses"][own].any():
            return False
        for slot in own.tolist():
            self._unload(slot)
        return True

    def trim(self) -> None:
        """Drops the glyphs that have been unused the longest, once there are too many."""
        released = np.frombuffer(b"".join(self._released), np.int32)
        self._released.clear()
        self._generation += 1
        self.slots["uses"] -= np.bincount(released, minlength=len(self.slots))
        self.slots["seen"][released] = self._generation
        if self.bytes <= UNUSED_BYTES:
            return
        unused = np.flatnonzero((self.slots["uses"] == 0) & (self.slots["bytes"] > 0))
        if self.slots["bytes"][unused].sum() > UNUSED_BYTES:
            newest_first = unused[np.argsort(-self.slots["seen"][unused], kind="stable")]
            beyond = np.cumsum(self.slots["bytes"][newest_first]) > UNUSED_BYTES // 2
            for slot in newest_first[beyond].tolist():
                self._unload(slot)

    def clear(self) -> None:
        self._released.clear()
        for slot in list(self._held):
            self._unload(slot)

    def _load(self, strike: Strike, code: int) -> int:
        font, em, effect = strike
        glyph, phase = divmod(code, PHASES)
        if effect is None:
            bitmap = bitmaps.draw(font, glyph, em, phase / PHASES)
        else:
            bitmap = bitmaps.silhouette(font, glyph, em, phase / PHASES, *effect)
        region = None if bitmap is None else self._atlas.add(_with_border(bitmap.pixels))
        slot = self._take_slot()
        size, colored = _BOOKKEEPING_BYTES, False
        if bitmap and region:
            left, bottom = bitmap.left - 1, bitmap.bottom - 1
            self.quads[slot] = glyph_quad(region, (left, bottom, left + region.width, bottom + region.height))
            size, colored = size + region.pixels.nbytes, font.face.colored and bitmap.pixels.ndim == 3
        self.slots[slot] = 0, size, self._generation, id(font), region is not None, colored
        self.bytes += size
        self._by_key[strike, code] = slot
        self._held[slot] = (strike, code), region
        return slot

    def _unload(self, slot: int) -> None:
        key, region = self._held.pop(slot)
        del self._by_key[key]
        if region:
            self._atlas.remove(region)
        self.bytes -= int(self.slots["bytes"][slot])
        self.slots[slot] = 0
        self._free.append(slot)

    def _take_slot(self) -> int:
        if not self._free:
            have = len(self.slots)
            more = max(have, 256)
            self.slots = np.concatenate([self.slots, np.zeros(more, _SLOT)])
            self.quads = np.concatenate([self.quads, np.zeros((more, QUAD_WIDTH), np.float32)])
            self._free = list(range(have + more - 1, have - 1, -1))
        return self._free.pop()


def _with_border(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """As RGBA, with a clear border that keeps the edges smooth when the text is turned."""
    height, width = pixels.shape[:2]
    padded = np.zeros((height + 2, width + 2, 4), np.uint8)
    if pixels.ndim == 3:
        padded[1:-1, 1:-1] = pixels
    else:
        padded.view(np.uint32)[1:-1, 1:-1, 0] = _WHITES.take(pixels)
    return padded
