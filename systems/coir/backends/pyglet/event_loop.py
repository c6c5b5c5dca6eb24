"""Dispatches the operating system's events, and runs frames between them."""

from collections.abc import Callable

from coir.backends.desktop.loops import Pacer, sleep_between_frames
from coir.platform.loop import FrameCallback


class EventLoop:
    """Polls at the start of each frame, which is all that X11 needs."""

    is_running = False
    """Whether `run` dispatches the events itself. A frame may then be inside a call from the system."""

    def __init__(self, dispatch: Callable[[], object]) -> None:
        self._dispatch = dispatch

    def poll(self, while_blocked: Callable[[], object]) -> None:
        if not self.is_running:
            self._dispatch()

    def run(self, frame: FrameCallback, pacer: Pacer) -> None:
        sleep_between_frames(frame, pacer)


class TimerCallback:
    """Repeats work from a native timer. An exception cannot cross native code, so `raise_error` raises it."""

    def __init__(self, work: Callable[[], bool], stop: Callable[[], object]) -> None:
        """`stop` is called once `work` has returned false or raised."""
        self.is_done = False
        self._work, self._stop = work, stop
        self.is_busy = False
        self._error: BaseException | None = None

    def __call__(self) -> None:
        if self.is_done or self.is_busy:  # A dialog that the work opens dispatches the timer too.
            return
        self.is_busy = True
        try:
            self.is_done = not self._work()
        except BaseException as error:
            self.is_done, self._error = True, error
        finally:
            self.is_busy = False
        if self.is_done:
            self._stop()

    def raise_error(self) -> None:
        if self._error is not None:
            raise self._error
