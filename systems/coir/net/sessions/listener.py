"""Listening: turns the connections that come in into links."""

from __future__ import annotations

import os
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from coir.backends.sockets.tcp import TCPAcceptor
from coir.core.inbox import Inbox
from coir.core.lifetime import Handle, Owner
from coir.net.arrivals import Accepted
from coir.net.endpoint import Endpoint
from coir.net.errors import NetError
from coir.net.sessions.session import ServerSession, read_hello
from coir.net.sessions.wire import Wire
from coir.net.transports.connection import Connection, Failure, explain
from coir.net.transports.dialer import resolve
from coir.net.transports.poller import Poller

if TYPE_CHECKING:
    from coir.net.links.link import Link
    from coir.net.transports.trust import Identity

MAX_NEWCOMERS = 256
"""Past this many connections that have not yet said who they are, the oldest goes."""


class Acceptor(Protocol):
    def close(self) -> None: ...


class Port(Handle):
    """An address that is listened on. Its links end with it."""

    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        number: int,
        identity: Identity | None,
        on_link: Callable[[Link], object],
        owner: Owner,
        inbox: Inbox,
    ) -> None:
        self.endpoint = endpoint
        self.on_link = on_link
        self.wires: dict[int, Wire] = {}
        self._poller, self._number = poller, number
        self._newcomers: dict[_Newcomer, None] = {}
        self._acceptor: Acceptor | None = None
        bound = endpoint.address.port
        if not inbox.is_replay:
            self._acceptor, bound = self._listen(identity)
        port = inbox.ask("net.port", int, lambda: bound)
        self.url = str(endpoint.address._replace(port=port))
        """With the port that was picked, if 0 was asked for."""
        poller.connections[self] = None
        super().__init__(owner)

    def close(self) -> None:
        self.cancel()

    def poll(self, now: float) -> None:
        for newcomer in [each for each in self._newcomers if now > each.deadline]:
            newcomer.connection.fail("it never spoke")

    def flush(self, now: float) -> None:
        """Its connections flush themselves."""

    def _release(self) -> None:
        del self._poller.connections[self]
        for newcomer in list(self._newcomers):
            newcomer.connection.close()
        for wire in list(self.wires.values()):
            wire.shut_down("the port was closed")
        if self._acceptor:
            self._acceptor.close()

    def _listen(self, identity: Identity | None) -> tuple[Acceptor, int]:
        address, sock = self.endpoint.address, None
        try:
            accept = self._transport(identity)
        except (OSError, ValueError) as error:
            remedy = "Give PEM files: a certificate, and its key with no password."
            path = identity and identity.certificate
            raise NetError(f"The certificate cannot be used ({error})", remedy, path=path) from None
        try:
            family, place = resolve(address)[0]
            sock = socket.socket(
                family, socket.SOCK_DGRAM if address.scheme == "quic" else socket.SOCK_STREAM
            )
            if address.scheme != "quic" and os.name == "posix":
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            sock.setblocking(False)
            sock.bind(place)
            return accept(sock), sock.getsockname()[1]
        except OSError as error:
            if sock:
                sock.close()
            remedy = "Stop whatever has the port, or choose another. Port 0 picks a free one."
            raise NetError(f"{address} cannot be listened on: {explain(error)}", remedy) from None

    def _transport(self, identity: Identity | None) -> Callable[[socket.socket], Acceptor]:
        poller, endpoint = self._poller, self.endpoint
        if endpoint.address.scheme == "tcp":
            return lambda sock: TCPAcceptor(poller, endpoint, sock, None, self._admit)
        if identity is None:
            raise NetError(
                f"{endpoint.address} needs a certificate", "Give identity=Identity(certificate, key)."
            )
        from coir.backends.sockets import tls

        make_tls = tls.for_server(identity)  # For QUIC too: it checks that the key is the certificate's.
        if endpoint.address.scheme == "tls":
            return lambda sock: TCPAcceptor(poller, endpoint, sock, make_tls, self._admit)
        from coir.backends.sockets import quic, udp

        configuration = quic.for_server(endpoint, identity)
        return lambda sock: udp.UDPAcceptor(poller, endpoint, sock, configuration, self._admit)

    def _admit(self, connection: Connection) -> None:
        if len(self._newcomers) >= MAX_NEWCOMERS:
            next(iter(self._newcomers)).connection.fail("there are too many newcomers")
        connection.user = _Newcomer(self, connection, self._poller.now + self.endpoint.connect_timeout)

    def _place(self, connection: Connection, first: tuple[int, bytes] | None) -> Wire | None:
        """Gives the connection to the session that its first packet names, or else to a new link."""
        hello = read_hello(first[1]) if first and first[0] == self.endpoint.frame.max_id else None
        if hello and (known := self._session_of(hello.token)):
            known.welcome(connection, hello)
            return known
        if len(self.wires) >= self.endpoint.max_links:
            connection.close()
            return None
        poller, number = self._poller, next(self._poller.accepted_numbers)
        poller.tell(Accepted(number, self._number, connection.address, hello is not None))
        if hello:
            self.wires[number] = session = ServerSession(poller, self.endpoint, number, os.urandom(16))
            session.welcome(connection, hello)
            return session
        self.wires[number] = wire = Wire(poller, self.endpoint, number)
        wire.attach(connection)
        wire.opened()
        return wire

    def _session_of(self, token: bytes) -> ServerSession | None:
        sessions = (wire for wire in self.wires.values() if isinstance(wire, ServerSession))
        return next((each for each in sessions if each.token == token and not each.is_ended), None)


class _Newcomer:
    """A connection that is not yet a link. Where sessions are taken, its first packet tells its kind."""

    def __init__(self, port: Port, connection: Connection, deadline: float) -> None:
        self.connection, self.deadline = connection, deadline
        self._port = port
        port._newcomers[self] = None

    def opened(self) -> None:
        if not self._port.endpoint.session:
            del self._port._newcomers[self]
            self._port._place(self.connection, None)

    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None:
        del self._port._newcomers[self]
        wire = self._port._place(self.connection, (ids[0], bodies[0]))
        # A client of a session says nothing more until it has been greeted.
        if wire and not isinstance(wire, ServerSession):
            wire.received(ids, bodies, size)

    def received_latest(self, ids: list[int], bodies: list[bytes]) -> None:
        """There is no link yet to give these to."""

    def failed(self, failure: Failure) -> None:
        self._port._newcomers.pop(self, None)
