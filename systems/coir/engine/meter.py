"""Where a frame's time goes."""

import math
from collections import defaultdict, deque
from collections.abc import Callable
from time import perf_counter
from typing import Any, Protocol

HISTORY = 120
AVERAGED = 30
UNWATCHED_STRIDE = 7

_skip: Callable[[str], object] = len
"""Does nothing that matters, and costs less to call than any Python function."""


class Observer(Protocol):
    def lap(self, part: str, start: float, end: float) -> None: ...
    def end_frame(self) -> None: ...


class Meter:
    """Each lap charges the time since the last one to a part of the frame.

    Reading the clock is most of an idle frame's cost, so while nobody asks for the figures only some frames
    are broken down. Every frame's total is kept.
    """

    def __init__(self) -> None:
        self._work: deque[float] = deque(maxlen=HISTORY)
        self._starts: deque[float] = deque(maxlen=HISTORY)
        self._totals: defaultdict[str, float] = defaultdict(float)
        self._frames = 0
        self._averages: dict[str, float] = {}
        self._asides: deque[float] = deque(maxlen=AVERAGED)
        self._last = self._aside = 0.0
        self._begun, self._in_detail = 0, True
        self._watched_until: float = AVERAGED
        self._observer: Observer | None = None

    def observe(self, observer: Observer | None) -> None:
        """While there is one, every frame is broken down."""
        self._observer, self._watched_until = observer, math.inf if observer else self._begun

    def interrupt(self) -> None:
        """Between two frames: the wait for the next one says nothing of the frame rate."""
        self._starts.clear()

    def begin_frame(self) -> Callable[[str], object]:
        """Returns the function to call after each part of this frame."""
        self._last = perf_counter()
        self._starts.append(self._last)
        self._begun += 1
        self._in_detail = self._begun <= self._watched_until or not self._begun % UNWATCHED_STRIDE
        return self._lap if self._in_detail else _skip

    def set_aside(self, seconds: float) -> None:
        """That much of the time since the last lap was the debugger's, and is none of the game's work."""
        self._aside += seconds
        if self._in_detail:
            self._lap("debugger", self._last + seconds)

    @property
    def aside_ms(self) -> float:
        """In the average recent frame."""
        return sum(self._asides) * 1000 / max(len(self._asides), 1)

    def _lap(self, part: str, now: float = 0) -> None:
        now = now or perf_counter()
        self._totals[part] += now - self._last
        if self._observer:
            self._observer.lap(part, self._last, now)
        self._last = now

    def end_frame(self) -> None:
        aside, self._aside = self._aside, 0.0
        self._work.append(perf_counter() - self._starts[-1] - aside)
        if not self._in_detail:
            return
        self._asides.append(aside)
        self._frames += 1
        if self._frames == AVERAGED:
            self._averages = self._average()
            self._totals.clear()
            self._frames = 0
        if self._observer:
            self._observer.end_frame()

    def stats(self) -> dict[str, Any]:
        """`frame_ms` is the work in each recent frame, oldest first, without the wait for the screen."""
        self._watched_until = max(self._watched_until, self._begun + HISTORY)
        elapsed = self._starts[-1] - self._starts[0] if self._starts else 0
        return {
            "fps": (len(self._starts) - 1) / elapsed if elapsed else 0.0,
            "frame_ms": [seconds * 1000 for seconds in self._work],
            "system_ms": self._averages or self._average(),
        }

    def _average(self) -> dict[str, float]:
        return {part: seconds * 1000 / max(self._frames, 1) for part, seconds in self._totals.items()}
