"""The datagrams of `send_latest`. They are numbered, and only the newest body of an id and key counts."""

from collections.abc import Iterator
from struct import Struct

from coir.net.errors import PacketError
from coir.net.links.packets import DPacket
from coir.net.transports.connection import Latest

MAX_LATEST = 1024
"""The largest body, which with its headers fits the smallest datagram that QUIC allows."""
_DATAGRAM_SIZE = 1100
_MOST_KEYS_KEPT = 1 << 14
_NUMBER, _ENTRY = Struct(">Q"), Struct(">IIH")
"""A datagram is its number and then entries: a packet id, a key, the body's size and the body."""


class LatestDatagrams:
    def __init__(self) -> None:
        self._number = 0
        self._newest: dict[tuple[int, int], int] = {}
        """The number of the newest datagram that was received, by packet id and key."""
        self._forgotten = 0
        """The highest number that `_newest` held when it was last cleared to save memory."""

    def pack(self, latest: Latest) -> Iterator[bytes]:
        self._number += 1
        datagram = start = _NUMBER.pack(self._number)
        for (id, key), body in latest.items():
            entry = _ENTRY.pack(id, key, len(body)) + body
            if len(datagram) + len(entry) > _DATAGRAM_SIZE:
                yield datagram
                datagram = start
            datagram += entry
        yield datagram

    def unpack(self, datagram: bytes) -> tuple[list[int], list[bytes]]:
        """The ids and bodies of the entries that are newer than any received with the same id and key."""
        ids, bodies = [], []
        reader, newest = DPacket(datagram), self._newest
        try:
            number = reader.u64()
            while reader.remaining:
                id, key, size = _ENTRY.unpack(reader.raw(_ENTRY.size))
                body = reader.raw(size)
                if number > newest.get((id, key), self._forgotten):
                    newest[id, key] = number
                    ids.append(id)
                    bodies.append(body)
        except PacketError:
            raise PacketError("a malformed datagram") from None
        if len(newest) > _MOST_KEYS_KEPT:
            self._forgotten = max(newest.values())
            newest.clear()
        return ids, bodies
