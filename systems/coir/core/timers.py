"""Callbacks at set times. A frame in which none is due costs one comparison."""

from bisect import bisect_right
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import chain
from math import inf
from operator import attrgetter

from coir.core.awaiting import refuse_async
from coir.core.clock import SLACK, Clock
from coir.core.errors import BadValueError
from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import CallProfiler

MIN_INTERVAL = 0.0001
_BUCKET_SECONDS = 1 / 128
"""Timers wait unsorted in buckets that span this long. A bucket is sorted when its time comes."""

_Firing = tuple[float, int, "Timer"]
"""A timer's due time and serial number, which are the order of firing."""
_SERIAL, _DUE = attrgetter("_serial"), attrgetter("_due")


class Timer(Handle):
    __slots__ = (
        "_callback",
        "_due",
        "_fired",
        "_interval",
        "_parked",
        "_postponed",
        "_serial",
        "_start",
        "_suspended_at",
        "_timers",
        "_times",
    )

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
        self._start = start = timers._clock.now(timers._real_time)
        self._due = start + interval
        """The time that it is queued for. A suspension does not move it in the queue."""
        self._serial = timers._last_serial = timers._last_serial + 1
        self._fired = 0
        self._suspended_at: float | None = None
        self._postponed = False
        """Whether it has been suspended since it was queued, so that `_due` may be too early."""
        self._parked = False
        """Whether it is out of the queue, because it fell due while it was suspended."""
        timers.count += 1
        Handle.__init__(self, owner)

    @property
    def remaining(self) -> float:
        """Seconds until the next call, or 0 once the timer has ended."""
        now = self._now() if self._suspended_at is None else self._suspended_at
        return max(self._next_time() - now, 0.0) if self._alive else 0.0

    def _now(self) -> float:
        return self._timers._clock.now(self._timers._real_time)

    def _next_time(self) -> float:
        return self._start + (self._fired + 1) * self._interval

    def _follow_suspension(self) -> None:
        """A suspended timer resumes with the time that it had left."""
        now = self._now()
        if self._suspended_at is not None:
            self._start += now - self._suspended_at
        self._suspended_at, self._postponed = now if self._suspensions else None, True
        if self._parked and not self._suspensions:
            self._due, self._postponed, self._parked = self._next_time(), False, False
            self._timers._enqueue(self)

    def _release(self) -> None:
        self._callback = None
        self._timers.count -= 1
        if self._fired != self._times:
            self._timers._note_cancelled()


class Timers:
    """Fires each timer once for each interval that has passed, earliest first and then oldest first."""

    def __init__(self, clock: Clock, faults: Faults, *, real_time: bool) -> None:
        self.count = 0
        self.call_profiler: CallProfiler | None = None
        self._clock, self._real_time = clock, real_time
        self._faults = faults
        self._last_serial = self._cancelled = 0
        self._buckets: dict[float, list[Timer]] = {}
        self._bucket_starts: list[float] = []
        """The keys of `_buckets`, as a heap."""
        self._soonest = inf
        """No queued timer is due before this time."""

    def add(
        self, interval: float, callback: Callable[[], object], times: int | None, owner: Owner | None
    ) -> Timer:
        if not callable(callback):
            remedy = "Give the seconds, and then the function without calling it."
            raise BadValueError(f"{callback!r} is not callable", remedy)
        refuse_async(callback)
        least = 0 if times == 1 else MIN_INTERVAL
        if not least <= interval < inf:
            raise BadValueError(f"A timer cannot wait {interval} seconds", f"The least is {least}.")
        if times != 1 and times is not None and not (times >= 0 and times % 1 == 0):
            raise BadValueError(f"A timer cannot fire {times} times", "Give a whole number, or None.")
        timer = Timer(self, interval, callback, times, owner)
        if times == 0:
            timer.cancel()
        elif timer._alive:
            self._enqueue(timer)
        return timer

    def fire(self) -> None:
        """Game timers that are due wait while the game is paused, even if a callback has just paused it."""
        clock, real_time = self._clock, self._real_time
        now = clock.now(real_time) + SLACK
        if now < self._soonest:
            return
        ready = self._take_due(now)
        again: list[_Firing] = []  # A heap of the timers that are due once more in this frame.
        try:
            while (ready or again) and (real_time or not clock.paused):
                timer = _pop_earliest(ready, again) if again else ready.pop()
                if (callback := timer._callback) is None or timer._suspensions:
                    timer._parked = True
                    continue
                if timer._postponed:  # It is not called yet, but queued again for its later time.
                    timer._postponed, callback = False, None
                else:
                    timer._fired += 1
                    if self.call_profiler is not None:
                        callback = self.call_profiler.timed(callback, "timer", timer._owner)
                if timer._fired == timer._times:
                    timer.cancel()
                else:
                    timer._due = due = timer._next_time()
                    if due > now:
                        self._enqueue(timer)
                    else:
                        heappush(again, (due, timer._serial, timer))
                try:
                    if callback is not None:
                        callback()
                except Exception as error:
                    self._faults.report(error, "running a timer")
        finally:
            for timer in ready + [timer for _, _, timer in again]:
                self._enqueue(timer)

    def cancel_all(self) -> None:
        for timer in list(chain(*self._buckets.values())):
            timer.cancel()

    def _enqueue(self, timer: Timer) -> None:
        due = timer._due
        start = due - due % _BUCKET_SECONDS
        if (bucket := self._buckets.get(start)) is not None:
            bucket.append(timer)
        else:
            self._buckets[start] = [timer]
            heappush(self._bucket_starts, start)
        if due < self._soonest:
            self._soonest = due

    def _take_due(self, now: float) -> list[Timer]:
        """Takes the due timers out of the queue, in reverse order of firing."""
        starts, taken = self._bucket_starts, []
        while starts and starts[0] <= now:
            taken += self._buckets.pop(heappop(starts))
        self._soonest = starts[0] if starts else inf
        taken.sort(key=_SERIAL)  # Two sorts by a number are quicker than one by a pair.
        taken.sort(key=_DUE)
        count = bisect_right(taken, now, key=_DUE)
        for timer in taken[count:]:
            self._enqueue(timer)
        return taken[:count][::-1]

    def _note_cancelled(self) -> None:
        """Sweeps cancelled timers out of the buckets before they outnumber the live ones."""
        self._cancelled += 1
        if self._cancelled > self.count + 64:
            living = [timer for bucket in self._buckets.values() for timer in bucket if timer._alive]
            self._buckets, self._bucket_starts, self._cancelled = {}, [], 0
            for timer in living:
                self._enqueue(timer)


def _pop_earliest(ready: list[Timer], again: list[_Firing]) -> Timer:
    if ready and (ready[-1]._due, ready[-1]._serial) < again[0]:
        return ready.pop()
    return heappop(again)[2]
