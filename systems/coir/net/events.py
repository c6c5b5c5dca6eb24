"""A link's events. Each goes to `link.on` and then to `engine.events`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from coir.net.arrivals import Packet

if TYPE_CHECKING:
    from coir.net.links.link import Link


@dataclass(frozen=True, slots=True)
class LinkEvent:
    link: Link


@dataclass(frozen=True, slots=True)
class LinkUp(LinkEvent):
    resumed: bool
    """True if the session goes on with nothing lost. False if the peer does not know this side: log in."""


@dataclass(frozen=True, slots=True)
class LinkDown(LinkEvent):
    """A session has no connection for now. What is sent meanwhile is queued."""

    reason: str
    retry_in: float | None
    """Seconds until the next attempt. None on the server, which waits for the client."""


@dataclass(frozen=True, slots=True)
class LinkClosed(LinkEvent):
    reason: str


@dataclass(frozen=True, slots=True)
class LinkDrained(LinkEvent):
    """A link that was congested has room again."""


@dataclass(frozen=True, slots=True)
class MessagesLost(LinkEvent):
    """Each of these arrived once or not at all, and will not be sent again."""

    packets: list[Packet]
