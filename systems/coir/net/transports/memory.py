"""The null transport. It joins the engines of one process, and needs no socket."""

import errno
import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from coir.net.endpoint import Address
from coir.net.transports.connection import READ_SIZE, WINDOW, Connection
from coir.net.transports.identity import Identity
from coir.net.transports.simulation import Conditions, DelayQueue
from coir.net.transports.transport import Acceptor, Transport

_listening: dict[int, "_MemoryAcceptor"] = {}
"""By port. The whole process shares it, as programs share the operating system's ports."""


class MemoryTransport(Transport):
    """Only the port of an address counts."""

    def dial(self, address: Address) -> Connection:
        if address.port not in _listening:
            raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")
        to_client, to_server = _Pipe(), _Pipe()
        _listening[address.port].waiting.append((to_server, to_client))
        return _MemoryConnection(self, to_client, to_server, self.poller.conditions)

    def listen(self, identity: Identity | None, admit: Callable[[Connection], object]) -> Acceptor:
        return _MemoryAcceptor(self, admit)


@dataclass
class _Pipe:
    """One direction of a connection. Like a socket's buffer, it takes no more once it is full."""

    data: bytearray = field(default_factory=bytearray)
    ended: bool = False


class _MemoryConnection(Connection):
    def __init__(self, transport: Transport, incoming: _Pipe, outgoing: _Pipe, conditions: Conditions):
        super().__init__(transport.poller, transport.endpoint, (transport.endpoint.address.host, 0))
        self._incoming, self._outgoing = incoming, outgoing
        self._delayed_in = DelayQueue(conditions, stream=True)
        self._delayed_out = DelayQueue(conditions, stream=True)
        self._unsent = bytearray()
        self._finishing = False

    @property
    def backlog(self) -> int:
        return len(self._unsent) + self._delayed_out.size

    def write(self, data: bytes) -> None:
        self._delayed_out.put(data, self.poller.now)

    def finish(self) -> None:
        self._finishing = True

    def poll(self, now: float) -> None:
        if not self.is_open:
            self.mark_open()
        waiting, allowed = self._incoming.data, self.poller.max_read
        while allowed > 0:
            if chunk := bytes(waiting[: min(allowed, READ_SIZE, WINDOW - self._delayed_in.size)]):
                del waiting[: len(chunk)]
                allowed -= len(chunk)
                self._delayed_in.put(chunk, now)
            self.feed(b"".join(self._delayed_in.take(now)))
            if not (chunk and self.poller.within_budget):
                break
        if self._incoming.ended and not (waiting or self._delayed_in.size):
            self.feed_end()

    def flush(self, now: float) -> None:
        self._unsent += b"".join(self._delayed_out.take(now))
        room = WINDOW - len(self._outgoing.data)
        self._outgoing.data += self._unsent[:room]
        del self._unsent[:room]
        if self._finishing and not self.backlog:
            self._outgoing.ended = True

    def release(self) -> None:
        self._outgoing.ended = True


class _MemoryAcceptor:
    def __init__(self, transport: Transport, admit: Callable[[Connection], object]) -> None:
        free_ports = (port for port in itertools.count(49152) if port not in _listening)
        self.port = transport.endpoint.address.port or next(free_ports)
        if self.port in _listening:
            raise OSError(errno.EADDRINUSE, "Address already in use")
        self.waiting: deque[tuple[_Pipe, _Pipe]] = deque()
        """The incoming and outgoing pipes of each connection that is not yet accepted."""
        self._transport, self._admit = transport, admit
        _listening[self.port] = self
        transport.poller.add(self)

    def poll(self, now: float) -> None:
        while self.waiting:
            self._admit(_MemoryConnection(self._transport, *self.waiting.popleft(), Conditions()))

    def flush(self, now: float) -> None:
        """The connections flush themselves."""

    def close(self) -> None:
        del _listening[self.port]
        self._transport.poller.remove(self)
        for _, outgoing in self.waiting:
            outgoing.ended = True
