"""Sound files: WAV, Ogg Vorbis, Opus, MP3, FLAC and AIFF. Reading them needs no audio device."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coir.core.errors import AssetError
from coir.formats.sounds.containers import read_contents
from coir.formats.sounds.contents import cut_short

SUFFIXES = (".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac", ".aif", ".aiff")
RATE = 44_100
MAX_SECONDS = 600
MAX_SAMPLES = MAX_SECONDS * 48_000 * 2

Samples = NDArray[np.int16]
"""A row of left and right for each frame, at RATE."""

_EDGE = 256
_SLACK_FRAMES = 4096
"""Some encoders state a length that is up to a block too long."""
_MPEG_SLACK = 0.02
"""The decoder only estimates the length of MPEG layers 1 and 2."""
_BAD_FILE = 7
"""libsndfile's code for a file that does not exist, which it also gives for a damaged MP3."""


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
    streamable: bool = True
    """Whether a device that opens the file itself plays all of it. If not, it is played from memory."""
    has_loop_points: bool = False

    @property
    def duration(self) -> float:
        return self.frames / self.rate


def read_header(path: Path) -> SoundFile:
    """Of a chain of sounds, the first gives the rate. A file that is cut short is an AssetError."""
    contents, headers = read_contents(path), []
    for part in contents.parts:
        with _opened(part, path) as file:
            _check_flac_end(file, path)
            headers.append(SoundFile(path, file.samplerate, file.channels, file.frames, file.subtype))
    frames = sum(round(header.duration * headers[0].rate) for header in headers)
    return headers[0]._replace(
        frames=frames, streamable=contents.streamable, has_loop_points=contents.has_loop_points
    )


def read_clip(path: Path) -> Clip:
    parts, seconds, count = [], 0.0, 0
    for part in read_contents(path).parts:
        with _opened(part, path) as file:
            rate = file.samplerate
            seconds, count = seconds + file.frames / rate, count + file.frames * file.channels
            if seconds > MAX_SECONDS or count > MAX_SAMPLES:
                cause = f"The sound is too long to hold in memory ({seconds:,.0f} seconds)"
                raise AssetError(cause, "Stream it with play_music(), or shorten it.", path=path)
            _check_flac_end(file, path)
            frames = file.read(file.frames, dtype="float32", always_2d=True)
            slack = _SLACK_FRAMES + (file.frames * _MPEG_SLACK if file.format == "MP3" else 0)
            if not len(frames) or len(frames) < file.frames - slack:
                evidence = f"{len(frames) / rate:.2f} of its {file.frames / rate:.2f} seconds can be read"
                raise cut_short(evidence, path)
        parts.append(_samples(frames, rate))
    samples = parts[0] if len(parts) == 1 else np.concatenate(parts)
    samples.flags.writeable = False
    return Clip(samples)


def read_stretch(sound: SoundFile, start: float, seconds: float, *, loop: bool) -> Samples:
    """Up to that many seconds from `start` on. A loop goes round as often as it takes."""
    first, count = round(start * sound.rate), round(seconds * sound.rate)
    with _opened(read_contents(sound.path).parts[0], sound.path) as file:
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
def _opened(part: Path | bytes, path: Path) -> Iterator[Any]:
    import soundfile

    try:
        with soundfile.SoundFile(part if isinstance(part, Path) else BytesIO(part)) as file:
            if not file.frames:
                raise AssetError("The file holds no sound", "Export it again.", path=path)
            yield file
    except soundfile.LibsndfileError as error:
        reason = "it is damaged" if error.code == _BAD_FILE else error.error_string.rstrip(".")
        cause = f"The file cannot be read as a sound ({reason})"
        raise AssetError(cause, "Export it as WAV, Ogg, MP3 or FLAC.", path=path) from None


def _check_flac_end(file: Any, path: Path) -> None:
    """Only decoding a FLAC file's last sample shows that it is there."""
    import soundfile

    if file.format == "FLAC":
        try:
            file.seek(file.frames - 1)
            file.seek(0)
        except soundfile.LibsndfileError:
            raise cut_short("its last frame is missing or damaged", path) from None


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
