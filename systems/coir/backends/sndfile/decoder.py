"""Decodes WAV, Ogg Vorbis, Opus, MP3, FLAC and AIFF. It needs no audio device."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes
from coir.formats.sounds.containers import read_contents
from coir.formats.sounds.contents import MAX_BYTES, MAX_SAMPLES, MAX_SECONDS, cut_short
from coir.platform.audio import RATE, Clip, Samples, SoundFile

_EDGE_FRAMES = 256
_SLACK_FRAMES = 4096
"""Some encoders state a length that is up to a block too long."""
_MPEG_SLACK = 0.02
"""The decoder only estimates the length of MPEG layers 1 and 2."""
_BAD_FILE = 7
"""libsndfile's code for a file that does not exist, which it also gives for a damaged MP3."""


class SndfileDecoder:
    def read_header(self, path: AssetFile) -> SoundFile:
        """In a chain of sounds, the first one gives the rate."""
        contents, headers = read_contents(path), []
        for part in contents.parts:
            with _opened(part, path) as file:
                _check_flac_end(file, path)
                headers.append(SoundFile(path, file.samplerate, file.channels, file.frames, file.subtype))
        frames = sum(round(header.duration * headers[0].rate) for header in headers)
        return headers[0]._replace(
            frames=frames, streamable=contents.streamable, has_loop_points=contents.has_loop_points
        )

    def read_clip(self, path: AssetFile) -> Clip:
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


def read_segment(sound: SoundFile, start: float, seconds: float, *, loop: bool) -> Samples:
    """Decodes up to that many seconds from `start` on. With `loop`, the sound repeats to fill them."""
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
def _opened(part: AssetFile | bytes, path: AssetFile) -> Iterator[Any]:
    if not isinstance(part, Path | bytes):
        part = read_bytes(part, MAX_BYTES)
    try:
        with soundfile.SoundFile(part if isinstance(part, Path) else BytesIO(part)) as file:
            if not file.frames:
                raise AssetError("The file holds no sound", "Export it again.", path=path)
            yield file
    except soundfile.LibsndfileError as error:
        reason = "it is damaged" if error.code == _BAD_FILE else error.error_string.rstrip(".")
        cause = f"The file cannot be read as a sound ({reason})"
        raise AssetError(cause, "Export it as WAV, Ogg, MP3 or FLAC.", path=path) from None


def _check_flac_end(file: Any, path: AssetFile) -> None:
    """Only decoding a FLAC file's last sample shows that it is there."""
    if file.format == "FLAC":
        try:
            file.seek(file.frames - 1)
            file.seek(0)
        except soundfile.LibsndfileError:
            raise cut_short("its last frame is missing or damaged", path) from None


def _at_most_stereo(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    """Surround formats disagree on the order of their channels, so they are mixed down to mono."""
    return frames if frames.shape[1] <= 2 else frames.mean(axis=1, keepdims=True)


def _resampled(frames: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    if rate == RATE:
        return frames
    import soxr

    # Repeating the edge samples keeps the filter from fading the ends, which would click in a loop.
    wider: NDArray[np.float32] = soxr.resample(
        np.pad(frames, ((_EDGE_FRAMES, _EDGE_FRAMES), (0, 0)), "edge"), rate, RATE
    )
    start = round(_EDGE_FRAMES * RATE / rate)
    return wider[start : start + max(round(len(frames) * RATE / rate), 1)]
