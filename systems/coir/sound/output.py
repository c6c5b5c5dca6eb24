"""Keeps a sound device open: the chosen one if it is available, and else the null one."""

import math
from collections.abc import Callable

from coir.core.errors import PlatformError
from coir.core.factory import Factory
from coir.core.protocols import Log
from coir.platform.audio import Clip, SoundFile
from coir.sound.device import Channel, Device, Mix, RealTime

FIRST_RETRY = 0.25
"""Seconds before a lost device is first reopened."""
STABLE_SECONDS = 10.0
"""A device that has lasted this many seconds is retried promptly again."""


class Output:
    """`detach` stops every channel before a device closes, and `attach` starts them on the next one."""

    def __init__(
        self,
        devices: Factory[Device],
        now: RealTime,
        log: Log,
        detach: Callable[[], object],
        attach: Callable[[], object],
    ) -> None:
        self.name: str | None = None
        """The name of the device that is open."""
        self._now, self._log, self._detach, self._attach = now, log, detach, attach
        self._devices = devices
        self._device: Device | None = None
        self._wanted = "null"
        self._warned = False
        self._opened_at = 0.0
        self._retry_at, self._retry_after = math.inf, FIRST_RETRY

    @property
    def device(self) -> Device:
        if self._device is None:
            self._device = self._open_wanted() or self._open("null")
        return self._device

    def play(
        self, source: Clip | SoundFile, mix: Mix, *, bus: str, loop: bool, pitch: float, start: float
    ) -> Channel:
        return self.device.play(source, mix, bus=bus, loop=loop, pitch=pitch, start=start)

    def choose(self, name: str) -> None:
        if name != self._wanted:
            self._wanted, self._warned, self._retry_at = name, False, math.inf
            self.close()
            self._attach()

    def update(self) -> None:
        if self._device is None:
            return
        if self._device.lost:
            self._warn("the sound device was lost; it will be reopened")
            if self._now() - self._opened_at >= STABLE_SECONDS:
                self._retry_after = FIRST_RETRY
            self._plan_retry()
            self.close()
            self._device = self._open("null")
            self._attach()
        elif self._now() >= self._retry_at:
            self._plan_retry()
            self.retry()
        self.device.update()

    def retry(self) -> None:
        """Reopens the chosen device if the null one has replaced it, and it is available again."""
        if self.name not in (None, self._wanted) and (device := self._open_wanted()):
            self._log.info("the sound device is back", device=self._wanted)
            self.close()
            self._device, self.name, self._retry_at = device, self._wanted, math.inf
            self._attach()

    def close(self) -> None:
        self._detach()
        device, self._device, self.name = self._device, None, None
        if device is not None:
            device.close()

    def _open(self, name: str) -> Device:
        device = self._devices.create(name, self._now)
        self.name, self._opened_at = name, self._now()
        return device

    def _open_wanted(self) -> Device | None:
        try:
            return self._open(self._wanted)
        except PlatformError as error:
            self._warn("there is no sound device, so the game is silent", cause=str(error))
            return None

    def _plan_retry(self) -> None:
        """Doubles the delay each time, since a failed attempt can stall a frame."""
        self._retry_at = self._now() + self._retry_after
        self._retry_after *= 2

    def _warn(self, message: str, **fields: object) -> None:
        """Warns once, and again only after a device has worked for STABLE_SECONDS."""
        stable = self.name == self._wanted and self._now() - self._opened_at >= STABLE_SECONDS
        if stable or not self._warned:
            self._warned = True
            self._log.warning(message, device=self._wanted, **fields)
