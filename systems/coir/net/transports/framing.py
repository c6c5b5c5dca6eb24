"""Framing: puts a header before each packet, and splits a stream of bytes into packets again."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from io import BytesIO
from struct import Struct, error as struct_error
from typing import NamedTuple

from coir.core.errors import BadValueError
from coir.net.errors import PacketError
from coir.net.links.packets import BYTE_ORDERS, UNSIGNED

_FIELD = re.compile(r"([a-z_]+):([1248])(?:=(0x[0-9a-f]{1,16}|\d{1,20}))?")
_RUN_THRESHOLD, _LONGEST_RUN = 3, 256
"""Frames of one length are unpacked in bulk, once that length has repeated `_RUN_THRESHOLD` times."""
_MOST_HEADERS_KEPT = 1 << 14
_REMEDY = 'Write fields as name:bytes, as in "magic:2=0xCAFE length:4 id:2". Sizes are 1, 2, 4 or 8.'


class HeaderField(NamedTuple):
    name: str
    size: int
    constant: int | None


class Split(NamedTuple):
    ids: list[int]
    bodies: list[bytes]
    used: int
    needed: int
    """How many bytes must follow `used` before splitting again can find more."""
    problem: str | None
    """What is wrong with the frame at `used`."""


def parse_header(text: str) -> list[HeaderField]:
    fields = []
    for word in re.sub(r"\s*([:=])\s*", r"\1", text.lower()).replace(",", " ").split():
        if not (match := _FIELD.fullmatch(word)):
            raise BadValueError(f"{word!r} is not a field of a header", _REMEDY)
        constant = None if match[3] is None else int(match[3], 16 if "x" in match[3] else 10)
        if constant is not None and (match[1] in ("length", "id") or constant >> 8 * int(match[2])):
            raise BadValueError(f"{word!r} cannot have that value", _REMEDY)
        fields.append(HeaderField(match[1], int(match[2]), constant))
    names = [field.name for field in fields]
    if names.count("length") != 1 or names.count("id") > 1:
        raise BadValueError("A header needs one length, and at most one id", _REMEDY)
    return fields


@lru_cache(maxsize=64)
def _repeated(byte_order: str, layout: str, count: int) -> Struct:
    return Struct(byte_order + layout * count)


class Framing:
    """A frame is a header and a body. Fields besides `length` and `id` are constants, or ignored zeros."""

    def __init__(self, header: str, byte_order: str, length_counts: str, max_body: int) -> None:
        self._fields = fields = parse_header(header)
        sizes = {field.name: field.size for field in fields}
        names = [field.name for field in fields]
        self._struct = Struct(BYTE_ORDERS[byte_order] + "".join(UNSIGNED[field.size] for field in fields))
        self.header_size = self._struct.size
        after_length = sum(field.size for field in fields[names.index("length") + 1 :])
        self._length_bias = {"rest": after_length, "body": 0, "all": self.header_size}[length_counts]
        """How many of the header's bytes the length field counts."""
        self.max_body = min(max_body, (1 << 8 * sizes["length"]) - 1 - self._length_bias)
        self.max_id = (1 << 8 * sizes.get("id", 0)) - 1
        self._is_plain = plain = names == ["length", "id"]
        self._write: Callable[[int, int], bytes] = self._struct.pack if plain else self._pack
        self._read: Callable[[bytes], tuple[int, ...]] = self._struct.unpack if plain else self._unpack
        self._headers: dict[int, dict[int, bytes]] = {}
        self._room_for_headers = _MOST_HEADERS_KEPT

    def pack(self, id: int, body: bytes) -> bytes:
        return self._write(len(body) + self._length_bias, id) + body

    def known_headers(self, id: int) -> Mapping[int, bytes]:
        """The id's cached headers by body size, which `header` adds to. A port's links share the cache."""
        self.header(id, 0)  # Makes the id's table.
        return self._headers.get(id, {})

    def header(self, id: int, size: int) -> bytes:
        header = self._write(size + self._length_bias, id)
        if self._room_for_headers and size not in (known := self._headers.setdefault(id, {})):
            self._room_for_headers -= 1
            known[size] = header
        return header

    def split(self, data: bytes) -> Split:
        """The whole packets at the start of `data`."""
        ids: list[int] = []
        bodies: list[bytes] = []
        stream, unpack, header_size = BytesIO(data), self._read, self.header_size
        read, least, most = stream.read, self._length_bias, self.max_body + self._length_bias
        head, length, problem = b"", least, None
        previous_length, repeats = -1, 0
        try:
            while True:
                head = read(header_size)
                length, id = unpack(head)
                if length > most or length < least:
                    raise PacketError(f"a frame gives its length as {length}, outside {least} to {most}")
                ids.append(id)
                bodies.append(read(length - least))
                if length != previous_length:
                    previous_length, repeats = length, 0
                elif (repeats := repeats + 1) >= _RUN_THRESHOLD and self._is_plain:
                    stride = header_size + length - least
                    stream.seek(self._split_run(data, stream.tell(), stride, ids, bodies))
                    repeats = 0
        except struct_error:
            pass  # Less than a header is left.
        except PacketError as error:
            problem = error.cause
        used, needed = stream.tell() - len(head), header_size
        if bodies and not head and len(bodies[-1]) < length - least:  # The last body is not whole yet.
            del ids[-1]
            used, needed = used - header_size - len(bodies.pop()), header_size + length - least
        return Split(ids, bodies, used, needed, problem)

    def _split_run(self, data: bytes, first: int, stride: int, ids: list[int], bodies: list[bytes]) -> int:
        """Unpacks in bulk the frames from `first` on that are as long as the one before. Returns the end."""
        at, count = first - stride, min((len(data) - first) // stride, _LONGEST_RUN)
        # The run ends at the first frame that differs in any byte of its length.
        for offset in range(self._fields[0].size):
            column = data[first + offset : first + count * stride : stride]
            count -= len(column.lstrip(data[at + offset : at + offset + 1]))
        length, id = self._fields
        layout = f"{length.size}x{UNSIGNED[id.size]}{stride - self.header_size}s"
        values = _repeated(self._struct.format[0], layout, count).unpack_from(data, first)
        ids += values[::2]
        bodies += values[1::2]
        return first + count * stride

    def _pack(self, length: int, id: int) -> bytes:
        given = {"length": length, "id": id}
        return self._struct.pack(*[given.get(field.name, field.constant or 0) for field in self._fields])

    def _unpack(self, head: bytes) -> tuple[int, int]:
        values = {}
        for field, value in zip(self._fields, self._struct.unpack(head), strict=True):
            if field.constant not in (None, value):
                raise PacketError(f"a frame has the wrong {field.name}")
            values[field.name] = value
        return values["length"], values.get("id", 0)
