"""A link's requests: those that wait for the peer's reply, and those that it answers."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from coir.core.awaiting import check_callback
from coir.core.errors import CoirError, UsageError
from coir.core.lifetime import Finalizer, Handle, Owner, tie
from coir.net.arrivals import Packet
from coir.net.errors import PacketError, QueueFullError
from coir.net.links.context import LinkContext
from coir.net.links.envelope import ENVELOPE, EnvelopeKind
from coir.net.links.pending import FAULT, Pending
from coir.net.links.sender import Sender
from coir.net.sessions.session import MAX_REASON

if TYPE_CHECKING:
    from coir.net.links.link import Link

MAX_UNANSWERED = 256
TIMEOUT = "timeout"


class Requests:
    def __init__(self, context: LinkContext, link: Link, sender: Sender) -> None:
        self._context, self._link, self._sender = context, link, sender
        self._messages = context.messages
        self._numbers = itertools.count(1)
        self._waiting: dict[int, Pending] = {}
        self._answering: dict[Pending, None] = {}
        self._handlers: dict[int, Callable[[Any], object]] = {}

    def request(self, id: int, body: bytes, timeout: float, owner: Owner | None) -> Pending:
        number = next(self._numbers) % 2**32
        pending = Pending(self._context.faults, owner, self._context.events)
        if pending.alive:
            try:
                self._context.after(
                    timeout, lambda: self._time_out(id, pending), owner=pending, real_time=True
                )
                self._send(EnvelopeKind.REQUEST, number, id, body)
            except BaseException:
                pending.cancel()
                raise
            self._waiting[number] = pending
            Finalizer(lambda: self._waiting.pop(number), pending)
        return pending

    def answer(self, id: int, handler: Callable[[Any], object], owner: Owner | None) -> Handle:
        check_callback(handler)
        if id in self._handlers:
            raise UsageError(
                f"{self._messages.name_of(id)} is answered already", "Cancel that handler first."
            )
        self._handlers[id] = handler
        handle = Finalizer(lambda: self._handlers.pop(id), self._link)
        if owner is not None:
            tie(handle, owner)
        return handle

    def receive(self, envelope: bytes) -> None:
        if len(envelope) < ENVELOPE.size or not EnvelopeKind.REQUEST <= envelope[0] <= EnvelopeKind.REFUSAL:
            raise PacketError("it is not a request or a reply")
        kind, number, id = ENVELOPE.unpack_from(envelope)
        body = envelope[ENVELOPE.size :]
        if kind == EnvelopeKind.REQUEST:
            self._serve(number, id, self._messages.decode(id, body))
        elif (pending := self._waiting.get(number)) is None:
            pass  # It has timed out, or was cancelled.
        elif kind == EnvelopeKind.REFUSAL:
            pending.fail(body[:MAX_REASON].decode("utf-8", "replace"))
        else:
            pending.finish(self._messages.decode(id, body) if kind == EnvelopeKind.REPLY else None)

    def fail_all(self, reason: str) -> None:
        """Call this when the session ends: no reply will come, and none may be sent to the next session."""
        for answer in list(self._answering):
            answer.cancel()
        for pending in list(self._waiting.values()):
            pending.fail(reason)

    def _time_out(self, id: int, pending: Pending) -> None:
        request = self._messages.name_of(id)
        self._context.log.warning("a request timed out", link=self._link.name, request=request)
        pending.fail(TIMEOUT)

    def _serve(self, number: int, id: int, message: object) -> None:
        if id not in self._handlers:
            self._refuse(number, f"nothing answers {self._messages.name_of(id)}")
        elif len(self._answering) >= MAX_UNANSWERED:
            self._refuse(number, "too many requests")
        else:
            answer = Pending(self._context.faults)
            self._answering[answer] = None
            Finalizer(lambda: self._answering.pop(answer), answer)
            answer.then(lambda reply: self._reply(number, reply), lambda why: self._refuse(number, why))
            answer.settle_with(self._context.events.timed(self._handlers[id], "request"), message)

    def _reply(self, number: int, reply: object) -> None:
        try:
            if reply is None:
                self._respond(EnvelopeKind.DONE, number, 0, b"")
            else:
                id, body = reply if isinstance(reply, Packet) else self._sender.encode(reply)
                self._respond(EnvelopeKind.REPLY, number, id, body)
        except CoirError:
            self._refuse(number, FAULT)
            raise

    def _refuse(self, number: int, reason: str) -> None:
        self._respond(EnvelopeKind.REFUSAL, number, 0, reason.encode("utf-8", "replace")[:MAX_REASON])

    def _respond(self, kind: EnvelopeKind, number: int, id: int, body: bytes) -> None:
        try:
            self._send(kind, number, id, body)
        except QueueFullError:
            self._link.close("the peer does not read its replies")

    def _send(self, kind: EnvelopeKind, number: int, id: int, body: bytes) -> None:
        self._sender.send_envelope(ENVELOPE.pack(kind, number, id) + body)
