"""The recent frames: how long each took, where the time went, and the slowest ones whole."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import NamedTuple

from coir.core.clock import Clock
from coir.profiler.call_timer import MAX_SPANS, SHORTEST_SPAN, CallTimer, Site, Stretch
from coir.profiler.timeline import SlowFrame

PERIOD, PERIODS = 60, 10
"""Sums are put by every PERIOD frames, and the oldest are dropped."""
FRAMES = PERIOD * PERIODS
SLOW_FRAMES = 12


class Pause(NamedTuple):
    """One run of Python's garbage collector."""

    frame: int
    generation: int
    ms: float
    collected: int


class Sums(NamedTuple):
    site: Site
    calls: int
    ms: float
    """In the average frame."""
    worst_ms: float


class History:
    """Observes the engine's meter, and Python's collector."""

    def __init__(self, clock: Clock, each_frame: Callable[[], object]) -> None:
        self.stopwatch = CallTimer()
        self.stopwatch.calibrate()
        self.slow_ms = 0.0
        self.game_ms: deque[float] = deque(maxlen=FRAMES)
        self.debugger_ms: deque[float] = deque(maxlen=FRAMES)
        self.slow_frames: list[SlowFrame] = []
        self._pauses: defaultdict[int, deque[Pause]] = defaultdict(lambda: deque(maxlen=FRAMES))
        """By generation, so that the frequent ones do not push out the long ones."""
        self._clock, self._each_frame = clock, each_frame
        self._laps: list[tuple[str, float, float, int]] = []
        self._periods: deque[dict[Site, tuple[int, float, float]]] = deque(maxlen=PERIODS - 1)
        self._frames = self._latest_frame = 0
        self._resumed = self._collecting = 0.0

    def resume(self) -> None:
        """A frame that is already under way is left out."""
        self._resumed = perf_counter()

    def clear(self) -> None:
        for kept in self.game_ms, self.debugger_ms, self.slow_frames, self._pauses, self._periods:
            kept.clear()
        self._take_sums()

    def lap(self, part: str, start: float, end: float) -> None:
        laps, stopwatch = self._laps, self.stopwatch
        if laps and laps[-1][2] != start:  # The frame before was cut short by a fault.
            laps.clear()
        laps.append((part, start, end, stopwatch.calls))
        stopwatch.calls = 0

    def end_frame(self) -> None:
        if self._laps and self._laps[0][1] >= self._resumed:
            self._count_frame()
        self._laps.clear()
        self.stopwatch.stretches.clear()

    def on_collection(self, phase: str, info: dict[str, int]) -> None:
        """The pause is not charged to the callback that it happened to interrupt."""
        now, start, stopwatch = perf_counter(), self._collecting, self.stopwatch
        self._collecting = now if phase == "start" else 0.0
        if phase == "stop" and start:
            stopwatch.inner += now - start
            pause = Pause(self._clock.frame, info["generation"], (now - start) * 1000, info["collected"])
            self._pauses[pause.generation].append(pause)
            if now - start > SHORTEST_SPAN and len(stopwatch.stretches) < MAX_SPANS:
                stopwatch.stretches.append((_COLLECTOR, f"generation {pause.generation}", start, now))

    def recent_pauses(self) -> list[Pause]:
        # Copied at one go, since a collection can start at any allocation and add another.
        pauses = [pause for each in list(self._pauses.values()) for pause in each.copy()]
        return sorted(pause for pause in pauses if pause.frame > self._latest_frame - FRAMES)

    def sums(self) -> Iterator[Sums]:
        frames = max(len(self._periods) * PERIOD + self._frames, 1)
        for site in list(self.stopwatch.sites.values()):
            parts = [period[site] for period in self._periods if site in period]
            calls, seconds, worst = zip((site.calls, site.seconds, site.worst), *parts, strict=True)
            if any(calls) or any(seconds):
                yield Sums(site, sum(calls), max(sum(seconds), 0) * 1000 / frames, max(worst) * 1000)

    def _count_frame(self) -> None:
        parts, own = dict[str, float](), 0.0
        for part, start, end, calls in self._laps:
            timing = min(calls * self.stopwatch.call_cost, end - start)
            parts[part] = parts.get(part, 0.0) + end - start - timing
            own += timing
        own += parts.pop("debugger", 0.0)
        for part, seconds in parts.items():
            self._part(part).add(seconds)
        self.game_ms.append(ms := sum(parts.values()) * 1000)
        if ms > self.slow_ms:
            self._keep(ms)
        self._each_frame()
        self._frames, self._latest_frame = self._frames + 1, self._clock.frame
        if self._frames == PERIOD:
            self._periods.append(self._take_sums())
        self.debugger_ms.append((own + perf_counter() - self._laps[-1][2]) * 1000)

    def _keep(self, ms: float) -> None:
        """The newest always finds room, and the mildest goes, so a long lag does not push out a hitch."""
        began = self._laps[0][1]
        stretches: list[Stretch] = [(self._part(part), "", start, end) for part, start, end, _ in self._laps]
        stretches += (stretch for stretch in reversed(self.stopwatch.stretches) if stretch[2] >= began)
        if len(self.slow_frames) == SLOW_FRAMES:
            self.slow_frames.remove(min(self.slow_frames, key=lambda frame: frame.ms))
        self.slow_frames.append(SlowFrame(self._clock.frame, ms, stretches))

    def _part(self, name: str) -> Site:
        return self.stopwatch.site(("part", name), "debugger" if name == "debugger" else "part", name)

    def _take_sums(self) -> dict[Site, tuple[int, float, float]]:
        self._frames = 0
        return {
            site: site.take() for site in list(self.stopwatch.sites.values()) if site.calls or site.seconds
        }


_COLLECTOR = Site("gc", "garbage collector")
