"""The network's totals, turned into rates."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

INTERVAL = 0.25
SAMPLES = 120
WAYS = ("sent", "received")


class TrafficTotals(NamedTuple):
    """`ms` is the time spent encoding sent packets, or decoding received ones and running their listeners."""

    bytes: float = 0
    packets: float = 0
    ms: float = 0


class Rates(NamedTuple):
    """The traffic per second of real time."""

    sent: TrafficTotals
    received: TrafficTotals
    round_trip_ms: float | None
    """The round trip of the slowest session."""


class Traffic:
    def __init__(self) -> None:
        self.rates: deque[Rates] = deque(maxlen=SAMPLES)
        self._last: tuple[float, Mapping[str, Any]] | None = None

    def is_due(self, now: float) -> bool:
        return self._last is None or now - self._last[0] >= INTERVAL - 1e-6

    def sample(self, now: float, stats: Mapping[str, Any]) -> None:
        """Adds the rates since the last sample. `stats` is the result of `net.stats()`."""
        if self._last is not None:
            then, before = self._last
            added = ([stats[way][key] - before[way][key] for key in TrafficTotals._fields] for way in WAYS)
            sent, received = (TrafficTotals(*(each / (now - then) for each in way)) for way in added)
            self.rates.append(Rates(sent, received, slowest_trip_ms(stats["links"])))
        self._last = now, stats

    def interrupt(self) -> None:
        self._last = None


def slowest_trip_ms(links: Iterable[Mapping[str, Any]]) -> float | None:
    trips: list[float] = [link["rtt_ms"] for link in links if link["rtt_ms"] is not None]
    return max(trips, default=None)


def by_message(stats: Mapping[str, Any]) -> dict[str, tuple[TrafficTotals, TrafficTotals]]:
    """The totals sent and received for each message name, those with the most bytes first."""
    sent, received = (
        {name: TrafficTotals(**sums) for name, sums in stats[way]["types"].items()} for way in WAYS
    )
    nothing = TrafficTotals()
    both = {name: (sent.get(name, nothing), received.get(name, nothing)) for name in sent | received}
    return dict(sorted(both.items(), key=lambda item: -item[1][0].bytes - item[1][1].bytes))
