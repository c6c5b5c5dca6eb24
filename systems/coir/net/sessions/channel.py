"""The real-time side of a link: it moves queued bytes to a connection, and reports by arrivals."""

from coir.net.arrivals import Abandoned, Ended, Opened, Progressed, Received
from coir.net.endpoint import Endpoint
from coir.net.sessions.dialer import Dialer
from coir.net.sessions.outbox import Outbox
from coir.net.transports.connection import WINDOW, Connection, ConnectionHandler, Failure, Latest
from coir.net.transports.poller import Poller


class Channel(ConnectionHandler):
    """Serves a raw link, which has one connection and sends only what the game sends. See `Session`."""

    def __init__(self, poller: Poller, endpoint: Endpoint, number: int) -> None:
        self.number = number
        self.is_ended = False
        self._poller, self._endpoint = poller, endpoint
        self._connection: Connection | None = None
        self._dialer: Dialer | None = None
        self._outbox = Outbox()
        self._is_up = self._finished = False
        self._close_reason: str | None = None
        self._close_deadline = 0.0
        self._rtt: float | None = None
        self._abandoned_bytes = 0
        """The size of the earlier sessions' outboxes, so that reported progress never goes back."""
        self._reported: tuple[int, float | None] = 0, None
        poller.channels[self] = None

    # For the link

    def dial(self) -> None:
        self._dialer = Dialer(self._poller, self._endpoint, self._dialed)

    def send(self, batch: bytes) -> None:
        self._outbox.add(batch)

    def send_latest(self, latest: Latest) -> None:
        if self._is_up and self._connection and self._connection.backlog < WINDOW:
            self._connection.write_latest(latest)

    def close(self, reason: str) -> None:
        """Goes on sending what is queued, for up to the time-out."""
        self._close_reason, self._close_deadline = reason, self._poller.now + self._endpoint.timeout
        if not (self._is_up or self._outbox.confirmed < self._outbox.end):
            self.end(reason)

    def shut_down(self, reason: str) -> None:
        """Ends now, after one last write."""
        self.flush(self._poller.now)
        if connection := self._connection:
            self._before_shutdown(connection)
            connection.flush(self._poller.now)
            self._confirm_sent()
        self.end(reason)

    def end(self, reason: str) -> None:
        if self.is_ended:
            return
        self.is_ended = True
        del self._poller.channels[self]
        if self._dialer:
            self._dialer.cancel()
        self._disconnect()
        self._abandon()
        self._poller.post(Ended(self.number, reason))

    # For the poller

    def poll(self, now: float) -> None:
        if self._dialer and not self.is_ended:
            self._dialer.poll(now)
        if self._close_reason is not None and now > self._close_deadline:
            self.end(self._close_reason)
        self._confirm_sent()
        if (progress := (self._abandoned_bytes + self._outbox.confirmed, self._rtt)) != self._reported:
            self._reported = progress
            self._poller.post(Progressed(self.number, *progress))

    def flush(self, now: float) -> None:
        connection, outbox = self._connection, self._outbox
        if connection is None or not self._is_up or self._finished:
            return
        while outbox.has_more and connection.is_open and connection.backlog < WINDOW:
            connection.write(outbox.take())
        if self._close_reason is not None and outbox.confirmed == outbox.end and connection.is_open:
            self._finished = True
            self._finish(connection, self._close_reason)

    # For the connection

    def attach(self, connection: Connection) -> None:
        self._disconnect()
        self._connection, connection.handler = connection, self

    def opened(self) -> None:
        self._go_up(resumed=False)

    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None:
        self._poller.post(Received(self.number, ids, bodies))

    def received_latest(self, ids: list[int], bodies: list[bytes]) -> None:
        if ids and self._is_up:
            self._poller.post(Received(self.number, ids, bodies))

    def failed(self, failure: Failure) -> None:
        self._confirm_sent()
        self.end(failure.reason)

    def _dialed(self, outcome: Connection | Failure) -> None:
        self._dialer = None
        if isinstance(outcome, Failure):
            self.failed(outcome)
        else:
            self.attach(outcome)
            self.opened()

    def _go_up(self, *, resumed: bool) -> None:
        self._is_up = True
        self._poller.post(Opened(self.number, resumed))

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_up = None, False

    def _confirm_sent(self) -> None:
        """A raw link's peer confirms nothing, so bytes count as confirmed once they leave the connection."""
        if self._connection and self._outbox.confirmed < self._outbox.taken:
            self._outbox.confirm(self._outbox.taken - self._connection.backlog)

    def _finish(self, connection: Connection, reason: str) -> None:
        connection.finish()

    def _before_shutdown(self, connection: Connection) -> None:
        """A session tells its peer here that it is quitting."""

    def _abandon(self) -> None:
        """Reports the packets that were never confirmed, and starts an empty outbox."""
        if packets := self._outbox.unconfirmed(self._endpoint.framing):
            self._poller.post(Abandoned(self.number, packets))
        self._abandoned_bytes += self._outbox.end
        self._outbox = Outbox()
