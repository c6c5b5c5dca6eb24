"""Apple's property lists, as XML or binary."""

import plistlib
from collections.abc import Callable
from datetime import datetime
from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes

MAX_BYTES = 32 << 20
MAX_VALUES = 5_000_000
MAX_DEPTH = 100

Pairs = list[tuple[str, Any]]


def read_plist(file: AssetFile) -> dict[str, Any]:
    if not isinstance(root := _parsed(file, dict), dict):
        raise AssetError("The plist holds no dictionary", "Export it again.", path=file)
    return root


def read_plist_data(file: AssetFile, make_object: Callable[[Pairs], dict[str, Any]]) -> Any:
    """The plist as a tree of plain values, whatever its root is. No list or dictionary is shared.

    A date becomes ISO text in UTC, and <data> becomes bytes.
    """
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
        if isinstance(value, datetime):
            return f"{value.isoformat()}Z"
        return value.data if isinstance(value, plistlib.UID) else value

    if (root := _parsed(file, _Dictionary)) is None:
        raise AssetError("The plist is empty", "Export it again.", path=file)
    return plain(root, 0)


class _Dictionary(dict[str, Any]):
    """Keeps every entry in `pairs`, even one whose key repeats."""

    def __init__(self) -> None:
        self.pairs: Pairs = []

    def __setitem__(self, key: str, value: Any) -> None:
        self.pairs.append((key, value))


def _parsed(file: AssetFile, dict_type: type[dict[str, Any]]) -> Any:
    data = read_bytes(file, MAX_BYTES)
    form = None if data.startswith(b"bplist") else plistlib.FMT_XML
    try:
        return plistlib.loads(data.lstrip(), fmt=form, dict_type=dict_type)
    except Exception as error:  # plistlib lets a damaged file raise almost anything.
        line = getattr(error, "lineno", None)
        raise AssetError(
            f"The plist is damaged ({error})", "Export it again.", path=file, line=line
        ) from None
