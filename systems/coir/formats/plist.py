"""Apple's property lists, as XML or binary."""

import plistlib
from pathlib import Path
from typing import Any

from coir.core.errors import AssetError
from coir.core.files import read_bytes

MAX_BYTES = 32 << 20


def read_plist(path: Path) -> dict[str, Any]:
    data = read_bytes(path, MAX_BYTES)
    try:
        root = plistlib.loads(data.lstrip(), fmt=None if data.startswith(b"bplist") else plistlib.FMT_XML)
    except Exception as error:  # plistlib lets a damaged file raise almost anything.
        line = getattr(error, "lineno", None)
        raise AssetError(
            f"The plist is damaged ({error})", "Export it again.", path=path, line=line
        ) from None
    if not isinstance(root, dict):
        raise AssetError("The plist holds no dictionary", "Export it again.", path=path)
    return root
