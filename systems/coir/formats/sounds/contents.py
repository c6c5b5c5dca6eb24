"""What the reader of a container hands to the decoder."""

from typing import NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError

SUFFIXES = (".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac", ".aif", ".aiff")
MAX_BYTES = 1 << 30
MAX_SECONDS = 600
"""The longest sound that is decoded whole. A longer one can only be streamed."""
MAX_SAMPLES = MAX_SECONDS * 48_000 * 2
COPY_AGAIN = "Copy or export it again."


class SoundContents(NamedTuple):
    parts: tuple[AssetFile | bytes, ...]
    """Whole sound files, to be played one after another: the file itself, or repaired copies."""
    streamable: bool = True
    """Whether a device that reads the file itself plays all of it."""
    has_loop_points: bool = False


def cut_short(evidence: str, path: AssetFile) -> AssetError:
    return AssetError(f"The sound is cut short ({evidence})", COPY_AGAIN, path=path)


def id3_size(header: bytes) -> int:
    """The size of the ID3v2 tag that starts with these ten bytes, or 0 if they start no tag."""
    if len(header) < 10 or not header.startswith(b"ID3"):
        return 0
    size = sum((byte & 0x7F) << shift for byte, shift in zip(header[6:10], (21, 14, 7, 0), strict=True))
    return size + (20 if header[5] & 0x10 else 10)
