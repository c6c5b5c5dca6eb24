"""Binary fields, for a protocol that lays its bodies out by hand."""

import struct
from typing import Any, Literal, Self

from coir.net.errors import PacketError

ByteOrder = Literal["big", "little"]
BYTE_ORDERS = {"big": ">", "little": "<"}
UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}
"""`struct`'s codes, by size in bytes."""


class EPacket:
    """Writes fields in order: `bytes(EPacket().u16(3).string("Ann"))`. A value that does not fit raises."""

    def __init__(self, byte_order: ByteOrder = "big") -> None:
        self._prefix = BYTE_ORDERS[byte_order]
        self._data = bytearray()

    def __bytes__(self) -> bytes:
        return bytes(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def _put(self, code: str, value: float) -> Self:
        try:
            self._data += struct.pack(self._prefix + code, value)
        except (struct.error, OverflowError) as error:
            cause = f"The value for byte {len(self)} does not fit its field ({error})"
            raise PacketError(cause, "Use a wider field, or one of another type.") from None
        return self

    def u8(self, value: int) -> Self:
        return self._put("B", value)

    def i8(self, value: int) -> Self:
        return self._put("b", value)

    def u16(self, value: int) -> Self:
        return self._put("H", value)

    def i16(self, value: int) -> Self:
        return self._put("h", value)

    def u32(self, value: int) -> Self:
        return self._put("I", value)

    def i32(self, value: int) -> Self:
        return self._put("i", value)

    def u64(self, value: int) -> Self:
        return self._put("Q", value)

    def i64(self, value: int) -> Self:
        return self._put("q", value)

    def f32(self, value: float) -> Self:
        return self._put("f", value)

    def f64(self, value: float) -> Self:
        return self._put("d", value)

    def boolean(self, value: bool) -> Self:
        return self._put("?", value)

    def raw(self, data: bytes) -> Self:
        self._data += data
        return self

    def blob(self, data: bytes, length_size: int = 2) -> Self:
        """Writes the length in 1, 2, 4 or 8 bytes, and then the data."""
        return self._put(UNSIGNED[length_size], len(data)).raw(data)

    def string(self, text: str, length_size: int = 2) -> Self:
        return self.blob(text.encode("utf-8", "replace"), length_size)


class DPacket:
    """Reads fields in order. Reading past the end raises PacketError, which in a listener closes the link."""

    def __init__(self, body: bytes, byte_order: ByteOrder = "big") -> None:
        self._prefix = BYTE_ORDERS[byte_order]
        self._body = body
        self._at = 0

    @property
    def remaining(self) -> int:
        return len(self._body) - self._at

    def _get(self, code: str) -> Any:
        layout = self._prefix + code
        return struct.unpack(layout, self.raw(struct.calcsize(layout)))[0]

    def u8(self) -> int:
        return int(self._get("B"))

    def i8(self) -> int:
        return int(self._get("b"))

    def u16(self) -> int:
        return int(self._get("H"))

    def i16(self) -> int:
        return int(self._get("h"))

    def u32(self) -> int:
        return int(self._get("I"))

    def i32(self) -> int:
        return int(self._get("i"))

    def u64(self) -> int:
        return int(self._get("Q"))

    def i64(self) -> int:
        return int(self._get("q"))

    def f32(self) -> float:
        return float(self._get("f"))

    def f64(self) -> float:
        return float(self._get("d"))

    def boolean(self) -> bool:
        return bool(self._get("?"))

    def raw(self, size: int) -> bytes:
        if not 0 <= size <= self.remaining:
            cause = f"A field of {size} bytes starts at byte {self._at} of a packet of {len(self._body)}"
            raise PacketError(cause, "Check that both sides have the same fields.")
        self._at += size
        return self._body[self._at - size : self._at]

    def blob(self, length_size: int = 2) -> bytes:
        return self.raw(self._get(UNSIGNED[length_size]))

    def string(self, length_size: int = 2) -> str:
        try:
            return self.blob(length_size).decode()
        except UnicodeDecodeError:
            raise PacketError(
                f"The text before byte {self._at} is not UTF-8", "Read it with blob()."
            ) from None
