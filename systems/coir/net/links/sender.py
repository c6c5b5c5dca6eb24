"""The sending side of a link: a frame's packets, gathered into one batch."""

from __future__ import annotations

from collections.abc import Mapping
from time import perf_counter
from typing import Any

from coir.core.errors import BadValueError
from coir.core.lifetime import Handle
from coir.net.endpoint import Endpoint
from coir.net.errors import NetError, QueueFullError
from coir.net.links.journal import Journal
from coir.net.links.messages import Messages
from coir.net.links.traffic import Tallies
from coir.net.sessions.wire import Wire
from coir.net.transports.connection import Latest
from coir.net.transports.latest import MAX_LATEST

_MOST_KEYS = 1 << 14

_Outlet = tuple[Mapping[int, bytes], list[int]]
"""For the packets of one id: the headers that are known, by the body's size, and its tally's sizes."""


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
        self._frame, self._header_size, self._max_body = frame, frame.header_size, frame.max_body
        self._envelope = frame.max_id - 1 if session else None
        self._max_id = frame.max_id - 2 if session else frame.max_id
        self._batch: list[bytes] = []
        self._too_late = b""
        """What was sent after the wire had ended, and before the link heard of that."""
        self._latest: Latest = {}
        self._limit = int(endpoint.max_queue_mb * 2**20)
        self._queued = self._confirmed = 0
        self._most_queued = self._limit
        """It is negative once the link is closed."""
        self._sent = Tallies()
        self._outlets: dict[int, _Outlet] = {}
        self._was_congested = False
        super().__init__()

    @property
    def queued(self) -> int:
        """Bytes that were sent and are still held."""
        return self._queued

    @property
    def congested(self) -> bool:
        """True from when the queue is half full. Hold back until LinkDrained."""
        return self.queued * 2 >= self._limit

    def send(self, what: Any, body: bytes = b"") -> None:
        """Queues a message, or a packet id and its body. They arrive whole, once and in order."""
        if type(what) is not int or type(body) is not bytes:
            what, body = self._encode(what, body)
        try:
            headers, sizes = self._outlets[what]
        except KeyError:
            headers, sizes = self._new_outlet(what)
        size = len(body)
        header = headers.get(size) or self._new_header(what, size)
        queued = self._queued + (self._header_size + size)
        if queued > self._most_queued:
            raise self._refusal(size)
        self._queued = queued
        self._batch.append(header)
        self._batch.append(body)
        sizes.append(size)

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

    def _new_outlet(self, id: int) -> _Outlet:
        tally = self._sent[self._allowed(id)]
        outlet = self._outlets[id] = self._frame.known_headers(id), tally.sizes
        return outlet

    def _new_header(self, id: int, size: int) -> bytes:
        if size > self._max_body:
            raise self._refusal(size)
        return self._frame.header(id, size)

    def _send_envelope(self, envelope: bytes, counted_as: int) -> None:
        assert self._envelope is not None
        if not self._add(self._envelope, envelope, counted_as):
            raise self._refusal(len(envelope))

    def _add(self, id: int, body: bytes, counted_as: int) -> bool:
        """For what is not a plain packet. Returns whether there was room."""
        queued = self._queued + self._header_size + len(body)
        if len(body) > self._max_body or queued > self._most_queued:
            return False
        self._queued = queued
        self._batch.append(self._frame.pack(id, body))
        self._sent.count(counted_as, len(body))
        return True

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
            self._sent.noted(len(self._batch))
            batch, self._batch = b"".join(self._batch), []
            self._journal.note_sent(self, batch)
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
            if not self._add(id, body, id):
                break
