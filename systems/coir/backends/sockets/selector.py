"""The one selector that all the sockets of an engine share."""

import selectors
import sys
from collections.abc import Callable
from socket import socket

from coir.backends.sockets.linger import Linger
from coir.net.transports.poller import Poller

_MOST_SELECTED = 500
"""Windows has only select(), which fails past 512 sockets."""


class Selector:
    """It joins the poller with its first socket, so sockets are read before their connections are polled."""

    def __init__(self, poller: Poller) -> None:
        self._poller = poller
        self._selector = selectors.DefaultSelector()
        self._watched = self._selector.get_map()
        self._linger = Linger()
        self._first = 0

    @property
    def is_full(self) -> bool:
        return sys.platform == "win32" and len(self._watched) >= _MOST_SELECTED

    def watch(self, sock: socket, ready: Callable[[], object], *, for_writing: bool = False) -> None:
        """Calls `ready()` in each poll in which the socket can be read, or else written."""
        change = self._selector.modify if sock in self._watched else self._selector.register
        change(sock, selectors.EVENT_WRITE if for_writing else selectors.EVENT_READ, ready)
        self._poller.add(self)

    def close_socket(self, sock: socket, *, linger: float = 0) -> None:
        """With `linger`, the peer has that many seconds to read what was sent."""
        if sock in self._watched:
            self._selector.unregister(sock)
        if linger:
            self._linger.add(sock, self._poller.now + linger)
        else:
            sock.close()

    def poll(self, now: float) -> None:
        if self._watched and (ready := self._selector.select(0)):
            # What the budget leaves unread waits in the kernel, and another socket goes first next time.
            self._first = first = (self._first + 1) % len(ready)
            for key, _ in ready[first:] + ready[:first]:
                key.data()
                if not self._poller.within_budget:
                    break
        if self._linger:
            self._linger.poll(now)

    def flush(self, now: float) -> None:
        if not (self._watched or self._linger):
            self._poller.remove(self)

    def close(self) -> None:
        self._selector.close()
        self._linger.close()
