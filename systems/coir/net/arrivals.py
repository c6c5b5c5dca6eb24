"""The records that the network puts in the inbox. A game learns of the network only through these."""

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
    """The link's number. Links that connect count up from 1, and accepted ones down from -1."""


@dataclass(frozen=True, slots=True)
class Accepted(Arrival):
    port: int
    """The number of the ListeningPort that accepted it, which is not the port in its URL."""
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
