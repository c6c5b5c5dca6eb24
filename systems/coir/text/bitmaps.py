"""Rasterises glyphs: plain, in colour, and dilated and blurred for outlines and shadows."""

import io
import math
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from coir.text.font import AnyFont, Font


class Bitmap(NamedTuple):
    pixels: NDArray[np.uint8]
    """Top row first: coverage alone, or premultiplied RGBA for a colour glyph."""
    left: int
    bottom: int

    @staticmethod
    def resampled(pixels: NDArray[np.uint8], scale: float, left: float, bottom: float) -> "Bitmap":
        """Scales RGBA pixels, and puts their bottom left corner at a position that may be fractional."""
        from PIL import Image

        margin = math.ceil(2 / scale) + 1
        height, width = pixels.shape[:2]
        padded = np.pad(pixels, ((margin, margin), (margin, margin), (0, 0)))
        x0, y0 = math.floor(left), math.floor(bottom)
        x1, y1 = math.ceil(left + width * scale), math.ceil(bottom + height * scale)
        edges = (
            (x0 - left) / scale,
            height - (y1 - bottom) / scale,
            (x1 - left) / scale,
            height - (y0 - bottom) / scale,
        )
        image = Image.frombytes("RGBa", padded.shape[1::-1], padded.tobytes()).resize(
            (x1 - x0, y1 - y0),
            Image.Resampling.HAMMING if scale <= 1 else Image.Resampling.BILINEAR,
            (edges[0] + margin, edges[1] + margin, edges[2] + margin, edges[3] + margin),
        )
        return Bitmap(np.asarray(image), x0, y0)


def draw(font: AnyFont, glyph: int, em: float, shift: float) -> Bitmap | None:
    """The glyph at `em` pixels, moved right by `shift` pixels. None if it has no ink."""
    if not isinstance(font, Font):
        return font.draw(glyph, em, shift)
    scale = em * font.unit
    if font.face.colored:
        if font.face.handle.glyph_has_color_paint(glyph) or font.face.handle.get_glyph_color_layers(glyph):
            return _painted(font, glyph, scale, shift)
        if png := font.handle.get_glyph_color_png(glyph):
            return _resized(png.data, font.handle.get_glyph_extents(glyph), scale, shift)
    pen = hb.RasterDraw()
    pen.transform = (scale, 0, 0, scale, shift, 0)
    pen.draw_glyph(font.handle, glyph)
    image = pen.render()
    if image is None or not (extents := image.extents).width or not extents.height:
        return None
    rows = np.frombuffer(image.buffer, np.uint8).reshape(extents.height, extents.stride)
    return Bitmap(rows[::-1, : extents.width], extents.x_origin, extents.y_origin)


def silhouette(font: AnyFont, glyph: int, em: float, shift: float, grow: float, blur: float) -> Bitmap | None:
    """The glyph's coverage, dilated by `grow` pixels, with an edge that fades over `blur`."""
    oversampling = 1 if not grow else 4 if em <= min(96, font.largest_em / 4) else 2
    if (bitmap := draw(font, glyph, em * oversampling, shift * oversampling)) is None:
        return None
    pixels, left, bottom = bitmap
    coverage = pixels if pixels.ndim == 2 else pixels[..., 3]
    # The margins also bring each side to a whole pixel.
    margin = math.ceil(grow + blur * 1.25) * oversampling
    before, below = margin + left % oversampling, margin + bottom % oversampling
    after, above = (
        margin + -(left + coverage.shape[1]) % oversampling,
        margin + -(bottom + len(coverage)) % oversampling,
    )
    height, coverage = len(coverage), np.pad(coverage, ((above, below), (before, after)))
    if grow or blur:
        from PIL import Image, ImageFilter

        image = Image.fromarray(
            _dilated(coverage, above, height, grow * oversampling) if grow else coverage
        ).reduce(oversampling)
        coverage = np.asarray(image.filter(ImageFilter.GaussianBlur(blur / 2)) if blur else image)
    return Bitmap(coverage, (left - before) // oversampling, (bottom - below) // oversampling)


def _dilated(coverage: NDArray[np.uint8], top: int, height: int, radius: float) -> NDArray[np.uint8]:
    """Dilates by the Euclidean distance to the ink, which rounds corners and never makes a spike.

    The ink lies in `height` rows from `top`, with at least `radius` clear rows on either side.
    """
    reach = math.ceil(radius) + 1  # Distances are capped here, so their squares fit a small type.
    inked = coverage[top : top + height] >= 128
    columns = np.arange(reach, reach + coverage.shape[1], dtype=np.int32)
    left, right = (columns - np.maximum.accumulate(ink * columns, axis=1) for ink in (inked, inked[:, ::-1]))
    in_row = np.minimum(np.minimum(left, right[:, ::-1]), reach).astype(np.min_scalar_type(2 * reach**2)) ** 2
    squared = np.full(coverage.shape, reach**2, in_row.dtype)
    for step in range(reach):
        farther = in_row + step**2
        for first in top - step, top + step:
            rows = squared[first : first + height]
            np.minimum(rows, farther, out=rows)
    levels = np.clip(radius + 1 - np.sqrt(np.arange(reach**2 + 1, dtype=np.float32)), 0, 1) * 255
    dilated: NDArray[np.uint8] = levels.astype(np.uint8).take(squared)
    return np.maximum(dilated, coverage)


def _painted(font: Font, glyph: int, scale: float, shift: float) -> Bitmap | None:
    brush = hb.RasterPaint()
    brush.transform = (scale, 0, 0, scale, shift, 0)
    brush.foreground = hb.Color(255, 255, 255, 255)
    if not ((bounds := font.handle.get_glyph_extents(glyph)) and brush.set_glyph_extents(bounds)):
        return None
    brush.paint_glyph(font.handle, glyph)
    if (image := brush.render()) is None:
        return None
    extents = image.extents
    bgra = np.frombuffer(image.buffer, np.uint8).reshape(extents.height, -1, 4)
    return Bitmap(bgra[::-1, : extents.width, [2, 1, 0, 3]], extents.x_origin, extents.y_origin)


def _resized(png: bytes, bounds: hb.GlyphExtents, scale: float, shift: float) -> Bitmap:
    from PIL import Image

    size = max(round(bounds.width * scale), 1), max(round(-bounds.height * scale), 1)
    image = Image.open(io.BytesIO(png)).convert("RGBA").convert("RGBa").resize(size, Image.Resampling.HAMMING)
    pixels = np.frombuffer(image.tobytes(), np.uint8).reshape(size[1], size[0], 4)
    return Bitmap(pixels, round(bounds.x_bearing * scale + shift), round(bounds.y_bearing * scale) - size[1])
