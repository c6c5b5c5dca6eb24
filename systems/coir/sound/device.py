"""The port for sound output. Fades, buses, voice limits and cues are worked out above it."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

from coir.core.factory import Factory
from coir.platform.audio import Clip, SoundFile

BUSES = ("master", "music", "effects", "interface")

Point = tuple[float, float, float]
RealTime = Callable[[], float]
"""Returns the engine's real time, in seconds."""


class Mix(NamedTuple):
    """How loud a channel is, and where."""

    gain: float = 1.0
    pan: float = 0.0
    offset: Point | None = None
    """The position relative to the listener, if it has one: x right, y up the screen and z out of it."""
    near: float = 1.0
    far: float = 2.0

    def flat(self) -> tuple[float, float]:
        """Returns a gain and a pan that approximate the position, for a device with no 3D of its own."""
        if self.offset is None:
            return self.gain, self.pan
        distance = math.hypot(*self.offset)
        share = (
            1.0 if distance <= self.near else max(self.far - distance, 0) / max(self.far - self.near, 1e-9)
        )
        pan = self.pan + self.offset[0] / math.hypot(distance, self.near)
        return self.gain * share**2, min(max(pan, -1), 1)


class Channel(Protocol):
    """One playing sound. It is stopped exactly once, even after it has finished, and then never used."""

    @property
    def finished(self) -> bool: ...
    def set_mix(self, mix: Mix) -> None: ...
    def set_paused(self, paused: bool) -> None: ...
    def wind_down(self, seconds: float) -> None:
        """Warns that `stop` follows within that time, so that a device can free its only stream."""

    def stop(self) -> None: ...


class Device(Protocol):
    """An open output. Its maker is given a RealTime, and raises a PlatformError if it cannot open one."""

    @property
    def lost(self) -> bool:
        """Whether the output has gone, as when headphones are unplugged."""

    def play(
        self, source: Clip | SoundFile, mix: Mix, *, bus: str, loop: bool, pitch: float, start: float
    ) -> Channel:
        """Plays from `start` seconds into the source. A SoundFile is streamed, with no pan or pitch.

        The bus's volume is in `mix` already.
        """

    def update(self) -> None:
        """Runs once a frame."""

    def close(self) -> None:
        """Runs once, after all its channels have been stopped."""


SOUND_DEVICES: Factory[Device] = Factory("sound device")
"""What each engine's `sound.devices` starts from."""
SOUND_DEVICES.register("sdl", "coir.backends.sdl.sound_device:SDLDevice")
SOUND_DEVICES.register("fmod", "coir.backends.fmod.sound_device:FMODDevice")
SOUND_DEVICES.register("null", "coir.sound.null_device:NullDevice")
