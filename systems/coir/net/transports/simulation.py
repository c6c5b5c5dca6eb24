"""A bad network, on purpose. It acts on the side that connects, in both directions."""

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


class Lag:
    """Holds bytes back. In a stream nothing is lost or overtaken: a loss stalls it, as in TCP."""

    def __init__(self, conditions: Conditions, *, stream: bool) -> None:
        self.held = 0
        self._conditions = conditions
        self._stream = stream
        self._heap: list[tuple[float, int, bytes]] = []
        self._ages = itertools.count()
        self._latest = 0.0

    @property
    def active(self) -> bool:
        bad = self._conditions
        return bool(self._heap or bad.delay_ms or bad.jitter_ms or bad.loss or bad.reorder)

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
            due = self._latest = max(due, self._latest)
        self.held += len(data)
        heapq.heappush(self._heap, (due, next(self._ages), data))

    def take(self, now: float) -> list[bytes]:
        due = []
        while self._heap and self._heap[0][0] <= now:
            due.append(heapq.heappop(self._heap)[2])
        self.held -= sum(map(len, due))
        return due
