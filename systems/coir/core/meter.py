"""Where a frame's time goes."""

from collections import defaultdict, deque
from time import perf_counter
from typing import Any, Protocol

HISTORY = 120
AVERAGED = 30


class FrameObserver(Protocol):
    def lap(self, part: str, start: float, end: float) -> None: ...
    def end_frame(self) -> None: ...


class Meter:
    """A lap charges the time since the previous one to a part of the frame. Between frames it is ignored."""

    def __init__(self) -> None:
        self.observer: FrameObserver | None = None
        self._work: deque[float] = deque(maxlen=HISTORY)
        self._starts: deque[float] = deque(maxlen=HISTORY)
        self._totals: defaultdict[str, float] = defaultdict(float)
        self._frames = 0
        self._averages: dict[str, float] = {}
        self._debugger_times: deque[float] = deque(maxlen=AVERAGED)
        self._last = self._debugger_time = 0.0
        self._in_frame = False

    def interrupt(self) -> None:
        """Call this when a frame is left out, so that the longer wait does not lower the frame rate."""
        self._starts.clear()
        self._in_frame = False

    def begin_frame(self) -> None:
        self._last = perf_counter()
        self._starts.append(self._last)
        self._in_frame = True

    def lap(self, part: str, now: float = 0) -> None:
        if self._in_frame:
            now = now or perf_counter()
            self._totals[part] += now - self._last
            if self.observer:
                self.observer.lap(part, self._last, now)
            self._last = now

    def charge_debugger(self, seconds: float) -> None:
        """Charges that much of the time since the last lap to the debugger, and not to the game."""
        if self._in_frame:
            self._debugger_time += seconds
            self.lap("debugger", self._last + seconds)

    @property
    def debugger_ms(self) -> float:
        """The debugger's average time per frame, over the recent frames."""
        return sum(self._debugger_times) * 1000 / max(len(self._debugger_times), 1)

    def end_frame(self) -> None:
        if not self._in_frame:
            return
        self._in_frame = False
        self._work.append(perf_counter() - self._starts[-1] - self._debugger_time)
        self._debugger_times.append(self._debugger_time)
        self._debugger_time = 0.0
        self._frames += 1
        if self._frames == AVERAGED:
            self._averages = self._average()
            self._totals.clear()
            self._frames = 0
        if self.observer:
            self.observer.end_frame()

    def stats(self) -> dict[str, Any]:
        """`frame_ms` is the work in each recent frame, oldest first, without the wait for the screen."""
        elapsed = self._starts[-1] - self._starts[0] if self._starts else 0
        return {
            "fps": (len(self._starts) - 1) / elapsed if elapsed else 0.0,
            "frame_ms": [seconds * 1000 for seconds in self._work],
            "system_ms": self._averages or self._average(),
        }

    def _average(self) -> dict[str, float]:
        return {part: seconds * 1000 / max(self._frames, 1) for part, seconds in self._totals.items()}
