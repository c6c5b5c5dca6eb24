"""What can go wrong on a link."""

from coir.core.errors import CoirError


class NetError(CoirError):
    """The network, or a link in this state, cannot do that."""


class QueueFullError(NetError):
    """The peer takes messages more slowly than the game sends them."""


class PacketError(NetError):
    """Bytes that are not what they should be. It never quotes them, since they may be secret."""


class RequestError(NetError):
    """Awaiting a request that has failed raises this."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The request failed: {reason!r}", "Catch RequestError, and look at its reason.")
        self.reason = reason


class RefusedError(NetError):
    """Raised by whoever answers a request. The asker gets its text as the reason."""
