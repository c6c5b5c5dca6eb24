"""FMOD 2.02's Core API, through pyfmodex. The game supplies FMOD's library."""

import math
import os
from ctypes import c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coir.core.errors import AssetError, PlatformError
from coir.core.reading.files import read_bytes
from coir.formats.sounds.contents import MAX_BYTES
from coir.platform.audio import RATE, Clip, SoundFile, read_clip
from coir.sound.device import BUSES, Mix, Point, RealTime

try:
    import pyfmodex
    from pyfmodex import FmodError
    from pyfmodex.enums import RESULT, SOUND_FORMAT, TIMEUNIT
    from pyfmodex.flags import MODE
    from pyfmodex.structures import CREATESOUNDEXINFO
except ImportError:
    raise PlatformError("pyfmodex is not installed", 'Run pip install "pyfmodex==0.7.2".') from None
except (OSError, RuntimeError) as error:
    raise PlatformError(
        f"FMOD's library cannot be loaded ({error})",
        "Get FMOD Engine 2.02 from fmod.com, and set PYFMODEX_DLL_PATH to its core library.",
    ) from None

CHANNELS = 512
"""More than `sound.max_voices` allows, so FMOD never takes one voice's channel for another."""
MIXED_CHANNELS = 256
FARTHEST = 1e9
"""FMOD refuses what does not fit in a C float."""

_POSITIONAL = MODE.THREED | MODE.THREED_HEADRELATIVE | MODE.THREED_LINEARSQUAREROLLOFF
_ENDED = RESULT.INVALID_HANDLE, RESULT.CHANNEL_STOLEN
"""The results of any call on a channel that has played to its end."""


@dataclass(slots=True)
class _Sound:
    native: Any
    key: tuple[Clip, bool] | None = None
    """None for a stream, which can have only one channel."""
    channels: int = 0
    data: bytes = b""
    """The encoded file, which FMOD reads for as long as it streams from memory."""


class FMODDevice:
    """`system` is pyfmodex's System, and `groups` has a ChannelGroup for each bus, for a game's own DSPs."""

    def __init__(self, now: RealTime) -> None:
        self.lost = False
        self._samples: dict[tuple[Clip, bool], _Sound] = {}
        try:
            self.system = pyfmodex.System()
        except FmodError as error:
            raise PlatformError(f"FMOD could not be started ({error})", "Use FMOD Engine 2.02.") from None
        try:
            if not self.system.num_drivers:
                raise FmodError(RESULT.OUTPUT_NODRIVERS)
            self.system.software_channels = MIXED_CHANNELS
            self.system.init(CHANNELS)
            self.groups = {bus: self.system.create_channel_group(bus) for bus in BUSES if bus != "master"}
            self.groups["master"] = self.system.master_channel_group
        except FmodError as error:
            self.system.release()
            raise PlatformError(f"FMOD has no output ({error})", "Connect speakers or headphones.") from None

    def play(
        self, source: Clip | SoundFile, mix: Mix, *, bus: str, loop: bool, pitch: float, start: float
    ) -> "_Channel":
        channel = None
        try:
            sound = (
                self._stream(source, loop) if isinstance(source, SoundFile) else self._sample(source, loop)
            )
            channel = _Channel(self, sound, loop)
            channel.start(self.groups[bus], mix, pitch, int(min(start, source.duration - 0.001) * 1000))
        except FmodError as error:
            if channel:
                channel.stop()
            raise AssetError(f"FMOD cannot play the sound ({error})", "Export it again.") from None
        return channel

    def update(self) -> None:
        try:
            self.system.update()
        except FmodError:
            self.lost = True

    def close(self) -> None:
        self.system.release()  # This releases its groups too.

    def _stream(self, file: SoundFile, loop: bool) -> _Sound:
        if not file.streamable:
            return self._sample(read_clip(file.path), loop)
        mode = MODE.TWOD | MODE.ACCURATETIME | _looping(loop)
        try:
            if isinstance(file.path, Path):
                return _Sound(self.system.create_stream(os.fsencode(file.path), mode))
            data = read_bytes(file.path, MAX_BYTES)
            info = CREATESOUNDEXINFO(length=len(data))
            return _Sound(self.system.create_stream(data, mode | MODE.OPENMEMORY, info), data=data)
        except FmodError:  # A format that it does not read, such as Opus, is played from memory.
            return self._sample(read_clip(file.path), loop)

    def _sample(self, clip: Clip, loop: bool) -> _Sound:
        """FMOD copies the samples, and prepares the copy's ends either for looping or not."""
        if (key := (clip, loop)) not in self._samples:
            samples = clip.samples
            info = CREATESOUNDEXINFO(
                length=samples.nbytes, numchannels=2, defaultfrequency=RATE, format=SOUND_FORMAT.PCM16.value
            )
            mode = MODE.OPENMEMORY | MODE.OPENRAW | MODE.CREATESAMPLE | _POSITIONAL | _looping(loop)
            self._samples[key] = _Sound(
                self.system.create_sound(c_void_p(samples.ctypes.data), mode, info), key
            )
        return self._samples[key]

    def _release(self, sound: _Sound) -> None:
        sound.channels -= 1
        if not sound.channels:
            if sound.key:
                del self._samples[sound.key]
            sound.native.release()


