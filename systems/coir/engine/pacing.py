"""What `run()` adds to `step()`: real time and signals."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def paced(frame_rate: Callable[[], float]) -> Iterator[float]:
    """Sleeps until each frame is due, and yields the seconds since the last. Lost time is not made up."""
    last = due = time.perf_counter()
    yield 1 / frame_rate()
    while True:
        due = max(due + 1 / frame_rate(), time.perf_counter())
        time.sleep(max(due - time.perf_counter(), 0))
        now = time.perf_counter()
        yield now - last
        last = now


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
