"""Makes connections. Whatever might block (names, certificates, imports) is done on a thread."""

import socket
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from threading import Thread
from typing import Any

from coir.backends.sockets.tcp import TCPConnector
from coir.net.endpoint import Address, Endpoint
from coir.net.transports.connection import Connection, Failure, explain
from coir.net.transports.poller import Poller

Route = Callable[[], Connection]
"""Connects to one of a host's addresses."""


def resolve(address: Address) -> list[tuple[int, Any]]:
    """Each family and socket address. Neither a number nor `localhost` is looked up."""
    if address.host == "localhost":
        return [(socket.AF_INET, ("127.0.0.1", address.port)), (socket.AF_INET6, ("::1", address.port))]
    try:
        family = socket.AF_INET if ip_address(address.host).version == 4 else socket.AF_INET6
    except ValueError:
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
        return [(family, place) for family, *_, place in found]
    return [(family, (address.host, address.port))]


class Dial:
    """One attempt: tries each of the host's addresses in turn, within the time allowed for all."""

    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        user_dir: Path | None,
        done: Callable[[Connection | Failure], object],
    ) -> None:
        self._poller, self._endpoint, self._user_dir, self._done = poller, endpoint, user_dir, done
        self._deadline = self._turn_ends = poller.now + endpoint.connect_timeout
        self._connection: Connection | None = None
        self._failure: Failure | None = None
        self._routes: Future[list[Route]] = Future()
        if endpoint.address.scheme == "tcp" and endpoint.address.is_loopback:
            self._prepare()
        else:
            Thread(target=self._prepare, name="coir-dial", daemon=True).start()

    def poll(self, now: float) -> None:
        if self._connection and now > self._turn_ends:
            self._connection.fail("connecting timed out")
        elif not self._routes.done():
            if now > self._deadline:
                self._done(Failure("looking up the name timed out"))
        elif self._connection is None:
            self._try_next()

    def cancel(self) -> None:
        if self._connection:
            self._connection.close()

    def opened(self) -> None:
        assert self._connection
        self._done(self._connection)

    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None:
        """The connection has another user by then."""

    def received_latest(self, ids: list[int], bodies: list[bytes]) -> None:
        """The same."""

    def failed(self, failure: Failure) -> None:
        self._connection = None
        if failure.final:
            self._done(failure)
        else:
            self._failure = self._failure or failure

    def _try_next(self) -> None:
        try:
            routes = self._routes.result()
        except socket.gaierror as error:
            self._done(Failure(f"the name was not found: {explain(error)}"))
            return
        except Exception as error:
            self._done(Failure(f"the trusted certificates cannot be read: {error}", final=True))
            return
        while routes:
            now = self._poller.now
            self._turn_ends = now + (self._deadline - now) / len(routes)
            try:
                self._connection = routes.pop(0)()
            except OSError as error:
                self._failure = self._failure or Failure(explain(error))
            else:
                self._connection.user = self
                return
        self._done(self._failure or Failure("the name has no address"))

    def _prepare(self) -> None:
        try:
            connect = self._connector()
            places = resolve(self._endpoint.address)
            self._routes.set_result([partial(connect, family, place) for family, place in places])
        except Exception as error:
            self._routes.set_exception(error)

    def _connector(self) -> Callable[[int, Any], Connection]:
        poller, endpoint = self._poller, self._endpoint
        if endpoint.address.scheme == "tcp":
            return lambda family, place: TCPConnector.connect(poller, endpoint, family, place, None)
        from coir.net.transports.trust import pins_for

        pins = pins_for(endpoint, self._user_dir)
        if endpoint.address.scheme == "tls":
            from coir.backends.sockets import tls

            make_tls = tls.for_client(endpoint, pins)
            return lambda family, place: TCPConnector.connect(poller, endpoint, family, place, make_tls())
        from coir.backends.sockets import quic, udp

        configuration, verify = quic.for_client(endpoint), quic.verifier(endpoint, pins)

        def connect(family: int, place: Any) -> Connection:
            sock = socket.socket(family, socket.SOCK_DGRAM)
            return udp.UDPAcceptor(poller, endpoint, sock, configuration).connect(place, verify)

        return connect
