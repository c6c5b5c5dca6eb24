"""The null sound device. It is silent, but each sound lasts its true length on the engine's clock."""

import math

from coir.core.clock import SLACK
from coir.platform.audio import Clip, SoundFile
from coir.sound.device import Mix, RealTime


class NullChannel:
    def __init__(self, now: RealTime, seconds: float) -> None:
        self._now = now
        self._end = now() + seconds
        self._paused_at: float | None = None

    @property
    def finished(self) -> bool:
        return (self._now() if self._paused_at is None else self._paused_at) + SLACK >= self._end

    def set_mix(self, mix: Mix) -> None:
        pass

    def set_paused(self, paused: bool) -> None:
        if self._paused_at is not None:
            self._end += self._now() - self._paused_at
        self._paused_at = self._now() if paused else None

    def wind_down(self, seconds: float) -> None:
        pass

    def stop(self) -> None:
        pass


class NullDevice:
    lost = False

    def __init__(self, now: RealTime) -> None:
        self._now = now

    def play(
        self, source: Clip | SoundFile, mix: Mix, *, bus: str, loop: bool, pitch: float, start: float
    ) -> NullChannel:
        return NullChannel(self._now, math.inf if loop else (source.duration - start) / pitch)

    def update(self) -> None:
        pass

    def close(self) -> None:
        pass