class _UnlessEnded:
    """Ignores the error of a call on a channel that has ended."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: Any, traceback: object) -> bool:
        return isinstance(error, FmodError) and error.result in _ENDED


_unless_ended = _UnlessEnded()


class _Channel:
    def __init__(self, device: FMODDevice, sound: _Sound, loop: bool) -> None:
        self._device, self._sound, self._looping = device, sound, _looping(loop)
        self._native: Any = None
        self._positional: bool | None = None
        self._distances: tuple[float, float] | None = None
        sound.channels += 1

    def start(self, group: Any, mix: Mix, pitch: float, milliseconds: int) -> None:
        """It starts paused, so that not one buffer is mixed at another volume."""
        self._native = self._device.system.play_sound(self._sound.native, group, paused=True)
        self._native.pitch = pitch
        if milliseconds > 0:
            self._native.set_position(milliseconds, TIMEUNIT.MS)
        self.set_mix(mix)
        self._native.paused = False

    @property
    def finished(self) -> bool:
        with _unless_ended:
            return not self._native.is_playing
        return True

    def set_mix(self, mix: Mix) -> None:
        with _unless_ended:
            if (positional := mix.offset is not None) != self._positional:
                self._positional = positional
                self._native.mode = (_POSITIONAL if positional else MODE.TWOD) | self._looping
            self._native.volume = mix.gain
            if mix.offset is None:
                self._native.set_pan(mix.pan)
            else:
                self._set_position(mix.offset, mix.near, mix.far)

    def set_paused(self, paused: bool) -> None:
        with _unless_ended:
            self._native.paused = paused

    def wind_down(self, seconds: float) -> None:
        pass

    def stop(self) -> None:
        try:
            if self._native is not None:
                with _unless_ended:
                    self._native.stop()
        finally:
            self._device._release(self._sound)

    def _set_position(self, offset: Point, near: float, far: float) -> None:
        native = self._native
        x, y, z = (min(max(part, -FARTHEST), FARTHEST) for part in offset)
        if (near, far) != self._distances:
            self._distances = near, far
            native.min_distance = 0  # pyfmodex sends both each time, and FMOD refuses a pair out of order.
            native.max_distance = min(max(far, near * 1.001), 2 * FARTHEST)
            native.min_distance = min(near, FARTHEST)
        native.position = [x, y, -z]  # The listener looks into the screen.
        # A sound that passes through the listener surrounds it, instead of jumping from ear to ear.
        native.threed_spread = 180 * max(1 - math.hypot(x, y, z) / near, 0)


def _looping(loop: bool) -> Any:
    return MODE.LOOP_NORMAL if loop else MODE.LOOP_OFF
