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


def read_exported_plist(file: AssetFile) -> dict[str, Any]:
    """Reads a plist. A <real> or <integer> that is not a number becomes text, so only its entry is bad."""
    try:
        return read_plist(file)
    except AssetError:
        as_text = _NUMBER.sub(_as_text_if_bad, read_bytes(file, MAX_BYTES))
        # If this fails too, the damage is something else, which the first error names.
        with suppress(Exception):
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


def has_entries(file: AssetFile, key: str, marks: set[str]) -> bool:
    """Whether some entry under the top-level `key` has one of the keys in `marks`.

    That tells a tool's export from a game's own data. A plist whose XML is damaged counts as an export, so
    that its reader says what is wrong with it.
    """
    try:
        entries = read_exported_plist(file).get(key)
    except AssetError as error:
        return error.line is not None
    if not isinstance(entries, dict):
        return False
    return not entries or any(isinstance(each, dict) and marks & each.keys() for each in entries.values())
