"""Listening: turns the connections that come in into links."""

import os

from coir.core.inbox import Inbox
from coir.core.lifetime import Handle, Owner
from coir.net.arrivals import Accepted
from coir.net.endpoint import Endpoint
from coir.net.errors import NetError
from coir.net.sessions.channel import Channel
from coir.net.sessions.session import ServerSession, read_hello
from coir.net.transports.connection import Connection, ConnectionHandler, Failure, explain
from coir.net.transports.identity import Identity
from coir.net.transports.poller import Poller
from coir.net.transports.transport import Acceptor

MAX_HANDSHAKES = 256
"""When more connections than this are not yet links, the oldest of them is closed."""


class ListeningPort(Handle):
    """An address that is listened on. Its links end with it."""

    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        number: int,
        identity: Identity | None,
        owner: Owner,
        inbox: Inbox,
    ) -> None:
        self.endpoint = endpoint
        self.channels: dict[int, Channel] = {}
        """By their links' numbers."""
        self._poller, self._number = poller, number
        self._handshakes: dict[_Handshake, None] = {}
        self._acceptor = acceptor = None if inbox.is_replay else self._listen(identity)
        port = inbox.ask("net.port", int, lambda: (acceptor or endpoint.address).port)
        self.url = str(endpoint.address._replace(port=port))
        """It has the port that was picked, if 0 was asked for."""
        poller.add(self)
        super().__init__(owner)

    def close(self) -> None:
        self.cancel()

    def poll(self, now: float) -> None:
        for handshake in [each for each in self._handshakes if now > each.deadline]:
            handshake.connection.fail("it sent nothing in time")

    def flush(self, now: float) -> None:
        """The connections flush themselves."""

    def _release(self) -> None:
        self._poller.remove(self)
        for handshake in list(self._handshakes):
            handshake.connection.close()
        for channel in list(self.channels.values()):
            channel.shut_down("the port was closed")
        if self._acceptor:
            self._acceptor.close()

    def _listen(self, identity: Identity | None) -> Acceptor:
        endpoint, address = self.endpoint, self.endpoint.address
        if endpoint.transport.secure and identity is None:
            raise NetError(f"{address} needs a certificate", "Give identity=Identity(certificate, key).")
        try:
            return endpoint.transport(self._poller, endpoint).listen(identity, self._admit)
        except OSError as error:
            remedy = "Stop whatever has the port, or choose another. Port 0 picks a free one."
            raise NetError(f"{address} cannot be listened on: {explain(error)}", remedy) from None

    def _admit(self, connection: Connection) -> None:
        if len(self._handshakes) >= MAX_HANDSHAKES:
            next(iter(self._handshakes)).connection.fail("there are too many handshakes")
        connection.handler = _Handshake(self, connection, self._poller.now + self.endpoint.connect_timeout)

    def _assign(self, connection: Connection, first: tuple[int, bytes] | None) -> Channel | None:
        """Gives the connection to the session that its first packet names, or else to a new link."""
        hello = read_hello(first[1]) if first and first[0] == self.endpoint.framing.max_id else None
        if hello and (known := self._session_of(hello.token)):
            known.accept(connection, hello)
            return known
        if len(self.channels) >= self.endpoint.max_links:
            connection.close()
            return None
        poller, number = self._poller, next(self._poller.accepted_numbers)
        poller.post(Accepted(number, self._number, connection.address, hello is not None))
        if hello:
            self.channels[number] = session = ServerSession(poller, self.endpoint, number, os.urandom(16))
            session.accept(connection, hello)
            return session
        self.channels[number] = channel = Channel(poller, self.endpoint, number)
        channel.attach(connection)
        channel.opened()
        return channel

    def _session_of(self, token: bytes) -> ServerSession | None:
        sessions = (each for each in self.channels.values() if isinstance(each, ServerSession))
        return next((each for each in sessions if each.token == token and not each.is_ended), None)


class _Handshake(ConnectionHandler):
    """Handles a connection until it is a link. On a port that takes sessions, its first packet decides."""

    def __init__(self, port: ListeningPort, connection: Connection, deadline: float) -> None:
        self.connection, self.deadline = connection, deadline
        self._port = port
        port._handshakes[self] = None

    def opened(self) -> None:
        if not self._port.endpoint.session:
            del self._port._handshakes[self]
            self._port._assign(self.connection, None)

    def received(self, ids: list[int], bodies: list[bytes], size: int) -> None:
        del self._port._handshakes[self]
        channel = self._port._assign(self.connection, (ids[0], bodies[0]))
        # A session's client sends only its hello until the server has answered, so nothing is left over.
        if channel and not isinstance(channel, ServerSession):
            channel.received(ids, bodies, size)

    def failed(self, failure: Failure) -> None:
        self._port._handshakes.pop(self, None)
