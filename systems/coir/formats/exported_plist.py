"""What the plists of atlases, animations and particles share."""

import plistlib
import re
from contextlib import suppress
from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes
from coir.formats.plist import MAX_BYTES, read_plist

_NUMBER = re.compile(rb"<(real|integer)(?:/>|>([^<]*)</\1>)")


def read_exported_plist(path: AssetFile) -> dict[str, Any]:
    """If a <real> or <integer> holds no such number, it is read as text, so only its own entry is bad."""
    try:
        return read_plist(path)
    except AssetError:
        as_text = _NUMBER.sub(_as_text_if_bad, read_bytes(path, MAX_BYTES))
        with suppress(Exception):  # Then the damage is of another kind, and the first error names it.
            if isinstance(root := plistlib.loads(as_text.lstrip(), fmt=plistlib.FMT_XML), dict):
                return root
        raise


def _as_text_if_bad(element: re.Match[bytes]) -> bytes:
    text = element[2] or b""
    try:
        (float if element[1] == b"real" else int)(text)
    except ValueError:
        return b"<string>%s</string>" % text
    return element[0]


def has_entries(path: AssetFile, key: str, marks: set[str]) -> bool:
    """Tells an export from a game's own data: under `key`, at the top, some entry has one of the `marks`.

    A plist whose XML is damaged counts, so that its reader says what is wrong with it.
    """
    try:
        entries = read_exported_plist(path).get(key)
    except AssetError as error:
        return error.line is not None
    if not isinstance(entries, dict):
        return False
    return not entries or any(isinstance(each, dict) and marks & each.keys() for each in entries.values())
