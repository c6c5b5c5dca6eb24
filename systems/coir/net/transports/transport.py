"""The transport port: what carries the links of one URL scheme."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from coir.net.errors import NetError

if TYPE_CHECKING:
    from coir.net.endpoint import Endpoint
    from coir.net.transports.connection import Connection, Failure
    from coir.net.transports.identity import Identity
    from coir.net.transports.poller import Poller


class Acceptor(Protocol):
    """Takes incoming connections until it is closed."""

    @property
    def port(self) -> int:
        """The port that is listened on, which is a free one if the endpoint gave 0."""

    def close(self) -> None: ...


class Transport:
    """Makes connections. One is created for each attempt to connect, and for each port that listens."""

    secure: ClassVar[bool] = False
    """Whether it encrypts. If so, listening needs an identity. If not, it is refused off loopback."""
    has_datagrams: ClassVar[bool] = False
    """Whether its connections implement `write_latest`."""
    has_paths: ClassVar[bool] = False
    """Whether its URLs can have a path and a query."""
    default_port: ClassVar[int | None] = None
    """The port of a URL that gives none. With None, a URL must give one."""

    def __init__(self, poller: Poller, endpoint: Endpoint) -> None:
        self.poller = poller
        self.endpoint = endpoint

    def resolve(self, done: Callable[[Sequence[Any] | Failure], object]) -> None:
        """Does the slow work before `dial`. Calls `done`, from any thread, with the addresses to try."""
        done([self.endpoint.address])

    def dial(self, address: Any) -> Connection:
        """Starts to connect to one of those addresses, without blocking. It may raise OSError."""
        raise NotImplementedError

    def listen(self, identity: Identity | None, admit: Callable[[Connection], object]) -> Acceptor:
        """Passes each new connection to `admit`, before it is open. It may raise OSError."""
        raise NetError(f"{self.endpoint.address} cannot be listened on", "Use another scheme for the server.")
