"""The one door: all that a game learns from the network is one of these plain records in the inbox."""

from dataclasses import dataclass
from typing import NamedTuple


class Packet(NamedTuple):
    id: int
    body: bytes

    def __repr__(self) -> str:
        return f"<packet {self.id} of {len(self.body)} bytes>"


@dataclass(frozen=True, slots=True, repr=False)
class Arrival:
    link: int
    """A game's own links count up from 1, and accepted ones down from -1."""


@dataclass(frozen=True, slots=True)
class Accepted(Arrival):
    port: int
    """The number of the Port that took it."""
    address: tuple[str, int]
    session: bool


@dataclass(frozen=True, slots=True)
class Opened(Arrival):
    resumed: bool


@dataclass(frozen=True, slots=True, repr=False)
class Received(Arrival):
    ids: list[int]
    bodies: list[bytes]


@dataclass(frozen=True, slots=True)
class Progressed(Arrival):
    confirmed: int
    """How many of all the bytes ever sent have left the queue."""
    rtt: float | None


@dataclass(frozen=True, slots=True)
class Dropped(Arrival):
    reason: str
    retry_in: float | None


@dataclass(frozen=True, slots=True)
class Abandoned(Arrival):
    packets: list[Packet]


@dataclass(frozen=True, slots=True)
class Ended(Arrival):
    reason: str


ARRIVALS = (Accepted, Opened, Received, Progressed, Dropped, Abandoned, Ended)
