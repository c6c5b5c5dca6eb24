"""Counts a link's traffic, by packet id."""

from collections.abc import Callable, Iterable
from typing import Any

MAX_IDS = 1024
_MOST_UNSUMMED = 1024
OTHER = -1
"""Stands for the ids past the first MAX_IDS, and for replies that carry no message."""


class TrafficCounter:
    """`bytes` counts only bodies. `seconds` is the time spent on encoding, or on decoding and listeners."""

    __slots__ = ("bytes", "packets", "seconds", "sizes")

    def __init__(self) -> None:
        self.packets = self.bytes = 0
        self.seconds = 0.0
        self.sizes: list[int] = []
        """The body sizes of packets that are not yet in the totals. Appending is quicker than two sums."""


class TrafficCounters(dict[int, TrafficCounter]):
    _unsummed = 0

    def __missing__(self, id: int) -> TrafficCounter:
        return self.setdefault(id if len(self) < MAX_IDS else OTHER, TrafficCounter())

    def count(self, id: int, size: int) -> None:
        counter = self[id]
        counter.packets += 1
        counter.bytes += size

    def sizes_added(self, packets: int) -> None:
        """Call this after appending at most that many `sizes`, so that those lists stay short."""
        self._unsummed += packets
        if self._unsummed > _MOST_UNSUMMED:
            self._sum_sizes()

    def _sum_sizes(self) -> None:
        self._unsummed = 0
        for counter in self.values():
            counter.packets += len(counter.sizes)
            counter.bytes += sum(counter.sizes)
            counter.sizes.clear()

    def stats(self, header_size: int, name_of: Callable[[int], str]) -> dict[str, Any]:
        """The totals, and those of each type. Their bytes include each packet's header."""
        self._sum_sizes()
        types = {
            "other" if id == OTHER else name_of(id): {
                "packets": counter.packets,
                "bytes": counter.bytes + counter.packets * header_size,
                "ms": counter.seconds * 1000,
            }
            for id, counter in sorted(self.items())
            if counter.packets
        }
        return total(types.values()) | {"types": types}


def combined(links: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Adds up several results of `TrafficCounters.stats`, or of this function."""
    types: dict[str, list[dict[str, Any]]] = {}
    for link in links:
        for name, stats in link["types"].items():
            types.setdefault(name if name in types or len(types) < MAX_IDS else "other", []).append(stats)
    sums = {name: total(parts) for name, parts in types.items()}
    return total(sums.values()) | {"types": sums}


def total(stats: Iterable[dict[str, Any]]) -> dict[str, Any]:
    parts = list(stats)
    return {key: sum(part[key] for part in parts) for key in ("packets", "bytes", "ms")}
