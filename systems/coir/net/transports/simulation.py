"""Simulates a bad network. It acts on the side that connects, in both directions."""

import heapq
import itertools
from dataclasses import dataclass, field
from random import Random

_RESEND_TIME = 0.2
_OVERTAKING_TIME = 0.03


@dataclass
class Conditions:
    """Follows the variables under `network.simulate`."""

    delay_ms: float = 0
    jitter_ms: float = 0
    loss: float = 0
    reorder: float = 0
    random: Random = field(default_factory=Random)


class DelayQueue:
    """Delays, drops and reorders datagrams. A stream keeps all its bytes in order, and a loss stalls it."""

    def __init__(self, conditions: Conditions, *, stream: bool) -> None:
        self.size = 0
        """How many bytes are waiting."""
        self._conditions = conditions
        self._stream = stream
        self._heap: list[tuple[float, int, bytes]] = []
        self._order = itertools.count()
        self._last_due = 0.0

    @property
    def active(self) -> bool:
        current = self._conditions
        return bool(self._heap or current.delay_ms or current.jitter_ms or current.loss or current.reorder)

    def put(self, data: bytes, now: float) -> None:
        conditions, random = self._conditions, self._conditions.random
        due = now + (conditions.delay_ms + random.uniform(-1, 1) * conditions.jitter_ms) / 1000
        if random.random() < conditions.loss:
            if not self._stream:
                return
            due += _RESEND_TIME
        if random.random() < conditions.reorder:
            due += _OVERTAKING_TIME
        if self._stream:
            due = self._last_due = max(due, self._last_due)
        self.size += len(data)
        heapq.heappush(self._heap, (due, next(self._order), data))

    def take(self, now: float) -> list[bytes]:
        due = []
        while self._heap and self._heap[0][0] <= now:
            due.append(heapq.heappop(self._heap)[2])
        self.size -= sum(map(len, due))
        return due
