"""The port for decoding sounds. `coir.sound.device` is the port that plays them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from coir.core.asset_file import AssetFile
from coir.core.factory import Factory

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RATE = 44_100

Samples: TypeAlias = "NDArray[np.int16]"
"""One row of left and right for each frame, at RATE."""


class Clip:
    """A decoded sound. Every voice that plays it reads these same samples."""

    __slots__ = ("samples",)

    def __init__(self, samples: Samples) -> None:
        self.samples = samples

    @property
    def duration(self) -> float:
        return len(self.samples) / RATE


class SoundFile(NamedTuple):
    """A sound that is still encoded, and what its header says."""

    path: AssetFile
    """A `Path` only if the file is in a folder. A device reads any other with `read_bytes`."""
    rate: int
    channels: int
    frames: int
    subtype: str
    streamable: bool = True
    """Whether a device that reads the file itself plays all of it. If not, it is decoded first."""
    has_loop_points: bool = False

    @property
    def duration(self) -> float:
        return self.frames / self.rate


class Decoder(Protocol):
    """Both methods may run on any thread, and raise an AssetError for a damaged or truncated file."""

    def read_header(self, path: AssetFile) -> SoundFile: ...
    def read_clip(self, path: AssetFile) -> Clip: ...


SOUND_DECODERS: Factory[Decoder] = Factory("sound decoder")
"""The one named "auto" decodes for every device, the null one included."""
SOUND_DECODERS.register("auto", "coir.backends.sndfile.decoder:SndfileDecoder")


def read_header(path: AssetFile) -> SoundFile:
    return SOUND_DECODERS.create("auto").read_header(path)


def read_clip(path: AssetFile) -> Clip:
    return SOUND_DECODERS.create("auto").read_clip(path)
