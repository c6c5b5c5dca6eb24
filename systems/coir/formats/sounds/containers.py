"""Tells the containers apart by their first bytes, since a file's extension is often wrong."""

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes
from coir.formats.sounds import chunks, flac, ogg
from coir.formats.sounds.contents import MAX_BYTES, SoundContents, id3_size
from coir.formats.sounds.mpeg import mpeg_contents

_LEFT_TO_THE_DECODER = b"caff", b".snd", b"riff"
"""CAF, AU and Wave64."""


def read_contents(path: AssetFile) -> SoundContents:
    """Raises an AssetError if the framing shows that the file is cut short."""
    try:
        with path.open("rb") as file:
            file.seek(start := id3_size(file.read(10)))
            header = file.read(flac.HEADER_BYTES)
            if header.startswith(chunks.MAGICS) and not start:
                file.seek(0)
                return chunks.chunked_contents(file, path)
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})"
        raise AssetError(cause, "Check its name and permissions.", path=path) from None
    if header.startswith(flac.MAGIC):
        if flac.states_length(header):
            return SoundContents((path,))
        return SoundContents((flac.with_length(read_bytes(path, MAX_BYTES)[start:], path),))
    if header.startswith(ogg.MAGIC):
        return ogg.ogg_contents(read_bytes(path, MAX_BYTES), path)
    if header.startswith((*chunks.MAGICS, *_LEFT_TO_THE_DECODER)):
        return SoundContents((path,))
    if header.startswith(b"ftyp", 4):
        raise AssetError("The file is an MP4 or M4A", "Export it as WAV, Ogg, MP3 or FLAC.", path=path)
    return mpeg_contents(read_bytes(path, MAX_BYTES), path, path)
