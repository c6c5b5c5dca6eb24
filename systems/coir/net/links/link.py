"""A link as a game holds it. It changes only by the game's own calls, and by arrivals."""

from collections.abc import Callable
from typing import Any, Literal, Unpack

from coir.core.errors import BadValueError, UsageError
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import Options
from coir.net.arrivals import Abandoned, Arrival, Dropped, Ended, Opened, Packet, Progressed, Received
from coir.net.endpoint import Address, Endpoint
from coir.net.events import LinkClosed, LinkDown, LinkDrained, LinkEvent, LinkUp, MessagesLost
from coir.net.links.context import LinkContext
from coir.net.links.envelope import unwrap
from coir.net.links.pending import Pending
from coir.net.links.receiver import Receiver
from coir.net.links.requests import Requests
from coir.net.links.sender import Sender
from coir.net.sessions.channel import Channel

State = Literal["connecting", "up", "down", "closed"]
CLOSED_HERE = "the link was closed"


class Link(Handle):
    """The same for every transport, and on both sides. What it owns ends when it closes."""

    _suspendable = False

    def __init__(
        self,
        context: LinkContext,
        endpoint: Endpoint,
        channel: Channel | None,
        *,
        number: int,
        address: Address,
        session: bool,
    ) -> None:
        super().__init__()
        self.endpoint, self.name = endpoint, endpoint.name
        self.number = number
        self.address = address
        self.is_session = session
        self.state: State = "connecting"
        self.reason = ""
        """Why it last went down, or closed."""
        self.rtt: float | None = None
        """A session's round trip in seconds, smoothed."""
        self.data: dict[str, Any] = {}
        """For the game's own use, such as who has logged in."""
        self._context, self._channel = context, channel
        self._was_up = False
        self._sender = Sender(context, endpoint, channel, session)
        self._envelope_id = self._sender.envelope_id
        self._receiver = Receiver(context, self, self._envelope_id, self._handle_packet)
        self._requests = Requests(context, self, self._sender)
        self.send = self._sender.send
        """Queues a message, or a packet id and its body. They arrive whole, once and in order."""

    def __repr__(self) -> str:
        return f"<Link {self.number} to {self.address}, {self.state}>"

    @property
    def queued(self) -> int:
        """Bytes that were sent and are still held."""
        return self._sender.queued

    @property
    def congested(self) -> bool:
        """True while the queue is at least half full. Hold back until LinkDrained."""
        return self._sender.congested

    def send_latest(self, what: Any, body: bytes = b"", *, key: int = 0) -> None:
        """For what is soon out of date. It may be lost, and never follows a newer one of its id and `key`."""
        self._sender.send_latest(*self._sender.encode(what, body), key)

    def on(self, what: int | type, callback: Callable[[Any], object], **options: Unpack[Options]) -> Handle:
        """Listens for a packet id, a message class or a LinkEvent class. An id gives the body, as bytes."""
        if isinstance(what, type):
            if not issubclass(what, LinkEvent):
                self._context.messages.of(what)
            return self._context.events.on_target(self, what, callback, **options)
        return self._receiver.listen(self._id_of(what), callback, options)

    def request(
        self, what: Any, body: bytes = b"", *, timeout: float | None = None, owner: Owner | None = None
    ) -> Pending:
        """Sends like `send`, and returns the pending reply. If none comes in time, its error is "timeout"."""
        self._check_session()
        timeout = self.endpoint.request_timeout if timeout is None else timeout
        return self._requests.request(*self._sender.encode(what, body), timeout, owner)

    def answer(
        self, what: int | type, handler: Callable[[Any], object], *, owner: Owner | None = None
    ) -> Handle:
        """Replies to each such request with `handler(message)`: a message, a Packet, None or a Pending."""
        self._check_session()
        return self._requests.answer(self._id_of(what), handler, owner)

    def close(self, reason: str = CLOSED_HERE) -> None:
        """Nothing more is received. What is queued is still sent, and a session's peer is told `reason`."""
        if self.state != "closed":
            self._flush()
            if self._channel:
                self._channel.close(reason)
            self._end(reason)

    def cancel(self) -> None:
        self.close()

    def stats(self) -> dict[str, Any]:
        header_size, name_of = self.endpoint.framing.header_size, self._context.messages.name_of
        return {
            "name": self.name,
            "address": str(self.address),
            "state": self.state,
            "rtt_ms": None if self.rtt is None else self.rtt * 1000,
            "queued": self.queued,
            "sent": self._sender.counters.stats(header_size, name_of),
            "received": self._receiver.counters.stats(header_size, name_of),
        }

    def _flush(self) -> None:
        self._sender.flush(self.state == "up")

    def _handle(self, arrival: Arrival) -> None:
        log = self._context.log
        match arrival:
            case Abandoned():
                self._report_lost(arrival.packets)
            case _ if self.state == "closed":
                pass
            case Received():
                self._receiver.deliver(arrival.ids, arrival.bodies)
            case Progressed():
                self.rtt = arrival.rtt
                if self._sender.confirm(arrival.confirmed):
                    self._emit(LinkDrained(self))
            case Opened():
                log.debug("link up", link=self.name, address=str(self.address), resumed=arrival.resumed)
                is_new_session = self._was_up and not arrival.resumed
                self._was_up, self.state = True, "up"
                if is_new_session:
                    self._requests.fail_all("the session was lost")
                if self.state == "up":  # A failed request's callback may have closed it.
                    self._emit(LinkUp(self, arrival.resumed))
            case Dropped():
                write = log.debug if self.state == "down" else log.info
                write("link down", link=self.name, reason=arrival.reason)
                self.state, self.reason = "down", arrival.reason
                self._emit(LinkDown(self, arrival.reason, arrival.retry_in))
            case Ended():
                self._sender.flush(is_up=False)
                self._end(arrival.reason)

    def _handle_packet(self, id: int, body: bytes) -> None:
        """Takes a packet that no listener for its id has stopped."""
        if message_type := self._context.messages.by_id.get(id):
            self._emit(message_type.decode(body))
        elif id == self._envelope_id:
            self._requests.receive(body)

    def _id_of(self, what: object) -> int:
        if isinstance(what, type):
            return self._context.messages.of(what).id
        if not isinstance(what, int):
            raise BadValueError(f"{what!r} is not a packet id", "Give a whole number, or a message's class.")
        return self._sender.checked_id(int(what))

    def _check_session(self) -> None:
        if not self.is_session:
            raise UsageError("A raw link has no requests", "Connect with session=True, or by a name.")

    def _emit(self, event: object) -> None:
        """Calls the link's listeners, then the engine's. A message goes no further once the link closes."""
        events, kind = self._context.events, type(event)
        if self in events.targets(kind) and events.emit_to(self, kind, event):
            return
        if self._alive or isinstance(event, LinkEvent):
            events.emit(kind, event)

    def _report_lost(self, packets: list[Packet]) -> None:
        self._context.log.warning("messages may not have arrived", link=self.name, count=len(packets))
        unwrapped = [unwrap(each.body) if each.id == self._envelope_id else each for each in packets]
        self._emit(MessagesLost(self, unwrapped))

    def _end(self, reason: str) -> None:
        self._context.log.info("link closed", link=self.name, address=str(self.address), reason=reason)
        self.state, self.reason, self._alive = "closed", reason, False
        self._receiver.refresh()
        try:
            if unsent := self._sender.close():
                self._report_lost(unsent)
            self._requests.fail_all(reason)
            self._emit(LinkClosed(self, reason))
        finally:
            self.cancel_owned()
