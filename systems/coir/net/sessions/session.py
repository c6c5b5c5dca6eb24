"""Sessions: channels that outlive their connections.

Each side counts the bytes of the packets that it has received, and tells the other. After a drop both send
again from the other's count, so each packet arrives once. Control packets use the highest packet id.
"""

from enum import IntEnum
from random import Random
from struct import Struct, error as struct_error
from typing import NamedTuple

from coir.net.arrivals import Dropped
from coir.net.endpoint import Endpoint
from coir.net.sessions.channel import Channel
from coir.net.transports.connection import WINDOW, Connection, Failure
from coir.net.transports.poller import Poller

VERSION = 1
NO_TOKEN = bytes(16)
MAX_REASON = 200
_HELLO = Struct(">BB16sQ")
_HEARTBEAT = Struct(">BQd")
"""An ACK, PING or PONG: the kind, the count of bytes received, and the time of the ping."""
_ACK_DELAY = 0.05
_NOT_A_SESSION = "the peer does not speak this version of the session protocol"


class SessionPacket(IntEnum):
    HELLO = 1
    ACK = 2
    PING = 3
    PONG = 4
    BYE = 5


class Hello(NamedTuple):
    token: bytes
    """Identifies the session. Whoever has it can resume the session."""
    received: int


def read_hello(body: bytes) -> Hello | None:
    if len(body) == _HELLO.size and body[:2] == bytes((SessionPacket.HELLO, VERSION)):
        return Hello(*_HELLO.unpack(body)[2:])
    return None


class Session(Channel):
    def __init__(self, poller: Poller, endpoint: Endpoint, number: int, token: bytes = NO_TOKEN) -> None:
        super().__init__(poller, endpoint, number)
        self.token = token
        self._control_id = endpoint.framing.max_id
        self._received = self._acknowledged = 0
        self._acknowledged_at = self._next_ping = 0.0
        self._ping_to_answer: float | None = None

    def poll(self, now: float) -> None:
        if self._connection and now - self._connection.received_at > self._endpoint.timeout:
            self._connection.fail("the peer has gone silent")
        super().poll(now)

    def flush(self, now: float) -> None:
        if self._is_up and not self._finished and self._connection and self._connection.backlog < WINDOW:
            if self._ping_to_answer is not None:
                self._send_heartbeat(SessionPacket.PONG, self._ping_to_answer)
                self._ping_to_answer = None
            if now >= self._next_ping:
                self._next_ping = now + self._endpoint.heartbeat
                self._send_heartbeat(SessionPacket.PING, now)
            unacknowledged = self._received - self._acknowledged
            if unacknowledged > WINDOW // 8 or (unacknowledged and now - self._acknowledged_at > _ACK_DELAY):
                self._send_heartbeat(SessionPacket.ACK)
        super().flush(now)

    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None:
        if self._is_up and self._control_id not in ids:
            self._received += size
            super().received(ids, bodies, size)
            return
        # Handles runs of the game's packets and control packets in order. Either can end the connection.
        connection, header_size, first = self._connection, self._endpoint.framing.header_size, 0
        for last in (*(at for at, id in enumerate(ids) if id == self._control_id), len(ids)):
            if self._connection is not connection:
                return
            if first < last and not self._is_up:
                self.end(_NOT_A_SESSION)
            elif first < last:
                run = bodies[first:last]
                self.received(ids[first:last], run, sum(map(len, run)) + len(run) * header_size)
            if last < len(ids) and self._connection is connection:
                self._handle_control(bodies[last])
            first = last + 1

    def failed(self, failure: Failure) -> None:
        self._disconnect()
        if failure.final or self._finished:
            self.end(failure.reason)
        else:
            self._handle_drop(failure.reason)

    def _handle_drop(self, reason: str) -> None:
        raise NotImplementedError

    def _handle_hello(self, hello: Hello) -> None:
        raise NotImplementedError

    def _handle_control(self, body: bytes) -> None:
        if hello := read_hello(body):
            self._handle_hello(hello)
        elif body[:1] == bytes((SessionPacket.BYE,)):
            self.end(body[1 : 1 + MAX_REASON].decode("utf-8", "replace"))
        else:
            try:
                kind, received, time = _HEARTBEAT.unpack(body)
            except struct_error:
                self.end(_NOT_A_SESSION)
                return
            self._confirm(received)
            if kind == SessionPacket.PING:
                self._ping_to_answer = time
            elif kind == SessionPacket.PONG and 0 <= (sample := self._poller.now - time) < 3600:
                self._rtt = sample if self._rtt is None else self._rtt + (sample - self._rtt) / 4

    def _confirm(self, received: int) -> None:
        if self._outbox.confirmed <= received <= self._outbox.taken:
            self._outbox.confirm(received)
        else:
            self.end("the peer confirmed what was never sent")

    def _resume(self, received: int) -> None:
        self._confirm(received)
        if not self.is_ended:
            self._outbox.rewind()
            self._go_up(resumed=True)

    def _send_control(self, body: bytes) -> None:
        if self._connection:
            self._connection.write(self._endpoint.framing.pack(self._control_id, body))

    def _send_hello(self) -> None:
        self._send_control(_HELLO.pack(SessionPacket.HELLO, VERSION, self.token, self._received))
        self._next_ping, self._ping_to_answer = 0.0, None

    def _send_heartbeat(self, kind: SessionPacket, time: float = 0) -> None:
        self._acknowledged, self._acknowledged_at = self._received, self._poller.now
        self._send_control(_HEARTBEAT.pack(kind, self._received, time))

    def _confirm_sent(self) -> None:
        """In a session, only the peer's acknowledgements confirm bytes."""

    def _finish(self, connection: Connection, reason: str) -> None:
        self._send_heartbeat(SessionPacket.ACK)
        self._send_control(bytes((SessionPacket.BYE,)) + reason.encode("utf-8", "replace")[:MAX_REASON])
        connection.finish()


