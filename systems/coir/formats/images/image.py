"""Decodes image files to premultiplied RGBA."""

import struct
from contextlib import nullcontext, suppress
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.PngImagePlugin import PngImageFile

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, BadValueError
from coir.core.reading.files import read_bytes
from coir.formats.images import png
from coir.formats.images.pixels import GPU_CONTAINERS, PVR_SUFFIXES, Pixels
from coir.formats.images.pvr import compressed, read_pvr

MAX_SIDE = 8192
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP")
MAX_BYTES = 1 << 30
_SHRINK = f"Scale it down or split it: the limit is {MAX_SIDE} pixels a side."


def read_image(file: AssetFile, *, multiplied: bool = False) -> Pixels:
    """`multiplied` says that the file's colours are premultiplied already."""
    name = file.name.lower()
    if name.endswith(GPU_CONTAINERS):
        raise compressed(file.suffix[1:].upper(), file)
    if name.endswith(PVR_SUFFIXES):
        rgba, says_so = read_pvr(file)
        _check_size(picture := Image.fromarray(rgba), file)
        return rgba if multiplied or says_so else premultiplied(picture)
    picture = decode_rgba(read_bytes(file, MAX_BYTES), file)
    with suppress(SyntaxError, struct.error):  # As in an image viewer, damaged EXIF data is ignored.
        ImageOps.exif_transpose(picture, in_place=True)
    return np.asarray(picture) if multiplied else premultiplied(picture)


def decode_rgba(data: bytes, file: AssetFile, formats: tuple[str, ...] = FORMATS) -> Image.Image:
    """A loaded RGBA image, with its `format` set. Its size is checked first. Errors name `file`."""
    try:
        data = png.without_metadata(data) if data.startswith(png.SIGNATURE) else data
        with Image.open(BytesIO(data), formats=formats) as picture:
            _check_size(picture, file)
            with png.checking_rows(picture, data) if isinstance(picture, PngImageFile) else nullcontext():
                rgba = _as_rgba(picture)
                rgba.load()
            rgba.format = picture.format
            return rgba
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise AssetError("The image is too large", _SHRINK, path=file) from None
    except UnidentifiedImageError:
        raise AssetError("The file is not an image", "Export it as PNG, JPEG or WebP.", path=file) from None
    except (OSError, SyntaxError, ValueError) as error:
        raise AssetError(f"The image cannot be read ({error})", "Export it again.", path=file) from None


def premultiplied(picture: Image.Image) -> Pixels:
    if not isinstance(picture, Image.Image):
        remedy = "Use PIL.Image.open for a file, or PIL.Image.fromarray for an array."
        raise BadValueError(f"A {type(picture).__name__} is not a Pillow image", remedy)
    _check_size(picture, None)
    return np.asarray(_as_rgba(picture).convert("RGBa"))


def _as_rgba(picture: Image.Image) -> Image.Image:
    """Converts to RGBA. A PNG's colour key is applied exactly only if its pixels are not loaded yet."""
    if picture.mode == "RGBA":
        return picture
    opaque = png.opaque_pixels(picture) if isinstance(picture, PngImageFile) else None
    if picture.mode.startswith("I;16"):  # Pillow would clip these to white.
        rgba = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)).convert("RGBA")
        rgba.info = picture.info.copy()
    else:
        rgba = picture.convert("RGBA")
    if opaque is not None:
        rgba.putalpha(Image.fromarray(opaque))
    return rgba


def _check_size(picture: Image.Image, file: AssetFile | None) -> None:
    if min(picture.size) < 1 or max(picture.size) > MAX_SIDE:
        remedy = _SHRINK if min(picture.size) else "It needs at least one."
        raise AssetError(f"The image is {picture.width}x{picture.height} pixels", remedy, path=file)
