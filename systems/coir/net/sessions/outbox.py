"""What a link has sent, kept until its delivery is confirmed."""

from collections import deque

from coir.net.arrivals import Packet
from coir.net.transports.framing import Framing


class Outbox:
    """Holds batches of whole frames.

    `confirmed`, `taken` and `end` count bytes from the session's start: those that the peer has confirmed,
    those that were given to a connection, and all that were added.
    """

    def __init__(self) -> None:
        self.confirmed = self.taken = self.end = 0
        self._start = 0
        self._taken: deque[bytes] = deque()
        self._waiting: deque[bytes] = deque()

    @property
    def has_more(self) -> bool:
        return bool(self._waiting)

    def add(self, batch: bytes) -> None:
        self._waiting.append(batch)
        self.end += len(batch)

    def take(self) -> bytes:
        self._taken.append(batch := self._waiting.popleft())
        self.taken += len(batch)
        return batch

    def confirm(self, position: int) -> None:
        self.confirmed = max(self.confirmed, position)
        while self._taken and self._start + len(self._taken[0]) <= position:
            self._start += len(self._taken.popleft())

    def rewind(self) -> None:
        """What was taken and not confirmed will be taken again."""
        if self._taken:
            self._taken[0] = self._taken[0][self.confirmed - self._start :]
            self._waiting.extendleft(reversed(self._taken))
            self._taken.clear()
        self._start = self.taken = self.confirmed

    def unconfirmed(self, framing: Framing) -> list[Packet]:
        """Each packet of which any byte is not confirmed."""
        data = b"".join((*self._taken, *self._waiting))
        rest = framing.split(data[framing.split(data[: self.confirmed - self._start]).used :])
        return list(map(Packet, rest.ids, rest.bodies))
