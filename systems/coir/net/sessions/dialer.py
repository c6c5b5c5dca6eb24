"""One attempt to connect: tries each of a host's addresses in turn, within `connect_timeout` for all."""

from collections.abc import Callable, Sequence
from typing import Any

from coir.net.endpoint import Endpoint
from coir.net.transports.connection import Connection, ConnectionHandler, Failure, explain
from coir.net.transports.poller import Poller


class Dialer(ConnectionHandler):
    """Calls `done` once, from a poll, with the open connection or with the first failure."""

    def __init__(
        self, poller: Poller, endpoint: Endpoint, done: Callable[[Connection | Failure], object]
    ) -> None:
        self._done = done
        self._deadline = self._address_deadline = poller.now + endpoint.connect_timeout
        self._connection: Connection | None = None
        self._failure: Failure | None = None
        self._addresses: list[Any] | Failure | None = None
        """Those that are yet to be tried, or None while they are looked up."""
        self._transport = endpoint.transport(poller, endpoint)
        self._transport.resolve(self._resolved)

    def poll(self, now: float) -> None:
        addresses = self._addresses
        if self._connection:
            if now > self._address_deadline:
                self._connection.fail("connecting timed out")
        elif isinstance(addresses, Failure):
            self._done(addresses)
        elif addresses is not None:
            self._try_next(addresses, now)
        elif now > self._deadline:
            self._done(Failure("looking up the name timed out"))

    def cancel(self) -> None:
        if self._connection:
            self._connection.close()

    def opened(self) -> None:
        assert self._connection
        self._done(self._connection)

    def failed(self, failure: Failure) -> None:
        self._connection = None
        if failure.final:
            self._done(failure)
        else:
            self._failure = self._failure or failure

    def _resolved(self, outcome: Sequence[Any] | Failure) -> None:
        """Any thread may call this, so it only stores the outcome for the next poll."""
        self._addresses = outcome if isinstance(outcome, Failure) else list(outcome)

    def _try_next(self, addresses: list[Any], now: float) -> None:
        while addresses:
            self._address_deadline = now + (self._deadline - now) / len(addresses)
            try:
                self._connection = self._transport.dial(addresses.pop(0))
            except OSError as error:
                self._failure = self._failure or Failure(explain(error))
            else:
                self._connection.handler = self
                return
        self._done(self._failure or Failure("the name has no address"))
