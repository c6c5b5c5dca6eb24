"""Sound files: WAV, Ogg Vorbis, Opus, MP3, FLAC and AIFF. Reading them needs no audio device."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import AssetError

SUFFIXES = (".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac", ".aif", ".aiff")
RATE = 44_100
MAX_SECONDS = 600
MAX_SAMPLES = MAX_SECONDS * 48_000 * 2

Samples = NDArray[np.int16]
"""A row of left and right for each frame, at RATE."""

_EDGE = 256


class Clip:
    """A decoded sound. Every voice that plays it reads these same samples."""

    __slots__ = ("samples",)

    def __init__(self, samples: Samples) -> None:
        self.samples = samples

    @property
    def duration(self) -> float:
        return len(self.samples) / RATE


class SoundFile(NamedTuple):
    """What a file's header says."""

    path: Path
    rate: int
    channels: int
    frames: int
    subtype: str

    @property
    def duration(self) -> float:
        return self.frames / self.rate


def read_header(path: Path) -> SoundFile:
    with _opened(path) as file:
        return SoundFile(path, file.samplerate, file.channels, file.frames, file.subtype)


def read_clip(path: Path) -> Clip:
    with _opened(path) as file:
        rate = file.samplerate
        if file.frames > MAX_SECONDS * rate or file.frames * file.channels > MAX_SAMPLES:
            cause = f"The sound is too long to hold in memory ({file.frames / rate:,.0f} seconds)"
            raise AssetError(cause, "Stream it with play_music(), or shorten it.", path=path)
        frames = file.read(dtype="float32", always_2d=True)
    if not len(frames):
        raise AssetError("The file holds no sound", "Export it again.", path=path)
    return Clip(_samples(frames, rate))


def read_stretch(sound: SoundFile, start: float, seconds: float, *, loop: bool) -> Samples:
    """Up to that many seconds from `start` on. A loop goes round as often as it takes."""
    first, count = round(start * sound.rate), round(seconds * sound.rate)
    with _opened(sound.path) as file:
        file.seek(first % file.frames if loop else min(first, file.frames))
        frames = file.read(count, dtype="float32", always_2d=True)
        if loop and (missing := count - len(frames)):
            file.seek(0)
            again = file.read(missing, dtype="float32", always_2d=True)
            frames = np.concatenate((frames, np.resize(again, (missing, file.channels))))
    return _samples(frames, sound.rate) if len(frames) else np.zeros((0, 2), np.int16)


def _samples(frames: NDArray[np.float32], rate: int) -> Samples:
    frames = _resampled(_at_most_stereo(np.nan_to_num(frames, copy=False, posinf=1, neginf=-1)), rate)
    frames *= 32768
    samples = np.empty((len(frames), 2), np.int16)
    samples[:] = frames.round(out=frames).clip(-32768, 32767, out=frames)
    samples.flags.writeable = False
    return samples


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import soundfile

    try:
        with soundfile.SoundFile(path) as file:
            if not file.frames:
                raise AssetError("The file holds no sound", "Export it again.", path=path)
            yield file
    except soundfile.LibsndfileError as error:
        # Of a damaged MP3, libsndfile says that it does not exist.
        reason = "it is damaged" if "does not exist" in error.error_string else error.error_string.rstrip(".")
        cause = f"The file cannot be read as a sound ({reason})"
        raise AssetError(cause, "Export it as WAV, Ogg, MP3 or FLAC.", path=path) from None


def _at_most_stereo(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    """Surround formats disagree on the order of their channels, so all go to the middle."""
    return frames if frames.shape[1] <= 2 else frames.mean(axis=1, keepdims=True)


def _resampled(frames: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    if rate == RATE:
        return frames
    import soxr

    # Held edges keep the filter from fading the two ends, which would click at a loop's seam.
    wider: NDArray[np.float32] = soxr.resample(np.pad(frames, ((_EDGE, _EDGE), (0, 0)), "edge"), rate, RATE)
    start = round(_EDGE * RATE / rate)
    return wider[start : start + max(round(len(frames) * RATE / rate), 1)]
