"""What `run()` adds to `step()`: real time and signals."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from coir.platform.window import Frame


class Pacer:
    """Says when each frame is due, for a window's loop. Lost time is not made up."""

    def __init__(self, frame_rate: Callable[[], float]) -> None:
        self._frame_rate = frame_rate
        self._due = time.perf_counter()
        self._last: float | None = None

    @property
    def is_due(self) -> bool:
        return time.perf_counter() >= self._due

    def wait(self) -> None:
        time.sleep(max(self._due - time.perf_counter(), 0))

    def call(self, frame: Frame) -> bool:
        """Runs the frame now, and returns whether to go on."""
        goes_on = frame(self.begin_frame())
        self.end_frame()
        return goes_on

    def run(self, frame: Frame) -> None:
        while self.call(frame):
            self.wait()

    def begin_frame(self) -> float:
        """Returns the seconds since the last frame began."""
        last, self._last = self._last, time.perf_counter()
        return 1 / self._frame_rate() if last is None else self._last - last

    def end_frame(self) -> None:
        self._due = max(self._due + 1 / self._frame_rate(), time.perf_counter())


def paced(frame_rate: Callable[[], float]) -> Iterator[float]:
    """Sleeps until each frame is due, and yields the seconds since the last."""
    pacer = Pacer(frame_rate)
    while True:
        yield pacer.begin_frame()
        pacer.end_frame()
        pacer.wait()


@contextmanager
def exit_on_sigterm() -> Iterator[None]:
    """Makes SIGTERM unwind the stack as Ctrl-C does, so that every system is stopped."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def leave(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    before = signal.signal(signal.SIGTERM, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
