"""Text as Windows handles it, where an emoji is two surrogates."""

import struct


def code_units(text: str) -> str:
    """The text with one character for each 16 bits."""
    data = text.encode("utf-16-le", "surrogatepass")
    return "".join(chr(unit) for (unit,) in struct.iter_unpack("<H", data))


def whole_characters(text: str) -> str:
    """Joins each pair of surrogates, and drops any that is alone."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
