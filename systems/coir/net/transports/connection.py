"""What TCP, TLS and QUIC have in common: one attempt at a stream of packets, from its opening to its end."""

from typing import NamedTuple, Protocol

from coir.net.endpoint import Endpoint
from coir.net.transports.buffers import MemNode
from coir.net.transports.poller import Poller

WINDOW = 1 << 18
"""A connection is given no more to send while this many bytes wait in it."""
READ_SIZE = 1 << 16
"""The budget is looked at each time that this many bytes have been read."""
PEER_CLOSED = "the peer closed the connection"

Latest = dict[tuple[int, int], bytes]
"""Bodies by packet id and key."""


class Failure(NamedTuple):
    reason: str
    final: bool = False
    """Whether trying again is pointless, as with a wrong certificate."""


class User(Protocol):
    def opened(self) -> None: ...
    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None: ...
    def received_latest(self, ids: list[int], bodies: list[bytes]) -> None: ...
    def failed(self, failure: Failure) -> None: ...


class Connection:
    """Tells its user nothing after it is closed, and nothing from within its constructor."""

    user: User

    def __init__(self, poller: Poller, endpoint: Endpoint, address: tuple[str, int]) -> None:
        self.address = address
        self.is_open = self.is_closed = False
        self.heard_at = poller.now
        self._poller = poller
        self._endpoint = endpoint
        self._node: MemNode | None = None
        self._needed = 1

    @property
    def backlog(self) -> int:
        """Bytes that were written, and have not yet left."""
        raise NotImplementedError

    def write(self, data: bytes) -> None:
        raise NotImplementedError

    def write_latest(self, latest: Latest) -> None:
        """Only for a transport that has datagrams."""
        raise NotImplementedError

    def finish(self) -> None:
        """Tells the peer, after all that was written, that no more will come."""
        raise NotImplementedError

    def flush(self, now: float) -> None:
        raise NotImplementedError

    def close(self) -> None:
        if not self.is_closed:
            self.is_open, self.is_closed = False, True
            self._give_back()
            self._release()

    def fail(self, reason: str, *, final: bool = False) -> None:
        if not self.is_closed:
            self.close()
            self.user.failed(Failure(reason, final))

    def _release(self) -> None:
        raise NotImplementedError

    def _open(self) -> None:
        self.is_open = True
        self.user.opened()

    def _buffer(self) -> MemNode:
        if self._node is None:
            self._node = self._poller.pool.take()
        return self._node

    def _take_in(self, data: bytes) -> None:
        if data and not self.is_closed:
            self._buffer().append(data)
            self._hand_over()

    def _hand_over(self) -> None:
        """Gives the user each whole packet in the buffer."""
        self.heard_at = self._poller.now
        node = self._buffer()
        if len(node) < self._needed:
            return
        ids, bodies, used, self._needed, problem = self._endpoint.frame.split(node.unread())
        node.read += used
        self._poller.packets += len(ids)
        if not node:
            self._give_back()
        if ids:
            self.user.received(ids, bodies, used)
        if problem:
            self.fail(problem, final=True)

    def _give_back(self) -> None:
        if self._node is not None:
            self._poller.pool.give_back(self._node)
            self._node = None


def explain(error: OSError) -> str:
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]
