"""Pictures of glyphs: plain, in colour, and grown and blurred for outlines and shadows."""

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
        """RGBA pixels, scaled, with their bottom left corner at a place that may lie between pixels."""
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
    """The glyph's coverage, grown all round by `grow` pixels, with an edge that fades over `blur`."""
    fine = 1 if not grow else 4 if em <= min(96, font.largest_em / 4) else 2
    if (bitmap := draw(font, glyph, em * fine, shift * fine)) is None:
        return None
    pixels, left, bottom = bitmap
    coverage = pixels if pixels.ndim == 2 else pixels[..., 3]
    # The margins also bring each side to a whole pixel.
    margin = math.ceil(grow + blur * 1.25) * fine
    before, below = margin + left % fine, margin + bottom % fine
    after, above = margin + -(left + coverage.shape[1]) % fine, margin + -(bottom + len(coverage)) % fine
    coverage = np.pad(coverage, ((above, below), (before, after)))
    if grow:
        coverage = _grown(coverage, grow * fine)
    if grow or blur:
        from PIL import Image, ImageFilter

        image = Image.fromarray(coverage).reduce(fine)
        coverage = np.asarray(image.filter(ImageFilter.GaussianBlur(blur / 2)) if blur else image)
    return Bitmap(coverage, (left - before) // fine, (bottom - below) // fine)


def _grown(coverage: NDArray[np.uint8], radius: float) -> NDArray[np.uint8]:
    """By the true distance to the ink, which rounds corners and never makes a spike."""
    columns = np.arange(coverage.shape[1], dtype=np.float32)
    inked = coverage >= 128
    to_the_left = columns - np.maximum.accumulate(np.where(inked, columns, -np.inf), axis=1)
    to_the_right = np.minimum.accumulate(np.where(inked, columns, np.inf)[:, ::-1], axis=1)[:, ::-1] - columns
    in_row = np.minimum(to_the_left, to_the_right) ** 2
    squared = in_row.copy()
    for step in range(1, math.ceil(radius) + 1):
        farther = in_row + step * step
        np.minimum(squared[step:], farther[:-step], out=squared[step:])
        np.minimum(squared[:-step], farther[step:], out=squared[:-step])
    grown: NDArray[np.uint8] = (np.clip(radius + 1 - np.sqrt(squared), 0, 1) * 255).astype(np.uint8)
    return np.maximum(grown, coverage)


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
