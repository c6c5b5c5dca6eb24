"""The network's errors."""

from coir.core.errors import CoirError


class NetError(CoirError):
    """The network, or a link in this state, cannot do that."""


class QueueFullError(NetError):
    """The peer takes messages more slowly than the game sends them."""


class PacketError(NetError):
    """A frame or body is malformed. The message never quotes the bytes, since they may be secret."""


class RequestError(NetError):
    """Awaiting a request that has failed raises this."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The request failed: {reason!r}", "Catch RequestError, and look at its reason.")
        self.reason = reason


class RefusedError(NetError):
    """A request's handler raises this to refuse it. The requester gets the text as the reason."""
