"""What has passed over a link, by packet id."""

from collections.abc import Callable, Iterable
from typing import Any

MAX_IDS = 1024
_MOST_UNSETTLED = 1024
OTHER = -1
"""Stands for the ids past the first MAX_IDS, and for replies that carry no message."""


class Tally:
    """`bytes` are those of the bodies. `seconds` went on encoding, or on decoding and listeners."""

    __slots__ = ("bytes", "packets", "seconds", "sizes")

    def __init__(self) -> None:
        self.packets = self.bytes = 0
        self.seconds = 0.0
        self.sizes: list[int] = []
        """Of the packets that are yet to be added up. Noting one is quicker than two sums."""


class Tallies(dict[int, Tally]):
    _unsettled = 0

    def __missing__(self, id: int) -> Tally:
        return self.setdefault(id if len(self) < MAX_IDS else OTHER, Tally())

    def count(self, id: int, size: int) -> None:
        tally = self[id]
        tally.packets += 1
        tally.bytes += size

    def noted(self, packets: int) -> None:
        """Hears that up to so many have joined the tallies' `sizes`."""
        self._unsettled += packets
        if self._unsettled > _MOST_UNSETTLED:
            self._settle()

    def _settle(self) -> None:
        self._unsettled = 0
        for tally in self.values():
            tally.packets += len(tally.sizes)
            tally.bytes += sum(tally.sizes)
            tally.sizes.clear()

    def figures(self, header_size: int, title: Callable[[int], str]) -> dict[str, Any]:
        """Here the bytes include each packet's header."""
        self._settle()
        types = {
            "other" if id == OTHER else title(id): {
                "packets": tally.packets,
                "bytes": tally.bytes + tally.packets * header_size,
                "ms": tally.seconds * 1000,
            }
            for id, tally in sorted(self.items())
            if tally.packets
        }
        return total(types.values()) | {"types": types}


def combined(links: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Adds up what `Tallies.figures` gave for several links, or what this gave before."""
    types: dict[str, list[dict[str, Any]]] = {}
    for link in links:
        for name, figures in link["types"].items():
            types.setdefault(name if name in types or len(types) < MAX_IDS else "other", []).append(figures)
    sums = {name: total(parts) for name, parts in types.items()}
    return total(sums.values()) | {"types": sums}


def total(figures: Iterable[dict[str, Any]]) -> dict[str, Any]:
    parts = list(figures)
    return {key: sum(part[key] for part in parts) for key in ("packets", "bytes", "ms")}
