"""The loops of a desktop program, which block until the last frame. SIGTERM ends either as Ctrl-C does."""

import time
from collections.abc import Callable

from coir.backends.desktop.signals import exit_on_sigterm
from coir.platform.loop import FixedLoop, FrameCallback


class UnpacedLoop(FixedLoop):
    """Runs frames of 1/60 s as fast as it can."""

    def run(self, frame: FrameCallback, end: Callable[[], object]) -> None:
        with exit_on_sigterm():
            super().run(frame, end)


class Pacer:
    """Says when each frame is due. Time that was lost in a slow frame is not made up."""

    def __init__(self, frame_rate: Callable[[], float]) -> None:
        self._frame_rate = frame_rate
        self._due = time.perf_counter()
        self._last: float | None = None

    @property
    def is_due(self) -> bool:
        return time.perf_counter() >= self._due

    def wait(self) -> None:
        time.sleep(max(self._due - time.perf_counter(), 0))

    def call(self, frame: FrameCallback) -> bool:
        """Runs the frame now, and returns whether to go on."""
        last, self._last = self._last, time.perf_counter()
        goes_on = frame(1 / self._frame_rate() if last is None else self._last - last)
        self._due = max(self._due + 1 / self._frame_rate(), time.perf_counter())
        return goes_on


def sleep_between_frames(frame: FrameCallback, pacer: Pacer) -> None:
    while pacer.call(frame):
        pacer.wait()


class PacedLoop:
    """Runs frames in real time. `run_frames` decides how to wait for each."""

    real_time = True

    def __init__(
        self,
        frame_rate: Callable[[], float],
        run_frames: Callable[[FrameCallback, Pacer], None] = sleep_between_frames,
    ) -> None:
        self._frame_rate, self._run_frames = frame_rate, run_frames

    def run(self, frame: FrameCallback, end: Callable[[], object]) -> None:
        with exit_on_sigterm():
            try:
                self._run_frames(frame, Pacer(self._frame_rate))
            finally:
                end()
