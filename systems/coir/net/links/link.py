"""A link as a game holds it. It changes only by the game's own calls, and by arrivals."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Unpack

from coir.core.errors import BadValueError, UsageError
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import Options
from coir.net.arrivals import Abandoned, Arrival, Dropped, Ended, Opened, Packet, Progressed, Received
from coir.net.endpoint import Address, Endpoint
from coir.net.events import LinkClosed, LinkDown, LinkDrained, LinkEvent, LinkUp, MessagesLost
from coir.net.links.pending import Pending
from coir.net.links.receiver import Receiver
from coir.net.links.requests import Requests, unwrap
from coir.net.links.sender import Sender
from coir.net.sessions.wire import Wire

if TYPE_CHECKING:
    from coir.net.system import NetSystem

State = Literal["connecting", "up", "down", "closed"]
CLOSED_HERE = "the link was closed"


class Link(Sender):
    """The same for TCP, TLS and QUIC, and on both sides. What it owns ends when it closes."""

    _suspendable = False

    def __init__(
        self,
        net: NetSystem,
        endpoint: Endpoint,
        wire: Wire | None,
        *,
        number: int,
        address: Address,
        session: bool,
    ) -> None:
        self.number = number
        self.address = address
        self.state: State = "connecting"
        self.reason = ""
        """Why it last went down, or closed."""
        self.rtt: float | None = None
        """A session's round trip in seconds, smoothed."""
        self.data: dict[str, Any] = {}
        """For the game's own use, such as who has logged in."""
        self._engine = net.engine
        self._log = net.engine.logger.get("net")
        self._was_up = False
        super().__init__(endpoint, net.messages, net.journal, wire, session)
        self._requests = Requests(self)
        self._receiver = Receiver(self)

    def __repr__(self) -> str:
        return f"<Link {self.number} to {self.address}, {self.state}>"

    def on(self, what: int | type, callback: Callable[[Any], object], **options: Unpack[Options]) -> Handle:
        """Listens for a packet id, a message class or a LinkEvent class. An id gives the body, as bytes."""
        events = self._engine.events
        if isinstance(what, type):
            if not issubclass(what, LinkEvent):
                self._messages.of(what)
            return events.on_target(self, what, callback, **options)
        return self._receiver.listen(self._id_of(what), callback, options)

    def request(
        self, what: Any, body: bytes = b"", *, timeout: float | None = None, owner: Owner | None = None
    ) -> Pending:
        """Sends like `send`, and returns the reply to come. With none in time, its error is "timeout"."""
        self._check_session()
        timeout = self.endpoint.request_timeout if timeout is None else timeout
        return self._requests.ask(*self._encode(what, body), timeout, owner)

    def answer(
        self, what: int | type, handler: Callable[[Any], object], *, owner: Owner | None = None
    ) -> Handle:
        """Replies to each such request with `handler(message)`: a message, a Packet, None or a Pending."""
        self._check_session()
        return self._requests.answer(self._id_of(what), handler, owner)

    def close(self, reason: str = CLOSED_HERE) -> None:
        """Nothing more is heard. What is queued is still sent, and a session's peer is told `reason`."""
        if self.state != "closed":
            self._flush(self.state == "up")
            if self._wire:
                self._wire.close(reason)
            self._end(reason)

    def cancel(self) -> None:
        self.close()

    def stats(self) -> dict[str, Any]:
        header_size, title = self.endpoint.frame.header_size, self._messages.title
        return {
            "name": self.name,
            "address": str(self.address),
            "state": self.state,
            "rtt_ms": None if self.rtt is None else self.rtt * 1000,
            "queued": self.queued,
            "sent": self._sent.figures(header_size, title),
            "received": self._receiver.tallies.figures(header_size, title),
        }

    def _id_of(self, what: object) -> int:
        if not isinstance(what, int | type):
            raise BadValueError(f"{what!r} is not a packet id", "Give a whole number, or a message's class.")
        return self._messages.of(what).id if isinstance(what, type) else self._allowed(int(what))

    def _check_session(self) -> None:
        if not self.is_session:
            raise UsageError("A raw link has no requests", "Connect with session=True, or by a name.")

    def _is_too_late(self) -> bool:
        return self._engine.inbox.ask("net.too_late", bool, super()._is_too_late)

    def _hear(self, arrival: Arrival) -> None:
        match arrival:
            case Abandoned():
                self._report_lost(arrival.packets)
            case _ if self.state == "closed":
                pass
            case Received():
                self._journal.note(self, "received", arrival.ids, arrival.bodies)
                self._receiver.deliver(arrival.ids, arrival.bodies)
            case Progressed():
                self._queued -= arrival.confirmed - self._confirmed
                self._confirmed, self.rtt = arrival.confirmed, arrival.rtt
                if self._was_congested and self.queued * 4 <= self._limit:
                    self._was_congested = False
                    self._announce(LinkDrained(self))
            case Opened():
                self._log.debug("link up", link=self.name, address=str(self.address), resumed=arrival.resumed)
                is_new_session = self._was_up and not arrival.resumed
                self._was_up, self.state = True, "up"
                if is_new_session:
                    self._requests.give_up("the session was lost")
                if self.state == "up":  # A failed request's callback may have closed it.
                    self._announce(LinkUp(self, arrival.resumed))
            case Dropped():
                write = self._log.debug if self.state == "down" else self._log.info
                write("link down", link=self.name, reason=arrival.reason)
                self.state, self.reason = "down", arrival.reason
                self._announce(LinkDown(self, arrival.reason, arrival.retry_in))
            case Ended():
                self._flush(is_up=False)
                self._end(arrival.reason)

    def _announce(self, event: object) -> None:
        """To the link's own listeners, and then to all. Closing the link stops a message halfway."""
        events, kind = self._engine.events, type(event)
        if self in events.targets(kind) and events.emit_to(self, kind, event):
            return
        if self._alive or isinstance(event, LinkEvent):
            events.emit(kind, event)

    def _report_lost(self, packets: list[Packet]) -> None:
        self._log.warning("messages may not have arrived", link=self.name, count=len(packets))
        self._announce(
            MessagesLost(self, [unwrap(each) if each.id == self._envelope else each for each in packets])
        )

    def _end(self, reason: str) -> None:
        self._log.info("link closed", link=self.name, address=str(self.address), reason=reason)
        self.state, self.reason = "closed", reason
        self._alive, self._most_queued = False, -1
        self._receiver.reroute()
        try:
            if self._too_late:
                late = self.endpoint.frame.split(self._too_late)
                self._report_lost(list(map(Packet, late.ids, late.bodies)))
            self._requests.give_up(reason)
            self._announce(LinkClosed(self, reason))
        finally:
            self.cancel_owned()
