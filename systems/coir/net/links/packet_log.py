"""The latest packets, kept for the profiler. Their text has every known secret masked."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Literal, NamedTuple

from coir.core.clock import Clock
from coir.core.declaration import MASK, looks_secret
from coir.events import EventSystem
from coir.logger.record import printable
from coir.net.endpoint import Endpoint
from coir.net.links.envelope import ENVELOPE, EnvelopeKind, id_within
from coir.net.links.messages import Messages, MessageType
from coir.net.links.traffic import OTHER

Way = Literal["sent", "received"]

KEPT = 100
MAX_BODY = 16 * 1024
"""For a larger packet, only the size is shown."""
MAX_SHOWN = 200
_MAX_ITEMS, _MAX_DEPTH = 20, 4
_ROLES = {kind.value: kind.name.lower() for kind in EnvelopeKind}


@dataclass(frozen=True)
class LoggedPacket:
    frame: int
    way: Way
    link: str
    name: str
    """The name of its class, or else its id. An envelope's kind, such as "request", follows."""
    size: int
    """In bytes, with the header."""
    _body: bytes | None = field(repr=False)
    _type: MessageType | None = field(repr=False)
    _mask: Callable[[str], str] = field(repr=False)

    @cached_property
    def text(self) -> str:
        """A message's fields, or a raw body with escapes for the bytes that are not text."""
        if self._body is None:
            return "too large to keep"
        if self._type is None:
            text = self._mask(_raw_text(self._body, self._mask))
        else:
            try:
                message = self._type.codec.decode(self._body, type=self._type.kind)
            except Exception:  # A codec may raise anything, and its error may quote the body.
                return "malformed"
            text = self._mask(_described(message, self._mask))
        return printable(text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}…")


class _Entry(NamedTuple):
    frame: int
    way: Way
    endpoint: Endpoint
    is_envelope: bool
    id: int
    size: int
    body: bytes


class PacketLog:
    """Keeps packets only while the profiler measures, and decodes one only when its text is read."""

    def __init__(
        self, events: EventSystem, clock: Clock, messages: Messages, mask: Callable[[str], str]
    ) -> None:
        self._events, self._clock, self._messages, self._mask = events, clock, messages, mask
        self._entries: deque[_Entry] = deque(maxlen=KEPT)

    def add_batch(self, endpoint: Endpoint, envelope_id: int | None, batch: bytes) -> None:
        """Adds the packets of a batch of frames that is being sent."""
        if self._events.call_profiler is not None:
            split = endpoint.framing.split(batch)
            self.add(endpoint, envelope_id, "sent", split.ids, split.bodies)

    def add(
        self,
        endpoint: Endpoint,
        envelope_id: int | None,
        way: Way,
        ids: Iterable[int],
        bodies: Iterable[bytes],
    ) -> None:
        if self._events.call_profiler is not None:
            self._entries += (
                _Entry(self._clock.frame, way, endpoint, id == envelope_id, id, len(body), body[:MAX_BODY])
                for id, body in deque(zip(ids, bodies, strict=True), KEPT)
            )

    def packets(self) -> list[LoggedPacket]:
        """Oldest first."""
        return list(map(self._read, self._entries))

    def _read(self, entry: _Entry) -> LoggedPacket:
        frame, way, endpoint, is_envelope, id, size, body = entry
        role = ""
        if is_envelope:
            role = _ROLES.get(body[0], "") if body else ""
            id, body = id_within(body), body[ENVELOPE.size :]
        name = role if id == OTHER else f"{self._messages.name_of(id)} {role}".strip()
        whole = size + endpoint.framing.header_size
        kept = body if size <= MAX_BODY else None
        message_type = self._messages.by_id.get(id)
        return LoggedPacket(frame, way, endpoint.name, name, whole, kept, message_type, self._mask)


def _raw_text(body: bytes, mask: Callable[[str], str]) -> str:
    """MessagePack has no separator between a key and its value, so it is decoded to find the secrets."""
    import msgspec.msgpack

    with suppress(ValueError, TypeError, OverflowError, RecursionError):
        if isinstance(data := msgspec.msgpack.decode(body), dict | list) and data:
            return _described(data, mask)
    return body.decode("utf-8", "backslashreplace")


def _described(value: Any, mask: Callable[[str], str], depth: int = 0) -> str:
    """Like `repr`, except that it masks the value of each field or key that is named like a secret."""
    if isinstance(value, str | bytes | bytearray):
        return repr(mask(value if isinstance(value, str) else value.decode("utf-8", "backslashreplace")))
    kinds = ("__struct_fields__", "__dataclass_fields__", "_fields")
    if (names := next((getattr(value, kind) for kind in kinds if hasattr(value, kind)), None)) is not None:
        value = {name: getattr(value, name) for name in names}
    if not isinstance(value, Mapping | list | tuple):
        return repr(value)
    if depth == _MAX_DEPTH:
        return "…"
    if isinstance(value, Mapping):
        parts = (
            f"{name}={MASK if looks_secret(str(name)) else _described(item, mask, depth + 1)}"
            for name, item in value.items()
        )
    else:
        parts = (_described(item, mask, depth + 1) for item in value)
    text = " ".join(islice(parts, _MAX_ITEMS))
    if len(value) > _MAX_ITEMS:
        text += " …"
    if isinstance(value, Mapping):
        return f"( {text} )" if depth else text
    return f"[{text}]"
