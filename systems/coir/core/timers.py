"""Callbacks at set times. A frame in which none is due costs one comparison."""

import heapq
import itertools
import math
from collections.abc import Callable

from coir.core.awaiting import refuse_async
from coir.core.clock import SLACK
from coir.core.errors import BadValueError
from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import Probe

MIN_INTERVAL = 0.0001


class Timer(Handle):
    __slots__ = ("_callback", "_fired", "_interval", "_shelved", "_start", "_stopped_at", "_timers", "_times")

    def __init__(
        self,
        timers: "Timers",
        interval: float,
        callback: Callable[[], object],
        times: int | None,
        owner: Owner | None,
    ) -> None:
        self._timers = timers
        self._interval = interval
        self._callback: Callable[[], object] | None = callback
        self._times = times
        self._start = timers._now()
        self._fired = 0
        self._stopped_at: float | None = None
        self._shelved: int | None = None
        """Its age, while it is off the heap because it came due in suspension."""
        timers.count += 1
        super().__init__(owner)

    @property
    def remaining(self) -> float:
        """Seconds until the next call, or 0 once the timer has ended."""
        now = self._timers._now() if self._stopped_at is None else self._stopped_at
        return max(self._due - now, 0.0) if self._alive else 0.0

    @property
    def _due(self) -> float:
        return self._start + (self._fired + 1) * self._interval

    def _follow_suspension(self) -> None:
        now = self._timers._now()
        if self._stopped_at is not None:
            self._start += now - self._stopped_at
        self._stopped_at = now if self._suspensions else None
        if self._shelved is not None and not self._suspensions:
            self._timers._added.append((self._due, self._shelved, self))
            self._shelved = None

    def _release(self) -> None:
        self._callback = None
        self._timers.count -= 1


class Timers:
    """Fires each timer once for each interval that has passed, in order of time and then of age."""

    def __init__(self, now: Callable[[], float], faults: Faults, held: Callable[[], bool] = bool) -> None:
        """While `held()` is true, timers that are due wait."""
        self._held = held
        self.count = 0
        self.probe: Probe | None = None
        self._now = now
        self._faults = faults
        self._ages = itertools.count()
        self._heap: list[tuple[float, int, Timer]] = []
        self._added: list[tuple[float, int, Timer]] = []

    def add(
        self, interval: float, callback: Callable[[], object], times: int | None, owner: Owner | None
    ) -> Timer:
        if not callable(callback):
            remedy = "Give the seconds, and then the function without calling it."
            raise BadValueError(f"{callback!r} is not callable", remedy)
        refuse_async(callback)
        least = 0 if times == 1 else MIN_INTERVAL
        if not least <= interval < math.inf:
            raise BadValueError(f"A timer cannot wait {interval} seconds", f"The least is {least}.")
        if times is not None and not (times >= 0 and times % 1 == 0):
            raise BadValueError(f"A timer cannot fire {times} times", "Give a whole number, or None.")
        timer = Timer(self, interval, callback, times, owner)
        if times == 0:
            timer.cancel()
        self._added.append((timer._due, next(self._ages), timer))
        return timer

    def fire(self, now: float) -> None:
        heap = self._heap
        if self._added:
            self._admit()
        while heap and heap[0][0] <= now + SLACK and not self._held():
            due, age, timer = heapq.heappop(heap)
            if (callback := timer._callback) is None:
                continue
            if timer._suspensions:
                timer._shelved = age
                continue
            if due < timer._due:  # A suspension has put it off.
                heapq.heappush(heap, (timer._due, age, timer))
                continue
            if self.probe is not None:
                callback = self.probe.timed(callback, "timer", timer._owner)
            timer._fired += 1
            if timer._fired == timer._times:
                timer.cancel()
            else:
                heapq.heappush(heap, (timer._due, age, timer))
            try:
                callback()
            except Exception as error:
                self._faults.report(error, "running a timer")

    def cancel_all(self) -> None:
        for _, _, timer in self._heap + self._added:
            timer.cancel()

    def _admit(self) -> None:
        """Takes in the new timers, and sweeps out cancelled ones before they outnumber the rest."""
        for entry in self._added:
            heapq.heappush(self._heap, entry)
        self._added.clear()
        if len(self._heap) > 2 * self.count + 64:
            self._heap[:] = sorted(entry for entry in self._heap if entry[2].alive)
