"""How packets lie in a stream of bytes."""

import re
from collections.abc import Callable
from functools import lru_cache
from struct import Struct, error as struct_error
from typing import NamedTuple

from coir.core.errors import BadValueError
from coir.net.errors import PacketError
from coir.net.packets import BYTE_ORDERS, UNSIGNED

_FIELD = re.compile(r"([a-z_]+):([1248])(?:=(0x[0-9a-f]{1,16}|\d{1,20}))?")
_SURELY_A_RUN, _LONGEST_RUN = 3, 256
_REMEDY = 'Write fields as name:bytes, as in "magic:2=0xCAFE length:4 id:2". Sizes are 1, 2, 4 or 8.'


class Field(NamedTuple):
    name: str
    size: int
    constant: int | None


class Split(NamedTuple):
    ids: list[int]
    bodies: list[bytes]
    used: int
    needed: int
    """How many bytes after `used` it takes to get any further."""
    problem: str | None
    """What is wrong with the frame at `used`."""


def parse_header(text: str) -> list[Field]:
    fields = []
    for word in re.sub(r"\s*([:=])\s*", r"\1", text.lower()).replace(",", " ").split():
        if not (match := _FIELD.fullmatch(word)):
            raise BadValueError(f"{word!r} is not a field of a header", _REMEDY)
        constant = None if match[3] is None else int(match[3], 16 if "x" in match[3] else 10)
        if constant is not None and (match[1] in ("length", "id") or constant >> 8 * int(match[2])):
            raise BadValueError(f"{word!r} cannot have that value", _REMEDY)
        fields.append(Field(match[1], int(match[2]), constant))
    names = [field.name for field in fields]
    if names.count("length") != 1 or names.count("id") > 1:
        raise BadValueError("A header needs one length, and at most one id", _REMEDY)
    return fields


@lru_cache(maxsize=64)
def _repeated(byte_order: str, layout: str, count: int) -> Struct:
    return Struct(byte_order + layout * count)


class Frame:
    """A header and a body. Besides `length` and `id`, a field is a constant, or zeros that are not read."""

    def __init__(self, header: str, byte_order: str, length_counts: str, max_body: int) -> None:
        self._fields = fields = parse_header(header)
        sizes = {field.name: field.size for field in fields}
        names = [field.name for field in fields]
        self._struct = Struct(BYTE_ORDERS[byte_order] + "".join(UNSIGNED[field.size] for field in fields))
        self.header_size = self._struct.size
        after_length = sum(field.size for field in fields[names.index("length") + 1 :])
        self.counted = {"rest": after_length, "body": 0, "all": self.header_size}[length_counts]
        """What the length holds besides the body's size."""
        self.max_body = min(max_body, (1 << 8 * sizes["length"]) - 1 - self.counted)
        self.max_id = (1 << 8 * sizes.get("id", 0)) - 1
        self._is_plain = plain = names == ["length", "id"]
        self.header: Callable[[int, int], bytes] = self._struct.pack if plain else self._pack
        """Takes the length and the id."""
        self._unpack: Callable[[bytes, int], tuple[int, ...]] = (
            self._struct.unpack_from if plain else self._unpack_checked
        )

    def pack(self, id: int, body: bytes) -> bytes:
        return self.header(len(body) + self.counted, id) + body

    def split(self, data: bytes) -> Split:
        """The whole packets at the start of `data`."""
        ids: list[int] = []
        bodies: list[bytes] = []
        unpack, header_size, least = self._unpack, self.header_size, self.counted
        uncounted, most, size = header_size - least, self.max_body + least, len(data)
        at, needed, problem = 0, header_size, None
        previous, alike = -1, 0
        try:
            while True:
                length, id = unpack(data, at)
                if length > most or length < least:
                    raise PacketError(f"a frame gives its length as {length}, outside {least} to {most}")
                end = at + uncounted + length
                if end > size:
                    needed = end - at
                    break
                ids.append(id)
                bodies.append(data[at + header_size : end])
                if length != previous:
                    previous, alike = length, 0
                elif (alike := alike + 1) >= _SURELY_A_RUN and self._is_plain:
                    end, alike = self._split_run(data, at, end - at, ids, bodies), 0
                at = end
        except struct_error:
            pass  # Less than a header is left.
        except PacketError as error:
            problem = error.cause
        return Split(ids, bodies, at, needed, problem)

    def _split_run(self, data: bytes, at: int, stride: int, ids: list[int], bodies: list[bytes]) -> int:
        """Takes in one call the frames after the one `at` that are as long as it. Returns their end."""
        first, count = at + stride, min((len(data) - at) // stride - 1, _LONGEST_RUN)
        # The run ends at the first frame that differs in any byte of its length.
        for place in range(self._fields[0].size):
            column = data[first + place : first + count * stride : stride]
            count -= len(column.lstrip(data[at + place : at + place + 1]))
        length, id = self._fields
        layout = f"{length.size}x{UNSIGNED[id.size]}{stride - self.header_size}s"
        values = _repeated(self._struct.format[0], layout, count).unpack_from(data, first)
        ids += values[::2]
        bodies += values[1::2]
        return first + count * stride

    def _pack(self, length: int, id: int) -> bytes:
        given = {"length": length, "id": id}
        return self._struct.pack(*[given.get(field.name, field.constant or 0) for field in self._fields])

    def _unpack_checked(self, data: bytes, at: int) -> tuple[int, int]:
        values = {}
        for field, value in zip(self._fields, self._struct.unpack_from(data, at), strict=True):
            if field.constant not in (None, value):
                raise PacketError(f"a frame has the wrong {field.name}")
            values[field.name] = value
        return values["length"], values.get("id", 0)
