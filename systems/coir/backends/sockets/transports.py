"""The socket transports. `ssl` and qh3 are imported only when a link first needs them."""

import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address
from threading import Thread
from typing import Any

from coir.backends.sockets.tcp import TCPAcceptor, TCPConnector
from coir.backends.sockets.trust import pins_for
from coir.net.endpoint import Address
from coir.net.errors import NetError
from coir.net.transports.connection import Connection, Failure, explain
from coir.net.transports.identity import Identity
from coir.net.transports.transport import Acceptor, Transport

SocketAddress = tuple[int, Any]
"""An address family, and an address in that family's form."""


class _SocketTransport(Transport):
    def resolve(self, done: Callable[[Sequence[SocketAddress] | Failure], object]) -> None:
        """Name look-ups, certificate files and imports can all block, so they go on a thread."""
        if self.secure or not self.endpoint.address.is_loopback:
            Thread(target=lambda: done(self._prepare()), name="coir-dial", daemon=True).start()
        else:
            done(self._prepare())

    def _prepare(self) -> list[SocketAddress] | Failure:
        try:
            self._load_trust()
            return _look_up(self.endpoint.address)
        except socket.gaierror as error:
            return Failure(f"the name was not found: {explain(error)}")
        except Exception as error:
            return Failure(f"the trusted certificates cannot be read: {error}", final=True)

    def _load_trust(self) -> None:
        """Reads what `dial` needs to check the server's certificate."""

    @contextmanager
    def _bound_socket(self, kind: socket.SocketKind) -> Iterator[socket.socket]:
        """The socket is closed if binding it, or the block, fails."""
        family, address = _look_up(self.endpoint.address)[0]
        sock = socket.socket(family, kind)
        try:
            if kind == socket.SOCK_STREAM and os.name == "posix":
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            sock.setblocking(False)
            sock.bind(address)
            yield sock
        except OSError:
            sock.close()
            raise


class TCPTransport(_SocketTransport):
    def dial(self, address: SocketAddress) -> Connection:
        return TCPConnector.connect(self.poller, self.endpoint, *address, None)

    def listen(self, identity: Identity | None, admit: Callable[[Connection], object]) -> Acceptor:
        with self._bound_socket(socket.SOCK_STREAM) as sock:
            return TCPAcceptor(self.poller, self.endpoint, sock, None, admit)


class TLSTransport(_SocketTransport):
    secure = True

    def _load_trust(self) -> None:
        from coir.backends.sockets import tls

        self._make_tls = tls.for_client(self.endpoint, pins_for(self.endpoint, self.poller.user_dir))

    def dial(self, address: SocketAddress) -> Connection:
        return TCPConnector.connect(self.poller, self.endpoint, *address, self._make_tls())

    def listen(self, identity: Identity | None, admit: Callable[[Connection], object]) -> Acceptor:
        from coir.backends.sockets import tls

        assert identity
        with _loading(identity):
            make_tls = tls.for_server(identity)
        with self._bound_socket(socket.SOCK_STREAM) as sock:
            return TCPAcceptor(self.poller, self.endpoint, sock, make_tls, admit)


class QUICTransport(_SocketTransport):
    secure = has_datagrams = True

    def _load_trust(self) -> None:
        from coir.backends.sockets import quic

        self._configuration = quic.for_client(self.endpoint)
        self._verify = quic.verifier(self.endpoint, pins_for(self.endpoint, self.poller.user_dir))

    def dial(self, address: SocketAddress) -> Connection:
        from coir.backends.sockets.udp import UDPAcceptor

        family, server = address
        sock = socket.socket(family, socket.SOCK_DGRAM)
        return UDPAcceptor(self.poller, self.endpoint, sock, self._configuration).connect(
            server, self._verify
        )

    def listen(self, identity: Identity | None, admit: Callable[[Connection], object]) -> Acceptor:
        from coir.backends.sockets import quic, tls, udp

        assert identity
        with _loading(identity):
            tls.for_server(identity)  # Unlike qh3, this checks that the key is the certificate's.
            configuration = quic.for_server(self.endpoint, identity)
        with self._bound_socket(socket.SOCK_DGRAM) as sock:
            return udp.UDPAcceptor(self.poller, self.endpoint, sock, configuration, admit)


@contextmanager
def _loading(identity: Identity) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = f"The certificate cannot be used ({error})"
        remedy = "Give PEM files: a certificate, and its key with no password."
        raise NetError(cause, remedy, path=identity.certificate) from None


def _look_up(address: Address) -> list[SocketAddress]:
    """Neither a numeric address nor `localhost` is sent to the system's resolver."""
    if address.host == "localhost":
        return [(socket.AF_INET, ("127.0.0.1", address.port)), (socket.AF_INET6, ("::1", address.port))]
    try:
        family = socket.AF_INET if ip_address(address.host).version == 4 else socket.AF_INET6
    except ValueError:
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
        return [(family, each) for family, *_, each in found]
    return [(family, (address.host, address.port))]
