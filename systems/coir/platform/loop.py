"""The loop port: who calls the engine for each frame, and when."""

import time
from collections.abc import Callable
from itertools import count
from typing import Protocol

FIXED_DT = 1 / 60

FrameCallback = Callable[[float], bool]
"""Runs one frame, given the seconds since the last. Returns whether to go on."""


class Loop(Protocol):
    real_time: bool
    """Whether it follows the wall clock. The engine then caps `dt`, and survives a fault in a callback."""

    def run(self, frame: FrameCallback, end: Callable[[], object]) -> None:
        """Calls `frame(seconds since the last call)` until that returns False or raises, and then `end()`.

        It may return before that, as it must where the platform calls back for each frame.
        """


class FixedLoop:
    """The null loop: frames of 1/60 s, with no waiting between them."""

    real_time = False

    def __init__(self, frames: int | None = None) -> None:
        self._frames = frames

    def run(self, frame: FrameCallback, end: Callable[[], object]) -> None:
        try:
            for _ in count() if self._frames is None else range(self._frames):
                if not frame(FIXED_DT):
                    break
        finally:
            end()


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
    """Runs in real time, and returns after the last frame. `run_frames` decides how to wait for each."""

    real_time = True

    def __init__(
        self,
        frame_rate: Callable[[], float],
        run_frames: Callable[[FrameCallback, Pacer], None] = sleep_between_frames,
    ) -> None:
        self._frame_rate, self._run_frames = frame_rate, run_frames

    def run(self, frame: FrameCallback, end: Callable[[], object]) -> None:
        try:
            self._run_frames(frame, Pacer(self._frame_rate))
        finally:
            end()
