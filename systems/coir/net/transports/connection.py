"""The base of every transport's connections: one stream of packets, from its opening to its end."""

from typing import NamedTuple

from coir.net.endpoint import Endpoint
from coir.net.transports.buffers import MemNode
from coir.net.transports.poller import Poller

WINDOW = 1 << 18
"""A connection is given no more to send while this many bytes wait in it."""
READ_SIZE = 1 << 16
"""The poller's budget is checked each time that this many bytes have been read."""
PEER_CLOSED = "the peer closed the connection"

Latest = dict[tuple[int, int], bytes]
"""The bodies that were given to `send_latest`, by packet id and key."""


class Failure(NamedTuple):
    reason: str
    final: bool = False
    """Whether trying again is pointless, as with a wrong certificate."""


class ConnectionHandler:
    """Receives a connection's events, and ignores those that it does not override."""

    def opened(self) -> None:
        """The connection can be written to."""

    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None:
        """Packets came in the stream. `size` is their total in bytes, with the headers."""

    def received_latest(self, ids: list[int], bodies: list[bytes]) -> None:
        """Packets came in a datagram."""

    def failed(self, failure: Failure) -> None:
        """The connection has closed, and not because the handler closed it."""


class Connection:
    """A subclass implements `write` and `finish`, and reports by `mark_open`, `feed`, `feed_end` and `fail`.

    It reports only while the poller polls or flushes, and so never from its constructor.
    """

    handler: ConnectionHandler

    def __init__(self, poller: Poller, endpoint: Endpoint, address: tuple[str, int]) -> None:
        """`address` is the peer's host and port. The connection is polled from now until it is closed."""
        self.poller = poller
        self.endpoint = endpoint
        self.address = address
        self.is_open = self.is_closed = False
        self.received_at = poller.now
        self._buffer: MemNode | None = None
        self._needed = 1
        """How many bytes the buffer must hold before it is worth splitting again."""
        poller.add(self)

    # What a transport implements

    @property
    def backlog(self) -> int:
        """How many of the bytes that were written have not yet left."""
        return 0

    def write(self, data: bytes) -> None:
        """Takes all of `data` for sending, without blocking."""
        raise NotImplementedError

    def write_latest(self, latest: Latest) -> None:
        """Sends in datagrams. It is called only if the transport has them."""
        raise NotImplementedError

    def finish(self) -> None:
        """Ends the outgoing stream, after all that was written."""
        raise NotImplementedError

    def poll(self, now: float) -> None:
        """Runs at the start of each frame."""

    def flush(self, now: float) -> None:
        """Runs at the end of each frame."""

    def release(self) -> None:
        """Frees what the connection holds. It runs once, when the connection closes."""

    # What a transport calls

    def mark_open(self) -> None:
        if not self.is_closed:
            self.is_open = True
            self.handler.opened()

    def feed(self, data: bytes) -> None:
        """Takes the next bytes of the incoming stream, which can be cut anywhere."""
        if data and not self.is_closed:
            self._take_buffer().append(data)
            self._deliver()

    def feed_end(self) -> None:
        """The peer has ended the incoming stream."""
        self.fail(PEER_CLOSED if self._buffer is None else f"{PEER_CLOSED} within a packet")

    def fail(self, reason: str, *, final: bool = False) -> None:
        """Closes the connection, and tells the handler why."""
        if not self.is_closed:
            self.close()
            self.handler.failed(Failure(reason, final))

    def close(self) -> None:
        """The handler gets no event after this."""
        if not self.is_closed:
            self.is_open, self.is_closed = False, True
            self.poller.remove(self)
            self._return_buffer()
            self.release()

    def _take_buffer(self) -> MemNode:
        if self._buffer is None:
            self._buffer = self.poller.pool.take()
        return self._buffer

    def _return_buffer(self) -> None:
        if self._buffer is not None:
            self.poller.pool.give_back(self._buffer)
            self._buffer = None

    def _deliver(self) -> None:
        """Gives the handler each whole packet in the buffer."""
        self.received_at = self.poller.now
        buffer = self._take_buffer()
        if len(buffer) < self._needed:
            return
        ids, bodies, used, self._needed, problem = self.endpoint.framing.split(buffer.unread())
        buffer.read += used
        self.poller.packets_read += len(ids)
        if not buffer:
            self._return_buffer()
        if ids:
            self.handler.received(ids, bodies, used)
        if problem:
            self.fail(problem, final=True)


def explain(error: OSError) -> str:
    """The error's text, worded to continue a sentence."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]
