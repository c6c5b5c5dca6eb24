"""Where a frame's time goes."""

from collections import defaultdict, deque
from time import perf_counter
from typing import Any

HISTORY = 120
AVERAGED = 30


class Meter:
    """Each `lap` charges the time since the last one to a part of the frame."""

    def __init__(self) -> None:
        self._work: deque[float] = deque(maxlen=HISTORY)
        self._starts: deque[float] = deque(maxlen=HISTORY)
        self._totals: defaultdict[str, float] = defaultdict(float)
        self._frames = 0
        self._averages: dict[str, float] = {}
        self._last = 0.0

    def begin_frame(self) -> None:
        self._last = perf_counter()
        self._starts.append(self._last)

    def lap(self, part: str) -> None:
        now = perf_counter()
        self._totals[part] += now - self._last
        self._last = now

    def end_frame(self) -> None:
        self._work.append(self._last - self._starts[-1])
        self._frames += 1
        if self._frames == AVERAGED:
            self._averages = self._average()
            self._totals.clear()
            self._frames = 0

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
