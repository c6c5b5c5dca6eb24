"""Callbacks at set times. A frame in which none is due costs one comparison."""

from bisect import bisect_right
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import chain
from math import inf
from operator import attrgetter

from coir.core.awaiting import refuse_async
from coir.core.clock import SLACK
from coir.core.errors import BadValueError
from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import Probe

MIN_INTERVAL = 0.0001
_SLOT = 1 / 128
"""Seconds. The timers of each such stretch wait in no order, and are sorted once, when it comes."""

_Turn = tuple[float, int, "Timer"]
"""When a timer is due, and its age."""
_AGE, _DUE = attrgetter("_age"), attrgetter("_due")


class Timer(Handle):
    __slots__ = (
        "_age",
        "_callback",
        "_due",
        "_fired",
        "_interval",
        "_put_off",
        "_shelved",
        "_start",
        "_stopped_at",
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
        self._start = start = timers._now()
        self._due = start + interval
        """Its place in the queue, which a suspension leaves as it is."""
        self._age = timers._made = timers._made + 1
        self._fired = 0
        self._stopped_at: float | None = None
        self._put_off = False
        """Whether it has been suspended since it took that place."""
        self._shelved = False
        """Whether it is out of the queue, because its turn came in suspension."""
        timers.count += 1
        Handle.__init__(self, owner)

    @property
    def remaining(self) -> float:
        """Seconds until the next call, or 0 once the timer has ended."""
        now = self._timers._now() if self._stopped_at is None else self._stopped_at
        return max(self._next_time() - now, 0.0) if self._alive else 0.0

    def _next_time(self) -> float:
        return self._start + (self._fired + 1) * self._interval

    def _follow_suspension(self) -> None:
        now = self._timers._now()
        if self._stopped_at is not None:
            self._start += now - self._stopped_at
        self._stopped_at, self._put_off = now if self._suspensions else None, True
        if self._shelved and not self._suspensions:
            self._due, self._put_off, self._shelved = self._next_time(), False, False
            self._timers._queue(self)

    def _release(self) -> None:
        self._callback = None
        self._timers.count -= 1
        if self._fired != self._times:
            self._timers._note_cancelled()


class Timers:
    """Fires each timer once for each interval that has passed, in order of time and then of age."""

    def __init__(self, now: Callable[[], float], faults: Faults) -> None:
        self.held = False
        """While this is true, timers that are due wait."""
        self.count = 0
        self.probe: Probe | None = None
        self._now = now
        self._faults = faults
        self._made = self._cancelled = 0
        self._slots: dict[float, list[Timer]] = {}
        self._starts: list[float] = []
        """Of the slots, as a heap."""
        self._soonest = inf
        """None in a slot is due before this."""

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
            self._queue(timer)
        return timer

    def fire(self, now: float) -> None:
        now += SLACK
        if now < self._soonest or self.held:
            return
        ready = self._take_due(now)
        again: list[_Turn] = []  # A heap of those that have had a turn, and are due once more.
        try:
            while (ready or again) and not self.held:
                timer = _first_of_both(ready, again) if again else ready.pop()
                if (callback := timer._callback) is None or timer._put_off:
                    self._pass_over(timer, again, now)
                    continue
                if self.probe is not None:
                    callback = self.probe.timed(callback, "timer", timer._owner)
                timer._fired = fired = timer._fired + 1
                if fired == timer._times:
                    timer.cancel()
                else:
                    timer._due = due = timer._start + (fired + 1) * timer._interval
                    if due > now:
                        self._queue(timer)
                    else:
                        heappush(again, (due, timer._age, timer))
                try:
                    callback()
                except Exception as error:
                    self._faults.report(error, "running a timer")
        finally:
            for timer in ready + [timer for _, _, timer in again]:
                self._queue(timer)

    def cancel_all(self) -> None:
        for timer in list(chain(*self._slots.values())):
            timer.cancel()

    def _pass_over(self, timer: Timer, again: list[_Turn], now: float) -> None:
        """Its turn has come, but it has been cancelled or suspended since it took its place."""
        if timer._suspensions or not timer._alive:
            timer._shelved = True
            return
        timer._due, timer._put_off = timer._next_time(), False
        if timer._due > now:
            self._queue(timer)
        else:
            heappush(again, (timer._due, timer._age, timer))

    def _queue(self, timer: Timer) -> None:
        due = timer._due
        start = due - due % _SLOT
        if (slot := self._slots.get(start)) is not None:
            slot.append(timer)
        else:
            self._slots[start] = [timer]
            heappush(self._starts, start)
        if due < self._soonest:
            self._soonest = due

    def _take_due(self, now: float) -> list[Timer]:
        """The first to be called is last."""
        starts, taken = self._starts, []
        while starts and starts[0] <= now:
            taken += self._slots.pop(heappop(starts))
        self._soonest = starts[0] if starts else inf
        taken.sort(key=_AGE)  # Two sorts by a number are quicker than one by a pair.
        taken.sort(key=_DUE)
        count = bisect_right(taken, now, key=_DUE)
        for timer in taken[count:]:
            self._queue(timer)
        return taken[:count][::-1]

    def _note_cancelled(self) -> None:
        """Sweeps cancelled timers out of the slots before they outnumber the rest."""
        self._cancelled += 1
        if self._cancelled > self.count + 64:
            living = [timer for slot in self._slots.values() for timer in slot if timer._alive]
            self._slots, self._starts, self._cancelled = {}, [], 0
            for timer in living:
                self._queue(timer)


def _first_of_both(ready: list[Timer], again: list[_Turn]) -> Timer:
    if ready and (ready[-1]._due, ready[-1]._age) < again[0]:
        return ready.pop()
    return heappop(again)[2]
