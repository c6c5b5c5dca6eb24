"""What the reader of a container hands to the decoder."""

from pathlib import Path
from typing import NamedTuple

from coir.core.errors import AssetError

MAX_BYTES = 1 << 30
COPY_AGAIN = "Copy or export it again."


class SoundContents(NamedTuple):
    parts: tuple[Path | bytes, ...]
    """Whole sound files, to be played one after another: the file itself, or copies with true headers."""
    streamable: bool = True
    """Whether a device that opens the file itself plays all of it."""
    has_loop_points: bool = False


def cut_short(evidence: str, path: Path) -> AssetError:
    return AssetError(f"The sound is cut short ({evidence})", COPY_AGAIN, path=path)


def id3_size(header: bytes) -> int:
    """The bytes in the ID3v2 tag that these ten begin, or 0 if they begin none."""
    if len(header) < 10 or not header.startswith(b"ID3"):
        return 0
    size = sum((byte & 0x7F) << shift for byte, shift in zip(header[6:10], (21, 14, 7, 0), strict=True))
    return size + (20 if header[5] & 0x10 else 10)
