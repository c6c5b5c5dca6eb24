"""Apple's property lists, as XML or binary."""

import plistlib
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes

MAX_BYTES = 32 << 20
MAX_VALUES = 5_000_000
MAX_DEPTH = 100

_VALUE_OR_LINE_END = re.compile(rb"<(integer|real|date|data)(?:/>|>[^<]*</\1>)|\n")

Pairs = list[tuple[str, Any]]


class BadValue(NamedTuple):
    """Takes the place of a value that does not fit its tag, such as <integer>1.5</integer>."""

    cause: str
    remedy: str = "Correct the value or its tag."


def read_plist(file: AssetFile) -> dict[str, Any]:
    root, bad_values = _parsed(file, dict)
    if bad_values:
        raise AssetError(*next(iter(bad_values.values())), path=file)
    if not isinstance(root, dict):
        raise AssetError("The plist holds no dictionary", "Export it again.", path=file)
    return root


def read_plist_data(file: AssetFile, make_object: Callable[[Pairs], dict[str, Any]]) -> Any:
    """The plist as a tree of plain values, whatever its root is. No list or dictionary is shared.

    A date becomes ISO text in UTC, and <data> becomes bytes. A value that cannot be read becomes a BadValue.
    """
    root, bad_values = _parsed(file, _Dictionary)
    count = 0

    def plain(value: Any, depth: int) -> Any:
        nonlocal count
        count += 1
        # A binary plist can hold one array many times, or inside itself.
        if count > MAX_VALUES or depth > MAX_DEPTH:
            cause = f"The plist has over {MAX_VALUES:,} values, or is nested over {MAX_DEPTH} deep"
            raise AssetError(cause, "Split it up.", path=file)
        if isinstance(value, _Dictionary):
            return make_object([(str(key), plain(each, depth + 1)) for key, each in value.pairs])
        if isinstance(value, list):
            return [plain(each, depth + 1) for each in value]
        if isinstance(value, str):
            return bad_values.get(value, value)
        if isinstance(value, datetime):
            return f"{value.isoformat()}Z"
        return value.data if isinstance(value, plistlib.UID) else value

    if root is None:
        raise AssetError("The plist is empty", "Export it again.", path=file)
    return plain(root, 0)


class _Dictionary(dict[str, Any]):
    """Keeps every entry in `pairs`, even one whose key repeats."""

    def __init__(self) -> None:
        self.pairs: Pairs = []

    def __setitem__(self, key: str, value: Any) -> None:
        self.pairs.append((key, value))


def _parsed(file: AssetFile, dict_type: type[dict[str, Any]]) -> tuple[Any, dict[str, BadValue]]:
    """The root, and the bad values by the placeholder strings that stand for them in it."""
    data = read_bytes(file, MAX_BYTES)
    form = None if data.startswith(b"bplist") else plistlib.FMT_XML
    with suppress(Exception):  # plistlib lets a damaged file raise almost anything.
        return plistlib.loads(data.lstrip(), fmt=form, dict_type=dict_type), {}
    data, bad_values = _with_placeholders(data)
    try:
        return plistlib.loads(data.lstrip(), fmt=form, dict_type=dict_type), bad_values
    except Exception as error:
        line = getattr(error, "lineno", None)
        raise AssetError(
            f"The plist is damaged ({error})", "Export it again.", path=file, line=line
        ) from None


def _with_placeholders(data: bytes) -> tuple[bytes, dict[str, BadValue]]:
    """Replaces each bad value, since plistlib stops at the first and does not say where it is."""
    bad_values: dict[str, BadValue] = {}
    line = 1

    def checked(found: re.Match[bytes]) -> bytes:
        nonlocal line
        start, line = line, line + found[0].count(b"\n")
        try:
            if found[1]:
                plistlib.loads(found[0], fmt=plistlib.FMT_XML)
        except Exception:
            written = found[0][:80].decode(errors="replace")
            bad_values[f"\ufdd0{found.start()}"] = BadValue(f"{written!r} on line {start} cannot be read")
            return b"<string>&#xfdd0;%d</string>" % found.start() + b"\n" * (line - start)
        return found[0]

    return _VALUE_OR_LINE_END.sub(checked, data), bad_values
