"""Polls one engine's connections and channels in each frame, within a budget."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from pathlib import Path
from time import perf_counter  # On Windows, monotonic() moves in steps of 16 ms.
from typing import Any, Protocol, TypeVar

from coir.net.arrivals import Arrival
from coir.net.transports.buffers import MemPool
from coir.net.transports.simulation import Conditions


class Pollable(Protocol):
    def poll(self, now: float) -> None:
        """Runs at the start of a frame, to read and to check time-outs."""

    def flush(self, now: float) -> None:
        """Runs at the end of a frame, to write."""


class Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=Closable)


class Poller:
    """It also holds what the transports of one engine share."""

    def __init__(self, post: Callable[[Arrival], object], user_dir: Path | None) -> None:
        self.post = post
        """Puts an arrival in the engine's inbox."""
        self.user_dir = user_dir
        self.pool = MemPool()
        self.conditions = Conditions()
        self.budget = 0.0
        """Seconds that one poll may spend on reading."""
        self.max_read = 0
        """Bytes that one poll may read from one connection."""
        self.max_packets = self.packets_read = 0
        self.channels: dict[Pollable, None] = {}
        """The real-time side of each link. They are polled after the connections, and flushed before."""
        self.accepted_numbers = itertools.count(-1, -1)
        self.now = self._deadline = perf_counter()
        self._pollables: dict[Pollable, None] = {}
        self._shared: dict[object, Any] = {}

    @property
    def within_budget(self) -> bool:
        """Whether this frame may start another read."""
        return self.packets_read < self.max_packets and perf_counter() < self._deadline

    @property
    def is_idle(self) -> bool:
        return not (self.channels or self._pollables)

    def add(self, pollable: Pollable) -> None:
        """Polls and flushes it in each frame, after those that were added before it."""
        self._pollables[pollable] = None

    def remove(self, pollable: Pollable) -> None:
        del self._pollables[pollable]

    def shared(self, kind: Callable[[Poller], C]) -> C:
        """This engine's one `kind(poller)`, such as a selector. It is closed when the network stops."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        instance: C = self._shared[kind]
        return instance

    def update_time(self) -> None:
        self.now = perf_counter()

    def poll(self) -> None:
        self.update_time()
        self._deadline, self.packets_read = self.now + self.budget, 0
        for group in (self._pollables, self.channels):
            for each in list(group):
                if each in group:
                    each.poll(self.now)

    def flush(self) -> None:
        self.update_time()
        for group in (self.channels, self._pollables):
            for each in list(group):
                if each in group:
                    each.flush(self.now)

    def close(self) -> None:
        for instance in self._shared.values():
            instance.close()
