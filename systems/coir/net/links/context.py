"""What links need from their engine."""

from collections.abc import Callable
from dataclasses import dataclass

from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.events import EventSystem
from coir.logger import Logger
from coir.net.links.messages import Messages
from coir.net.links.packet_log import PacketLog


@dataclass(frozen=True, slots=True)
class LinkContext:
    events: EventSystem
    faults: Faults
    inbox: Inbox
    log: Logger
    after: Callable[..., object]
    """Starts a timer, as `engine.after` does."""
    messages: Messages
    packet_log: PacketLog
