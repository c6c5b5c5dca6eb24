"""Typed messages: the class that each packet id stands for, and its codec."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, cast

from coir.core.declaration import looks_secret
from coir.core.errors import BadValueError, UnknownNameError, UsageError
from coir.core.factory import Factory
from coir.net.errors import PacketError

_FIELD_PATH = re.compile(r" - at `\$[\w.\[\]]*`$")


class Codec(Protocol):
    def encode(self, message: Any, /) -> bytes: ...
    def decode(self, body: bytes, /, *, type: Any) -> Any:
        """May raise anything for a bad body. `msgspec.msgpack` and `msgspec.json` are codecs as they are."""


@dataclass(frozen=True, slots=True)
class MessageType:
    id: int
    kind: type
    codec: Codec
    secrets: tuple[str, ...]
    """The fields whose values are kept out of the log."""
    conceal: Callable[[str, str], object]

    def encode(self, message: object) -> bytes:
        if self.secrets:
            self._conceal_secrets(message, "sent")
        try:
            return bytes(self.codec.encode(message))  # It is queued, and a codec may reuse its buffer.
        except (TypeError, ValueError, OverflowError) as error:
            cause = f"This {self.kind.__name__} cannot be encoded ({type(error).__name__})"
            raise BadValueError(cause, "Give each field a value of its declared type.") from error

    def decode(self, body: bytes) -> Any:
        try:
            message = self.codec.decode(body, type=self.kind)
        except Exception as error:
            # A codec's error may quote the body, so only the path of the field is kept.
            where = _FIELD_PATH.search(str(error))
            raise PacketError(f"it is not a {self.kind.__name__}{where[0] if where else ''}") from None
        if self.secrets:
            self._conceal_secrets(message, "received")
        return message

    def _conceal_secrets(self, message: object, way: str) -> None:
        """Each direction has its own keys in the log's mask, so a peer's secrets cannot evict ours."""
        for name in self.secrets:
            if isinstance(value := getattr(message, name, None), str):
                self.conceal(f"{way} {self.kind.__name__}.{name}", value)


class Messages:
    def __init__(self, conceal: Callable[[str, str], object]) -> None:
        self.by_id: dict[int, MessageType] = {}
        self._by_kind: dict[type, MessageType] = {}
        self.classes: Factory[Any] = Factory("message")
        """The registered classes, by their own names."""
        self._conceal = conceal

    def register(self, kinds: Mapping[int, type], codec: Codec | None) -> None:
        if codec is None:
            import msgspec.msgpack

            codec = msgspec.msgpack
        for id, kind in kinds.items():
            if not (type(id) is int and id >= 0 and isinstance(kind, type)):
                raise BadValueError(f"{id!r}: {kind!r} is not an id and a class", "Give {1: Login, 2: Chat}.")
            self._refuse_clash(id, kind)
            fields = dict.fromkeys((*dir(kind), *getattr(kind, "__dataclass_fields__", ())))
            secrets = tuple(filter(looks_secret, fields))
            self.by_id[id] = self._by_kind[kind] = MessageType(id, kind, codec, secrets, self._conceal)
            self.classes.register(kind, repeated="keep")

    def of(self, kind: type) -> MessageType:
        try:
            return self._by_kind[kind]
        except KeyError:
            remedy = f"Call net.register({{1: {kind.__name__}}}) first, or give a packet id and bytes."
            raise UnknownNameError(f"{kind.__name__} is not a registered message", remedy) from None

    def named(self, name: str) -> type:
        return cast(type, self.classes.maker(name))

    def name_of(self, id: int) -> str:
        return self.by_id[id].kind.__name__ if id in self.by_id else str(id)

    def encode(self, what: object, body: bytes = b"") -> tuple[int, bytes]:
        """`what` is a message, or the id of `body`."""
        if isinstance(what, int):
            return int(what), body
        known = self.of(type(what))
        return known.id, known.encode(what)

    def decode(self, id: int, body: bytes) -> Any:
        """The message, or `body` itself if the id has no class."""
        return self.by_id[id].decode(body) if id in self.by_id else body

    def _refuse_clash(self, id: int, kind: type) -> None:
        for known in self.by_id.values():
            is_repeat = known.id == id and known.kind is kind
            if not is_repeat and (known.id == id or known.kind.__name__ == kind.__name__):
                cause = f"{kind.__name__} as {id} clashes with {known.kind.__name__} as {known.id}"
                raise UsageError(cause, "Give each message an id and a name of its own.")
