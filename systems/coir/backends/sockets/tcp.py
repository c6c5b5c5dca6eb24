"""TCP, plain or under TLS."""

from __future__ import annotations

import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from coir.net.endpoint import Endpoint
from coir.net.errors import NetError
from coir.net.transports.connection import PEER_CLOSED, READ_SIZE, WINDOW, Connection, explain
from coir.net.transports.poller import Poller
from coir.net.transports.simulation import Conditions, Lag

if TYPE_CHECKING:
    from coir.backends.sockets.tls import Tls


class TCPConnector(Connection):
    """Keeps what the kernel does not take, and sends once a frame."""

    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        sock: socket.socket,
        address: Any,
        tls: Tls | None,
        conditions: Conditions,
    ) -> None:
        super().__init__(poller, endpoint, address[:2])
        sock.setblocking(False)
        with suppress(OSError):  # macOS refuses this once the connection has failed, which is noticed next.
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = sock
        self._tls = tls
        self._unsent = bytearray()
        self._inward, self._outward = Lag(conditions, stream=True), Lag(conditions, stream=True)
        self._finishing = self._at_end = self._has_written = False
        poller.watch(sock, self._connected, for_writing=True)
        poller.connections[self] = None

    @classmethod
    def connect(cls, poller: Poller, endpoint: Endpoint, family: int, address: Any, tls: Tls | None) -> Self:
        sock = socket.socket(family)
        try:
            sock.setblocking(False)
            sock.connect(address)
        except BlockingIOError:
            pass
        except OSError:
            sock.close()
            raise
        return cls(poller, endpoint, sock, address, tls, poller.conditions)

    @property
    def backlog(self) -> int:
        return len(self._unsent) + self._outward.held

    def write(self, data: bytes) -> None:
        self._has_written = True
        self._queue(self._tls.encrypt(data) if self._tls else data)

    def finish(self) -> None:
        self._finishing = True

    def poll(self, now: float) -> None:
        if self._inward.held:
            for data in self._inward.take(now):
                self._arrive(data)
        if (self._at_end and not self._inward.held) or (self._tls and self._tls.ended):
            self.fail(PEER_CLOSED if self._node is None else f"{PEER_CLOSED} within a packet")

    def flush(self, now: float) -> None:
        if self._outward.held:
            self._unsent += b"".join(self._outward.take(now))
        try:
            if self._unsent and not self.is_closed:
                del self._unsent[: self._socket.send(self._unsent)]
            if self._finishing and not self.backlog and not self.is_closed:
                self._finishing = False
                self._socket.shutdown(socket.SHUT_WR)
        except BlockingIOError:
            pass
        except ConnectionError:
            pass  # The next reads give what the peer sent before it went, and then its end.
        except OSError as error:
            self.fail(explain(error))

    def _release(self) -> None:
        del self._poller.connections[self]
        may_be_unread = self._has_written and not self._at_end
        self._poller.close_socket(self._socket, linger=self._endpoint.timeout if may_be_unread else 0)

    def _connected(self) -> None:
        if self.is_closed:
            return
        if code := self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self.fail(explain(_error_of(code)))
            return
        self._poller.watch(self._socket, self._read)
        if self._tls:
            self._arrive(b"")
        else:
            self._open()

    def _read(self) -> None:
        allowed = self._poller.max_read
        while allowed > 0 and not self.is_closed and self._inward.held < 4 * WINDOW:
            wanted = min(allowed, READ_SIZE)
            size = self._read_once(wanted)
            allowed -= size
            if size < wanted or not self._poller.within_budget:
                break

    def _read_once(self, wanted: int) -> int:
        try:
            if self._tls or self._inward.active:
                size = len(data := self._socket.recv(wanted))
                if data and self._inward.active:
                    self._inward.put(data, self._poller.now)
                elif data:
                    self._arrive(data)
            else:
                node = self._buffer()
                size = self._socket.recv_into(node.room(wanted))
                node.write += size
                self._hand_over()
        except BlockingIOError:
            return 0
        except OSError as error:
            self.fail(explain(error))
            return 0
        finally:
            if not self._node:
                self._give_back()
        self._at_end = size == 0
        return size

    def _arrive(self, data: bytes) -> None:
        if self._tls and not self.is_closed:
            try:
                data = self._tls.decrypt(data)
            except NetError as error:
                self.fail(error.cause, final=not self.is_open)
                return
            self._queue(self._tls.encrypt(b""))
            if self._tls.ready and not self.is_open:
                self._open()
        self._take_in(data)

    def _queue(self, data: bytes) -> None:
        if data and self._outward.active:
            self._outward.put(data, self._poller.now)
        else:
            self._unsent += data


def _error_of(code: int) -> OSError:
    if sys.platform == "win32":  # Its socket errors are not among those of the C library.
        import ctypes

        return ctypes.WinError(code)
    return OSError(code, os.strerror(code))


class TCPAcceptor:
    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        sock: socket.socket,
        make_tls: Callable[[], Tls] | None,
        admit: Callable[[Connection], object],
    ) -> None:
        self._poller, self._endpoint, self._socket = poller, endpoint, sock
        self._make_tls, self._admit = make_tls, admit
        sock.listen(socket.SOMAXCONN)
        poller.watch(sock, self._accept)

    def close(self) -> None:
        self._poller.close_socket(self._socket)

    def _accept(self) -> None:
        while True:
            try:
                sock, address = self._socket.accept()
            except OSError:
                return
            if self._poller.is_full:
                sock.close()
                return
            tls = self._make_tls() if self._make_tls else None
            try:
                connection = TCPConnector(self._poller, self._endpoint, sock, address, tls, Conditions())
            except OSError:  # It has gone already.
                sock.close()
            else:
                self._admit(connection)
            if not self._poller.within_budget:
                return
