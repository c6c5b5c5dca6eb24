"""Ogg: pages that carry one stream, several in a chain, or a sound beside other streams."""

import struct
from dataclasses import dataclass, field

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.formats.sounds.contents import COPY_AGAIN, SoundContents, cut_short
from coir.formats.sounds.flac import with_length

MAGIC = b"OggS"

_PAGE = struct.Struct("<5xB8xII4xB")
_FIRST, _LAST = 2, 4
_FLAC = b"\x7fFLAC"
_FLAC_PREFIX_BYTES = 9
_CODECS = b"\1vorbis", b"OpusHead", _FLAC


@dataclass(slots=True)
class _Stream:
    is_flac: bool
    pages: list[memoryview] = field(default_factory=list)
    number: int = 0
    """The sequence number of its latest page."""
    ended: bool = False


def ogg_contents(data: bytes, path: AssetFile) -> SoundContents:
    streams = _sound_streams(data, path)
    if not streams:
        remedy = "Export it as Ogg Vorbis."
        raise AssetError("The Ogg file holds no Vorbis, Opus or FLAC sound", remedy, path=path)
    if not all(stream.ended for stream in streams):
        raise cut_short("its last page is missing", path)
    is_plain = len(streams) == 1 and sum(map(len, streams[0].pages)) == len(data)
    if is_plain and not streams[0].is_flac:
        return SoundContents((path,))
    return SoundContents(
        tuple(_standalone_file(stream, path) for stream in streams), streamable=len(streams) == 1
    )


def _sound_streams(data: bytes, path: AssetFile) -> list[_Stream]:
    streams: list[_Stream] = []
    view, at, playing = memoryview(data), 0, None
    while (at := data.find(MAGIC, at)) >= 0:
        flags, serial, number, segments = _PAGE.unpack(data[at : at + _PAGE.size].ljust(_PAGE.size, b"\0"))
        body = at + _PAGE.size + segments
        if (end := body + sum(data[at + _PAGE.size : body])) > len(data):
            raise cut_short("it ends in the middle of a page", path)
        if flags & _FIRST and data.startswith(_CODECS, body) and (not streams or streams[-1].ended):
            streams.append(_Stream(data.startswith(_FLAC, body), number=number - 1))
            playing = serial
        if serial == playing:
            stream = streams[-1]
            if number > stream.number + 1:
                raise AssetError(f"The sound lacks its page {stream.number + 1:,}", COPY_AGAIN, path=path)
            stream.pages.append(view[at:end])
            stream.number, stream.ended = number, stream.ended or bool(flags & _LAST)
        at = end
    return streams


def _standalone_file(stream: _Stream, path: AssetFile) -> bytes:
    """The decoder reads no FLAC inside Ogg, but its packets joined together are a FLAC file."""
    if not stream.is_flac:
        return b"".join(stream.pages)
    first, *others = (page[_PAGE.size + page[_PAGE.size - 1] :] for page in stream.pages)
    return with_length(b"".join((first[_FLAC_PREFIX_BYTES:], *others)), path)
