"""The sending side of a link: gathers a frame's packets into one batch."""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

from coir.core.errors import BadValueError
from coir.net.arrivals import Packet
from coir.net.endpoint import Endpoint
from coir.net.errors import NetError, QueueFullError
from coir.net.links.context import LinkContext
from coir.net.links.envelope import id_within
from coir.net.links.traffic import TrafficCounters
from coir.net.sessions.channel import Channel
from coir.net.transports.connection import Latest
from coir.net.transports.latest import MAX_LATEST

_MOST_LATEST_KEYS = 1 << 14


class Sender:
    def __init__(
        self, context: LinkContext, endpoint: Endpoint, channel: Channel | None, session: bool
    ) -> None:
        """There is no `channel` in a replay."""
        framing = endpoint.framing
        self.envelope_id = framing.max_id - 1 if session else None
        self.queued = 0
        self.counters = TrafficCounters()
        self._context, self._endpoint, self._channel = context, endpoint, channel
        self._framing, self._header_size, self._max_body = framing, framing.header_size, framing.max_body
        self._max_id = framing.max_id - 2 if session else framing.max_id
        self._limit = self._most_queued = int(endpoint.max_queue_mb * 2**20)
        """`_most_queued` is -1 once the link is closed, so one comparison also refuses a closed link."""
        self._confirmed = 0
        self._was_congested = False
        self._batch: list[bytes] = []
        self._latest: Latest = {}
        self._too_late = b""
        """What was sent after the channel had ended, and before the link learned of that."""
        self._by_id: dict[int, tuple[Mapping[int, bytes], list[int]]] = {}
        """For each packet id: its cached headers by body size, and its counter's list of sizes."""

    @property
    def congested(self) -> bool:
        return self.queued * 2 >= self._limit

    def send(self, what: Any, body: bytes = b"") -> None:
        """Queues a message, or a packet id and its body. They arrive whole, once and in order."""
        if type(what) is not int or type(body) is not bytes:
            what, body = self.encode(what, body)
        try:
            headers, sizes = self._by_id[what]
        except KeyError:
            sizes = self.counters[self.checked_id(what)].sizes
            headers = self._framing.known_headers(what)
            self._by_id[what] = headers, sizes
        size = len(body)
        header = headers.get(size) or self._new_header(what, size)
        # This repeats `_add`, since one more call for each packet makes a link about a tenth slower.
        queued = self.queued + (self._header_size + size)
        if queued > self._most_queued:
            raise self._refusal(size)
        self.queued = queued
        self._batch.append(header)
        self._batch.append(body)
        sizes.append(size)

    def send_latest(self, id: int, body: bytes, key: int) -> None:
        if self._most_queued < 0:
            raise self._refusal(0)
        if len(body) > (most := min(MAX_LATEST, self._max_body)):
            raise BadValueError(f"{len(body)} bytes are too many for send_latest", f"The most is {most}.")
        if not (isinstance(key, int) and 0 <= key < 2**32 and id < 2**32):
            raise BadValueError(f"{key!r} cannot be a key", "Give a whole number from 0 to 4,294,967,295.")
        if len(self._latest) >= _MOST_LATEST_KEYS and (id, key) not in self._latest:
            raise QueueFullError(f"send_latest was given {_MOST_LATEST_KEYS} keys in a frame", "Send fewer.")
        self._latest[id, key] = body

    def send_envelope(self, envelope: bytes) -> None:
        assert self.envelope_id is not None
        if not self._add(self.envelope_id, envelope, id_within(envelope)):
            raise self._refusal(len(envelope))

    def encode(self, what: Any, body: Any = b"") -> tuple[int, bytes]:
        """The checked packet id and body of a message, or of an id and anything that converts to bytes."""
        if not isinstance(what, int):
            start = perf_counter()
            id, body = self._context.messages.encode(what)
            self.counters[id].seconds += perf_counter() - start
            return self.checked_id(id), body
        if not (isinstance(body, bytes | bytearray | memoryview) or hasattr(body, "__bytes__")):
            raise BadValueError(f"A body cannot be a {type(body).__name__}", "Give bytes, or an EPacket.")
        return self.checked_id(int(what)), bytes(body)

    def checked_id(self, id: int) -> int:
        if not 0 <= id <= self._max_id:
            raise BadValueError(f"{id} cannot be a packet id on this link", f"Use 0 to {self._max_id}.")
        return id

    def flush(self, is_up: bool) -> None:
        """Hands the frame's packets to the channel."""
        if self._latest:
            latest, self._latest = self._latest, {}
            if is_up and not self.congested:
                self._flush_latest(latest)
        if self._batch:
            self.counters.sizes_added(len(self._batch))
            batch, self._batch = b"".join(self._batch), []
            self._context.packet_log.add_batch(self._endpoint, self.envelope_id, batch)
            self._was_congested |= self.congested
            channel = self._channel
            if self._context.inbox.ask("net.too_late", bool, lambda: bool(channel and channel.is_ended)):
                self._too_late += batch
            elif channel:
                channel.send(batch)

    def confirm(self, confirmed: int) -> bool:
        """Takes the count of all the bytes that have left the queue. Returns whether a congestion ended."""
        self.queued -= confirmed - self._confirmed
        self._confirmed = confirmed
        if drained := self._was_congested and self.queued * 4 <= self._limit:
            self._was_congested = False
        return drained

    def close(self) -> list[Packet]:
        """Refuses all further packets, and returns those that came too late for the channel."""
        self._most_queued = -1
        late = self._framing.split(self._too_late)
        return list(map(Packet, late.ids, late.bodies))

    def _new_header(self, id: int, size: int) -> bytes:
        if size > self._max_body:
            raise self._refusal(size)
        return self._framing.header(id, size)

    def _add(self, id: int, body: bytes, counted_as: int) -> bool:
        """Queues a packet if there is room, and returns whether there was."""
        queued = self.queued + self._header_size + len(body)
        if len(body) > self._max_body or queued > self._most_queued:
            return False
        self.queued = queued
        self._batch.append(self._framing.pack(id, body))
        self.counters.count(counted_as, len(body))
        return True

    def _refusal(self, size: int) -> Exception:
        name = self._endpoint.name
        if self._most_queued < 0:
            return NetError(f"The link to {name} is closed", "Check link.alive, or connect again.")
        if size > self._max_body:
            remedy = "Send it in parts, or raise network.max_packet_kb on both sides."
            return BadValueError(f"A packet of {size:,} bytes is larger than {self._max_body:,}", remedy)
        self._was_congested = True
        remedy = "Hold back while link.congested, or raise network.max_queue_mb."
        return QueueFullError(f"{self.queued:,} bytes are already waiting for {name}", remedy)

    def _flush_latest(self, latest: Latest) -> None:
        """Sends in datagrams if the transport has them, and otherwise at the end of the batch."""
        if self._endpoint.transport.has_datagrams:
            for (id, _), body in latest.items():
                self.counters.count(id, len(body))
            ids = (id for id, _ in latest)
            self._context.packet_log.add(self._endpoint, self.envelope_id, "sent", ids, latest.values())
            if self._channel:
                self._channel.send_latest(latest)
            return
        for (id, _), body in latest.items():
            if not self._add(id, body, id):
                break
