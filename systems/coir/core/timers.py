"""Callbacks at set times. A frame in which none is due costs one comparison."""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import chain

from coir.core.awaiting import refuse_async
from coir.core.clock import SLACK
from coir.core.errors import BadValueError
from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import Probe

MIN_INTERVAL = 0.0001
_SLOT = 1 / 128
"""Seconds. Each such stretch of time has a heap of its own, so a turn costs no more among many timers."""

_Turn = tuple[float, int, "Timer"]
"""When a timer is due, and its age."""


class Timer(Handle):
    __slots__ = (
        "_callback",
        "_due",
        "_fired",
        "_interval",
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
        self._start = timers._now()
        self._due = self._start + interval
        self._fired = 0
        self._stopped_at: float | None = None
        self._shelved: int | None = None
        """Its age, while it is out of the queue because it came due in suspension."""
        timers.count += 1
        Handle.__init__(self, owner)

    @property
    def remaining(self) -> float:
        """Seconds until the next call, or 0 once the timer has ended."""
        now = self._timers._now() if self._stopped_at is None else self._stopped_at
        return max(self._due - now, 0.0) if self._alive else 0.0

    def _follow_suspension(self) -> None:
        now = self._timers._now()
        if self._stopped_at is not None:
            self._start += now - self._stopped_at
            self._due = self._start + (self._fired + 1) * self._interval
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
        self._made = 0
        self._slots: dict[float, list[_Turn]] = {}
        self._starts: list[float] = []
        """Of the slots, as a heap."""
        self._queued = 0
        self._added: list[_Turn] = []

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
        self._made += 1
        self._added.append((timer._due, self._made, timer))
        return timer

    def fire(self, now: float) -> None:
        if self._added:
            self._admit()
        now += SLACK
        slots, starts = self._slots, self._starts
        while starts and starts[0] <= now:
            slot = slots[starts[0]]
            while slot and slot[0][0] <= now:
                if self._held():
                    return
                self._take_turn(*heappop(slot))
            if slot:
                return
            del slots[heappop(starts)]

    def cancel_all(self) -> None:
        for _, _, timer in list(chain(self._added, *self._slots.values())):
            timer.cancel()

    def _take_turn(self, due: float, age: int, timer: Timer) -> None:
        self._queued -= 1
        if (callback := timer._callback) is None or timer._suspensions:
            timer._shelved = age
            return
        if due < timer._due:  # A suspension has put it off.
            self._queue((timer._due, age, timer))
            return
        if self.probe is not None:
            callback = self.probe.timed(callback, "timer", timer._owner)
        timer._fired += 1
        if timer._fired == timer._times:
            timer.cancel()
        else:
            timer._due = timer._start + (timer._fired + 1) * timer._interval
            self._queue((timer._due, age, timer))
        try:
            callback()
        except Exception as error:
            self._faults.report(error, "running a timer")

    def _queue(self, turn: _Turn) -> None:
        self._queued += 1
        start = turn[0] - turn[0] % _SLOT
        if start in self._slots:
            heappush(self._slots[start], turn)
        else:
            self._slots[start] = [turn]
            heappush(self._starts, start)

    def _admit(self) -> None:
        """Takes in the new timers, and sweeps out cancelled ones before they outnumber the rest."""
        added, self._added = self._added, []
        if self._queued > 2 * self.count + 64:
            added += [turn for slot in self._slots.values() for turn in slot if turn[2].alive]
            self._slots, self._starts, self._queued = {}, [], 0
        for turn in added:
            self._queue(turn)
