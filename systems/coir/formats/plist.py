"""Apple's property lists, as XML or binary."""

import plistlib
from pathlib import Path
from typing import Any

from coir.core.errors import AssetError

MAX_BYTES = 32 << 20


def read_plist(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise AssetError(f"The file is larger than {MAX_BYTES >> 20} MB", "Split it up.", path=path)
        data = path.read_bytes()
    except OSError as error:
        raise AssetError(f"The file cannot be read ({error.strerror})", path=path) from None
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
