"""The binary form of a BMFont descriptor."""

import struct
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from coir.core.errors import AssetError

MAGIC = b"BMF"
VERSION = 3

_INFO, _COMMON, _PAGES, _CHARS, _KERNING = range(1, 6)
_BLOCK = struct.Struct("<BI")
_NAME_AT = 14
_CHAR_KEYS = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
_CHARSETS = {
    0: "ansi",
    77: "mac",
    161: "greek",
    162: "turkish",
    163: "vietnamese",
    177: "hebrew",
    178: "arabic",
    186: "baltic",
    204: "russian",
    222: "thai",
    238: "easteurope",
    255: "oem",
}
"""Character sets, by their Windows numbers."""


class FontRecord(NamedTuple):
    """One line of the text form. Its name and keys are in lower case."""

    name: str
    values: Mapping[str, Any]
    line: int | None = None


def binary_records(data: bytes) -> Iterator[FontRecord]:
    """Raises struct.error if the data is cut short."""
    (version,) = struct.unpack_from("B", data, len(MAGIC))
    if version != VERSION:
        raise AssetError(f"Binary BMFont version {version} is not supported", "Export it as text.")
    start = len(MAGIC) + 1
    while start < len(data):
        kind, size = _BLOCK.unpack_from(data, start)
        if not kind:  # Padding.
            return
        (block,) = struct.unpack_from(f"{size}s", data, start + _BLOCK.size)
        yield from _block_records(kind, block)
        start += _BLOCK.size + size


def _block_records(kind: int, block: bytes) -> Iterator[FontRecord]:
    if kind == _INFO:
        # BMFont numbers the bits from the highest, and some other exporters from the lowest.
        size, bits, charset, _, aa = struct.unpack_from("<hBBHB", block)
        flags = {"smooth": bool(bits & 0x81), "unicode": bool(bits & 0x42)}
        names = {"face": _names(block[_NAME_AT:])[0], "charset": _CHARSETS.get(charset, "")}
        yield FontRecord("info", {"size": size, "aa": aa, **flags, **names})
    elif kind == _COMMON:
        line_height, base, bits, alpha, red = struct.unpack_from("<HH6xBBB", block)
        channels = {"packed": bool(bits), "alphachnl": alpha, "redchnl": red}
        yield FontRecord("common", {"lineheight": line_height, "base": base, **channels})
    elif kind == _PAGES:
        for number, name in enumerate(filter(None, _names(block))):
            yield FontRecord("page", {"id": number, "file": name})
    elif kind == _CHARS:
        for values in struct.iter_unpack("<I4H3h2B", block):
            yield FontRecord("char", dict(zip(_CHAR_KEYS, values, strict=True)))
    elif kind == _KERNING:
        for first, second, amount in struct.iter_unpack("<IIh", block):
            yield FontRecord("kerning", {"first": first, "second": second, "amount": amount})


def _names(block: bytes) -> list[str]:
    return block.decode(errors="replace").split("\0")
