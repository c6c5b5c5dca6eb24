"""The one selector, and what the outer half shares."""

import itertools
import selectors
import sys
from collections.abc import Callable
from socket import socket
from time import perf_counter  # On Windows, monotonic() moves in steps of 16 ms.
from typing import Protocol

from coir.backends.sockets.linger import Linger
from coir.net.arrivals import Arrival
from coir.net.transports.buffers import MemPool
from coir.net.transports.simulation import Conditions

_MOST_SELECTED = 500
"""Windows has only select(), which fails past 512 sockets."""


class Pollable(Protocol):
    def poll(self, now: float) -> None:
        """Runs after the sockets were read."""

    def flush(self, now: float) -> None: ...


class Poller:
    def __init__(self, tell: Callable[[Arrival], object]) -> None:
        self.tell = tell
        self.pool = MemPool()
        self.conditions = Conditions()
        self.budget = 0.0
        """Seconds that a poll may spend on reading."""
        self.max_read = 0
        """Bytes that a poll takes from one socket."""
        self.max_packets = self.packets = 0
        """How many packets end a poll, and how many this one has read."""
        self.wires: dict[Pollable, None] = {}
        self.connections: dict[Pollable, None] = {}
        self.linger = Linger()
        self.accepted_numbers = itertools.count(-1, -1)
        self.now = self._deadline = perf_counter()
        self._selector = selectors.DefaultSelector()
        self._turn = 0

    @property
    def within_budget(self) -> bool:
        return self.packets < self.max_packets and perf_counter() < self._deadline

    @property
    def is_full(self) -> bool:
        return sys.platform == "win32" and len(self._selector.get_map()) >= _MOST_SELECTED

    def wake(self) -> None:
        """Time-outs that are set between two frames start from now."""
        self.now = perf_counter()

    def watch(self, sock: socket, ready: Callable[[], object], *, for_writing: bool = False) -> None:
        change = self._selector.modify if sock in self._selector.get_map() else self._selector.register
        change(sock, selectors.EVENT_WRITE if for_writing else selectors.EVENT_READ, ready)

    def close_socket(self, sock: socket, *, linger: float = 0) -> None:
        """With `linger`, the peer has that many seconds to read what was sent."""
        if sock in self._selector.get_map():
            self._selector.unregister(sock)
        if linger:
            self.linger.add(sock, self.now + linger)
        else:
            sock.close()

    def poll(self) -> None:
        self.now = now = perf_counter()
        self._deadline, self.packets = now + self.budget, 0
        if self._selector.get_map() and (ready := self._selector.select(0)):
            # What the budget leaves unread waits in the kernel, and another socket goes first next time.
            self._turn = turn = (self._turn + 1) % len(ready)
            for key, _ in ready[turn:] + ready[:turn]:
                key.data()
                if not self.within_budget:
                    break
        for part in (*self.connections, *self.wires):
            part.poll(now)
        if self.linger:
            self.linger.poll(now)

    def flush(self) -> None:
        self.now = now = perf_counter()
        for part in (*self.wires, *self.connections):
            part.flush(now)

    def close(self) -> None:
        self._selector.close()
        self.linger.close()
