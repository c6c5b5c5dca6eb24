"""The sending side of a link: a frame's packets, gathered into one batch."""

from __future__ import annotations

from time import perf_counter
from typing import Any

from coir.core.errors import BadValueError
from coir.core.lifetime import Handle
from coir.net.connection import Latest
from coir.net.endpoint import Endpoint
from coir.net.errors import NetError, QueueFullError
from coir.net.journal import Journal
from coir.net.latest import MAX_LATEST
from coir.net.messages import Messages
from coir.net.traffic import Tallies, Tally
from coir.net.wire import Wire

_MOST_KEYS = 1 << 14


class _Lane:
    """The packets of one id. While their size stays the same they share a header, and are only counted."""

    __slots__ = ("count", "header", "size", "tally")

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.size, self.header, self.count = -1, b"", 0

    def settle(self) -> None:
        self.tally.packets += self.count
        self.tally.bytes += self.count * self.size
        self.count = 0


class Sender(Handle):
    """The base of Link."""

    def __init__(
        self, endpoint: Endpoint, messages: Messages, journal: Journal, wire: Wire | None, session: bool
    ) -> None:
        frame = endpoint.frame
        self.endpoint = endpoint
        self.name = endpoint.name
        self.is_session = session
        self._messages, self._journal, self._wire = messages, journal, wire
        self._header, self._counted, self._max_body = frame.header, frame.counted, frame.max_body
        self._envelope = frame.max_id - 1 if session else None
        self._max_id = frame.max_id - 2 if session else frame.max_id
        self._batch = bytearray()
        self._too_late = b""
        """What was sent after the wire had ended, and before the link heard of that."""
        self._latest: Latest = {}
        self._limit = int(endpoint.max_queue_mb * 2**20)
        self._flushed = self._confirmed = 0
        self._room = self._limit - frame.header_size
        """How large the batch and one more body may be together. It is negative once the link is closed."""
        self._sent = Tallies()
        self._lanes: dict[int, _Lane] = {}
        self._was_congested = False
        super().__init__()

    @property
    def queued(self) -> int:
        """Bytes that were sent and are still held."""
        return self._flushed - self._confirmed + len(self._batch)

    @property
    def congested(self) -> bool:
        """True from when the queue is half full. Hold back until LinkDrained."""
        return self.queued * 2 >= self._limit

    def send(self, what: Any, body: bytes = b"") -> None:
        """Queues a message, or a packet id and its body. They arrive whole, once and in order."""
        if type(what) is not int or type(body) is not bytes:
            what, body = self._encode(what, body)
        try:
            lane = self._lanes[what]
        except KeyError:
            lane = self._lanes[what] = _Lane(self._sent[self._allowed(what)])
        size, batch = len(body), self._batch
        if size != lane.size:
            if size > self._max_body:
                raise self._refusal(size)
            lane.settle()
            lane.size, lane.header = size, self._header(size + self._counted, what)
        if len(batch) + size > self._room:
            raise self._refusal(size)
        batch += lane.header
        batch += body
        lane.count += 1

    def send_latest(self, what: Any, body: bytes = b"", *, key: int = 0) -> None:
        """For what is soon out of date. It may be lost, and never follows a newer one of its id and `key`."""
        id, body = self._encode(what, body)
        if not self._alive:
            raise self._refusal(0)
        if len(body) > (most := min(MAX_LATEST, self._max_body)):
            raise BadValueError(f"{len(body)} bytes are too many for send_latest", f"The most is {most}.")
        if not (isinstance(key, int) and 0 <= key < 2**32 and id < 2**32):
            raise BadValueError(f"{key!r} cannot be a key", "Give a whole number from 0 to 4,294,967,295.")
        if len(self._latest) >= _MOST_KEYS and (id, key) not in self._latest:
            raise QueueFullError(f"send_latest was given {_MOST_KEYS} keys in a frame", "Send fewer.")
        self._latest[id, key] = body

    def _encode(self, what: Any, body: Any = b"") -> tuple[int, bytes]:
        if not isinstance(what, int):
            start = perf_counter()
            id, body = self._messages.encode(what)
            self._sent[id].seconds += perf_counter() - start
            return self._allowed(id), body
        if not (isinstance(body, bytes | bytearray | memoryview) or hasattr(body, "__bytes__")):
            raise BadValueError(f"A body cannot be a {type(body).__name__}", "Give bytes, or an EPacket.")
        return self._allowed(int(what)), bytes(body)

    def _allowed(self, id: int) -> int:
        if not 0 <= id <= self._max_id:
            raise BadValueError(f"{id} cannot be a packet id on this link", f"Use 0 to {self._max_id}.")
        return id

    def _send_envelope(self, envelope: bytes, counted_as: int) -> None:
        assert self._envelope is not None
        if len(envelope) > self._max_body or len(self._batch) + len(envelope) > self._room:
            raise self._refusal(len(envelope))
        self._batch += self.endpoint.frame.pack(self._envelope, envelope)
        self._sent.count(counted_as, len(envelope))

    def _refusal(self, size: int) -> Exception:
        if not self._alive:
            return NetError(f"The link to {self.name} is closed", "Check link.alive, or connect again.")
        if size > self._max_body:
            remedy = "Send it in parts, or raise network.max_packet_kb on both sides."
            return BadValueError(f"A packet of {size:,} bytes is larger than {self._max_body:,}", remedy)
        self._was_congested = True
        remedy = "Hold back while link.congested, or raise network.max_queue_mb."
        return QueueFullError(f"{self.queued:,} bytes are already waiting for {self.name}", remedy)

    def _flush(self, is_up: bool) -> None:
        if self._latest:
            latest, self._latest = self._latest, {}
            if is_up and not self.congested:
                self._flush_latest(latest)
        if self._batch:
            batch, self._batch = bytes(self._batch), bytearray()
            self._journal.note_sent(self, batch)
            self._flushed += len(batch)
            self._room -= len(batch)
            self._was_congested |= self.congested
            if self._is_too_late():
                self._too_late += batch
            elif self._wire:
                self._wire.send(batch)

    def _is_too_late(self) -> bool:
        return self._wire is not None and self._wire.is_ended

    def _flush_latest(self, latest: Latest) -> None:
        """In datagrams where there are any, and else at the end of the batch."""
        if self.endpoint.address.scheme == "quic":
            for (id, _), body in latest.items():
                self._sent.count(id, len(body))
            self._journal.note(self, "sent", (id for id, _ in latest), latest.values())
            if self._wire:
                self._wire.send_latest(latest)
            return
        for (id, _), body in latest.items():
            if len(self._batch) + len(body) > self._room:
                break
            self._batch += self.endpoint.frame.pack(id, body)
            self._sent.count(id, len(body))
