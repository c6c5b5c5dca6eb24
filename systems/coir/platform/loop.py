"""The loop port: who calls the engine for each frame, and when."""

from collections.abc import Callable
from itertools import count
from typing import Protocol

FIXED_DT = 1 / 60

FrameCallback = Callable[[float], bool]
"""Runs one frame, given the seconds since the last. Returns whether to go on."""


class Loop(Protocol):
    real_time: bool
    """Whether the loop follows the wall clock. The engine then caps `dt`, and survives faults."""

    def run(self, frame: FrameCallback, end: Callable[[], object]) -> None:
        """Calls `frame` until that returns False or raises, and then calls `end` once.

        Where the platform calls back for each frame, as a browser does, `run` returns at once. What `frame`
        raises is raised again after `end`: from `run` if it is still running, and else from the callback.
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
