"""The latest packets, kept for the profiler. What it shows of one holds no secret that Coir knows of."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from coir.core.clock import Clock
from coir.core.declaration import MASK, looks_secret
from coir.events import EventSystem
from coir.logger.record import printable
from coir.net.links.messages import MessageType
from coir.net.links.requests import ENVELOPE, EnvelopeKind, id_within
from coir.net.links.traffic import OTHER

if TYPE_CHECKING:
    from coir.net.links.sender import Sender

Way = Literal["sent", "received"]

KEPT = 100
MAX_BODY = 16 * 1024
"""Of a larger packet only the size is kept."""
MAX_SHOWN = 200
_MAX_ITEMS, _MAX_DEPTH = 20, 4
_ROLES = {kind.value: kind.name.lower() for kind in EnvelopeKind}


@dataclass(frozen=True)
class Noted:
    frame: int
    way: Way
    link: str
    name: str
    """Of its class, or else its id. A request or a reply says so."""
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
            except Exception:  # A codec may raise anything, and its words may quote the body.
                return "malformed"
            text = self._mask(_described(message, self._mask))
        return printable(text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}…")


class Journal:
    """Notes packets only while the profiler measures, and decodes one only when its text is read."""

    def __init__(self, events: EventSystem, clock: Clock, mask: Callable[[str], str]) -> None:
        self._events, self._clock, self._mask = events, clock, mask
        self._entries: deque[tuple[int, Way, Sender, int, int, bytes]] = deque(maxlen=KEPT)

    def note_sent(self, link: Sender, frames: bytes) -> None:
        if self._events.probe is not None:
            split = link.endpoint.frame.split(frames)
            self.note(link, "sent", split.ids, split.bodies)

    def note(self, link: Sender, way: Way, ids: Iterable[int], bodies: Iterable[bytes]) -> None:
        if self._events.probe is not None:
            frame, latest = self._clock.frame, deque(zip(ids, bodies, strict=True), KEPT)
            self._entries += ((frame, way, link, id, len(body), body[:MAX_BODY]) for id, body in latest)

    def packets(self) -> list[Noted]:
        """Oldest first."""
        return [self._read(*entry) for entry in self._entries]

    def _read(self, frame: int, way: Way, link: Sender, id: int, size: int, body: bytes) -> Noted:
        messages, role = link._messages, ""
        if id == link._envelope:
            role = _ROLES.get(body[0], "") if body else ""
            id, body = id_within(body), body[ENVELOPE.size :]
        name = role if id == OTHER else f"{messages.title(id)} {role}".strip()
        whole = size + link.endpoint.frame.header_size
        kept = body if size <= MAX_BODY else None
        return Noted(frame, way, link.name, name, whole, kept, messages.by_id.get(id), self._mask)


def _raw_text(body: bytes, mask: Callable[[str], str]) -> str:
    """MessagePack puts no sign between a name and its value, so only decoding it shows what to mask."""
    import msgspec.msgpack

    with suppress(ValueError, TypeError, OverflowError, RecursionError):
        if isinstance(data := msgspec.msgpack.decode(body), dict | list) and data:
            return _described(data, mask)
    return body.decode("utf-8", "backslashreplace")


def _described(value: Any, mask: Callable[[str], str], depth: int = 0) -> str:
    """Like `repr`, but that a field or key with the name of a secret is masked, whatever it holds."""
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
