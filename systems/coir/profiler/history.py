"""The recent frames: how long each took, where the time went, and the timelines of the slowest."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import NamedTuple

from coir.core.clock import Clock
from coir.profiler.call_timer import MAX_SPANS, SHORTEST_SPAN, CallStats, CallTimer, RawSpan
from coir.profiler.timeline import SlowFrame

PERIOD, PERIODS = 60, 10
"""Totals are kept for periods of PERIOD frames, and only for the latest PERIODS."""
FRAMES = PERIOD * PERIODS
SLOW_FRAMES = 12


class Pause(NamedTuple):
    """One run of Python's garbage collector."""

    frame: int
    generation: int
    ms: float
    collected: int


class CallSummary(NamedTuple):
    stats: CallStats
    calls: int
    ms: float
    """The average time per frame."""
    worst_ms: float


class History:
    """Observes the engine's meter, and Python's collector."""

    def __init__(self, clock: Clock, each_frame: Callable[[], object]) -> None:
        self.timer = CallTimer()
        self.timer.calibrate()
        self.slow_ms = 0.0
        self.game_ms: deque[float] = deque(maxlen=FRAMES)
        self.debugger_ms: deque[float] = deque(maxlen=FRAMES)
        self.slow_frames: list[SlowFrame] = []
        self._pauses: defaultdict[int, deque[Pause]] = defaultdict(lambda: deque(maxlen=FRAMES))
        """Kept by generation, so that frequent short pauses do not push out the rare long ones."""
        self._clock, self._each_frame = clock, each_frame
        self._laps: list[tuple[str, float, float, int]] = []
        self._periods: deque[dict[CallStats, tuple[int, float, float]]] = deque(maxlen=PERIODS - 1)
        self._frames = self._latest_frame = 0
        self._resumed = self._collecting = 0.0

    def resume(self) -> None:
        """Starts to measure from the next frame. A frame that is under way is left out."""
        self._resumed = perf_counter()

    def clear(self) -> None:
        for kept in self.game_ms, self.debugger_ms, self.slow_frames, self._pauses, self._periods:
            kept.clear()
        self._take_sums()

    def lap(self, part: str, start: float, end: float) -> None:
        laps, timer = self._laps, self.timer
        if laps and laps[-1][2] != start:  # The frame before was cut short by a fault.
            laps.clear()
        laps.append((part, start, end, timer.calls))
        timer.calls = 0

    def end_frame(self) -> None:
        if self._laps and self._laps[0][1] >= self._resumed:
            self._count_frame()
        self._laps.clear()
        self.timer.raw_spans.clear()

    def on_collection(self, phase: str, info: dict[str, int]) -> None:
        """Times a garbage collection, and keeps it out of the time of the callback that it interrupts."""
        now, start, timer = perf_counter(), self._collecting, self.timer
        self._collecting = now if phase == "start" else 0.0
        if phase == "stop" and start:
            timer.inner += now - start
            pause = Pause(self._clock.frame, info["generation"], (now - start) * 1000, info["collected"])
            self._pauses[pause.generation].append(pause)
            if now - start > SHORTEST_SPAN and len(timer.raw_spans) < MAX_SPANS:
                timer.raw_spans.append((_COLLECTOR, f"generation {pause.generation}", start, now))

    def recent_pauses(self) -> list[Pause]:
        # Copied in one step, since any allocation can start a collection, which appends a pause.
        pauses = [pause for each in list(self._pauses.values()) for pause in each.copy()]
        return sorted(pause for pause in pauses if pause.frame > self._latest_frame - FRAMES)

    def sums(self) -> Iterator[CallSummary]:
        frames = max(len(self._periods) * PERIOD + self._frames, 1)
        for stats in list(self.timer.all_stats.values()):
            parts = [period[stats] for period in self._periods if stats in period]
            calls, seconds, worst = zip((stats.calls, stats.seconds, stats.worst), *parts, strict=True)
            if any(calls) or any(seconds):
                yield CallSummary(stats, sum(calls), max(sum(seconds), 0) * 1000 / frames, max(worst) * 1000)

    def _count_frame(self) -> None:
        parts, own = dict[str, float](), 0.0
        for part, start, end, calls in self._laps:
            timing = min(calls * self.timer.call_cost, end - start)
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
        """Stores a slow frame, dropping the quickest stored one: a long lag cannot push out a worse hitch."""
        began = self._laps[0][1]
        raw_spans: list[RawSpan] = [(self._part(part), "", start, end) for part, start, end, _ in self._laps]
        raw_spans += (span for span in reversed(self.timer.raw_spans) if span[2] >= began)
        if len(self.slow_frames) == SLOW_FRAMES:
            self.slow_frames.remove(min(self.slow_frames, key=lambda frame: frame.ms))
        self.slow_frames.append(SlowFrame(self._clock.frame, ms, raw_spans))

    def _part(self, name: str) -> CallStats:
        return self.timer.stats_for(("part", name), "debugger" if name == "debugger" else "part", name)

    def _take_sums(self) -> dict[CallStats, tuple[int, float, float]]:
        self._frames = 0
        return {
            stats: stats.take()
            for stats in list(self.timer.all_stats.values())
            if stats.calls or stats.seconds
        }


_COLLECTOR = CallStats("gc", "garbage collector")