class ClientSession(Session):
    """Connects again after each drop, with exponential back-off and jitter."""

    def __init__(self, poller: Poller, endpoint: Endpoint, number: int) -> None:
        super().__init__(poller, endpoint, number)
        self._jitter = Random()
        self._retries = 0
        self._retry_at: float | None = None

    def poll(self, now: float) -> None:
        if self._retry_at is not None and now >= self._retry_at and not self.is_ended:
            self._retry_at = None
            self.dial()
        super().poll(now)

    def opened(self) -> None:
        self._send_hello()

    def _handle_control(self, body: bytes) -> None:
        # The back-off is reset by a packet after the hello, since a server may answer that and then drop.
        if self._is_up:
            self._retries = 0
        super()._handle_control(body)

    def _handle_hello(self, hello: Hello) -> None:
        if self._is_up:
            self.end(_NOT_A_SESSION)
        elif hello.token == self.token:
            self._resume(hello.received)
        else:
            if self.token != NO_TOKEN:
                self._abandon()
            self.token, self._received, self._acknowledged = hello.token, 0, 0
            self._go_up(resumed=False)

    def _handle_drop(self, reason: str) -> None:
        endpoint = self._endpoint
        if self._retries == endpoint.max_retries:
            self.end(reason)
            return
        longest = min(endpoint.retry_delay * 2 ** min(self._retries, 30), endpoint.max_retry_delay)
        delay = self._jitter.uniform(longest / 2, longest)
        self._retries += 1
        self._retry_at = self._poller.now + delay
        self._poller.post(Dropped(self.number, reason, delay))

    def _before_shutdown(self, connection: Connection) -> None:
        if self._is_up and not (self._finished or self._outbox.has_more):
            self._finish(connection, self._close_reason or "the peer quit")


class ServerSession(Session):
    """Waits for its client to come back. It sends no BYE when the server stops, so clients try again."""

    _resume_deadline = 0.0
    _reason = ""

    def accept(self, connection: Connection, hello: Hello) -> None:
        if hello.received < self._outbox.confirmed:  # A late hello from an abandoned attempt.
            connection.close()
            return
        self.attach(connection)
        self._send_hello()
        if hello.token == self.token:
            self._resume(hello.received)
        else:
            self._go_up(resumed=False)

    def poll(self, now: float) -> None:
        if self._connection is None and now >= self._resume_deadline:
            self.end(self._reason)
        super().poll(now)

    def _handle_hello(self, hello: Hello) -> None:
        self.end(_NOT_A_SESSION)

    def _handle_drop(self, reason: str) -> None:
        self._resume_deadline, self._reason = self._poller.now + self._endpoint.resume_time, reason
        self._poller.post(Dropped(self.number, reason, None))
