"""The outer half of a link. This one is raw: it has one connection, and sends only what the game sends."""

from collections.abc import Callable

from coir.net.arrivals import Abandoned, Ended, Opened, Progressed, Received
from coir.net.endpoint import Endpoint
from coir.net.links.outbox import Outbox
from coir.net.transports.connection import WINDOW, Connection, Failure, Latest
from coir.net.transports.dialer import Dial
from coir.net.transports.poller import Poller

MakeDial = Callable[[Callable[[Connection | Failure], object]], Dial]


class Wire:
    def __init__(self, poller: Poller, endpoint: Endpoint, number: int) -> None:
        self.number = number
        self.is_ended = False
        self._poller, self._endpoint = poller, endpoint
        self._connection: Connection | None = None
        self._dial: Dial | None = None
        self._outbox = Outbox()
        self._is_up = self._finished = False
        self._closing: str | None = None
        self._close_by = 0.0
        self._rtt: float | None = None
        self._earlier = 0
        """The bytes of the outboxes before this one."""
        self._told: tuple[int, float | None] = 0, None
        poller.wires[self] = None

    # For the link

    def dial(self, make_dial: MakeDial) -> None:
        self._dial = make_dial(self._dialed)

    def send(self, batch: bytes) -> None:
        self._outbox.add(batch)

    def send_latest(self, latest: Latest) -> None:
        if self._is_up and self._connection and self._connection.backlog < WINDOW:
            self._connection.write_latest(latest)

    def close(self, reason: str) -> None:
        """Goes on sending what is queued, for up to the time-out."""
        self._closing, self._close_by = reason, self._poller.now + self._endpoint.timeout
        if not (self._is_up or self._outbox.confirmed < self._outbox.end):
            self.end(reason)

    def shut_down(self, reason: str) -> None:
        """Ends now, after one last write."""
        self.flush(self._poller.now)
        if connection := self._connection:
            self._last_words(connection)
            connection.flush(self._poller.now)
            self._measure()
        self.end(reason)

    def end(self, reason: str) -> None:
        if self.is_ended:
            return
        self.is_ended = True
        del self._poller.wires[self]
        if self._dial:
            self._dial.cancel()
        self._hang_up()
        self._abandon()
        self._poller.tell(Ended(self.number, reason))

    # For the poller

    def poll(self, now: float) -> None:
        if self._dial and not self.is_ended:
            self._dial.poll(now)
        if self._closing is not None and now > self._close_by:
            self.end(self._closing)
        self._measure()
        if (progress := (self._earlier + self._outbox.confirmed, self._rtt)) != self._told:
            self._told = progress
            self._poller.tell(Progressed(self.number, *progress))

    def flush(self, now: float) -> None:
        connection, outbox = self._connection, self._outbox
        if connection is None or not self._is_up or self._finished:
            return
        while outbox.has_more and connection.is_open and connection.backlog < WINDOW:
            connection.write(outbox.take())
        if self._closing is not None and outbox.confirmed == outbox.end and connection.is_open:
            self._finished = True
            self._say_goodbye(connection, self._closing)

    # For the connection

    def attach(self, connection: Connection) -> None:
        self._hang_up()
        self._connection, connection.user = connection, self

    def opened(self) -> None:
        self._go_up(resumed=False)

    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None:
        self._poller.tell(Received(self.number, ids, bodies))

    def received_latest(self, ids: list[int], bodies: list[bytes]) -> None:
        if ids and self._is_up:
            self._poller.tell(Received(self.number, ids, bodies))

    def failed(self, failure: Failure) -> None:
        self._measure()
        self.end(failure.reason)

    def _dialed(self, outcome: Connection | Failure) -> None:
        self._dial = None
        if isinstance(outcome, Failure):
            self.failed(outcome)
        else:
            self.attach(outcome)
            self.opened()

    def _go_up(self, *, resumed: bool) -> None:
        self._is_up = True
        self._poller.tell(Opened(self.number, resumed))

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_up = None, False

    def _measure(self) -> None:
        """With nobody to confirm a packet, it counts as gone once the network has it."""
        if self._connection and self._outbox.confirmed < self._outbox.taken:
            self._outbox.confirm(self._outbox.taken - self._connection.backlog)

    def _say_goodbye(self, connection: Connection, reason: str) -> None:
        connection.finish()

    def _last_words(self, connection: Connection) -> None:
        """A raw link has none."""

    def _abandon(self) -> None:
        if packets := self._outbox.unconfirmed(self._endpoint.frame):
            self._poller.tell(Abandoned(self.number, packets))
        self._earlier += self._outbox.end
        self._outbox = Outbox()
