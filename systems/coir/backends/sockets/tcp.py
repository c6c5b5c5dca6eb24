"""TCP, plain or under TLS."""

from __future__ import annotations

import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from coir.backends.sockets.selector import Selector
from coir.net.endpoint import Endpoint
from coir.net.errors import NetError
from coir.net.transports.connection import READ_SIZE, WINDOW, Connection, explain
from coir.net.transports.poller import Poller
from coir.net.transports.simulation import Conditions, DelayQueue

if TYPE_CHECKING:
    from coir.backends.sockets.tls import TLSFilter


class TCPConnector(Connection):
    """Sends once a frame, and keeps what the kernel does not take for the next."""

    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        sock: socket.socket,
        address: Any,
        tls: TLSFilter | None,
        conditions: Conditions,
    ) -> None:
        sock.setblocking(False)
        with suppress(OSError):  # macOS refuses this on a failed connection, which `_connected` reports.
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = sock
        self._tls = tls
        self._unsent = bytearray()
        self._delayed_in = DelayQueue(conditions, stream=True)
        self._delayed_out = DelayQueue(conditions, stream=True)
        self._finishing = self._at_end = self._has_written = False
        self._selector = poller.shared(Selector)
        self._selector.watch(sock, self._connected, for_writing=True)
        super().__init__(poller, endpoint, address[:2])

    @classmethod
    def connect(
        cls, poller: Poller, endpoint: Endpoint, family: int, address: Any, tls: TLSFilter | None
    ) -> Self:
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
        return len(self._unsent) + self._delayed_out.size

    def write(self, data: bytes) -> None:
        self._has_written = True
        self._queue(self._tls.encrypt(data) if self._tls else data)

    def finish(self) -> None:
        self._finishing = True

    def poll(self, now: float) -> None:
        if self._delayed_in.size:
            for data in self._delayed_in.take(now):
                self._receive(data)
        if (self._at_end and not self._delayed_in.size) or (self._tls and self._tls.ended):
            self.feed_end()

    def flush(self, now: float) -> None:
        if self._delayed_out.size:
            self._unsent += b"".join(self._delayed_out.take(now))
        try:
            if self._unsent and not self.is_closed:
                del self._unsent[: self._socket.send(self._unsent)]
            if self._finishing and not self.backlog and not self.is_closed:
                self._finishing = False
                self._socket.shutdown(socket.SHUT_WR)
        except BlockingIOError:
            pass
        except ConnectionError:
            pass  # Reading still gives what the peer sent before it left, and then reports the end.
        except OSError as error:
            self.fail(explain(error))

    def release(self) -> None:
        may_be_unread = self._has_written and not self._at_end
        self._selector.close_socket(self._socket, linger=self.endpoint.timeout if may_be_unread else 0)

    def _connected(self) -> None:
        if self.is_closed:
            return
        if code := self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self.fail(explain(_error_of(code)))
            return
        self._selector.watch(self._socket, self._read)
        if self._tls:
            self._receive(b"")
        else:
            self.mark_open()

    def _read(self) -> None:
        allowed = self.poller.max_read
        while allowed > 0 and not self.is_closed and self._delayed_in.size < 4 * WINDOW:
            wanted = min(allowed, READ_SIZE)
            size = self._read_once(wanted)
            allowed -= size
            if size < wanted or not self.poller.within_budget:
                break

    def _read_once(self, wanted: int) -> int:
        try:
            if self._tls or self._delayed_in.active:
                size = len(data := self._socket.recv(wanted))
                if data and self._delayed_in.active:
                    self._delayed_in.put(data, self.poller.now)
                elif data:
                    self._receive(data)
            else:
                buffer = self._take_buffer()
                size = self._socket.recv_into(buffer.room(wanted))
                buffer.write += size
                self._deliver()
        except BlockingIOError:
            return 0
        except OSError as error:
            self.fail(explain(error))
            return 0
        finally:
            if not self._buffer:
                self._return_buffer()
        self._at_end = size == 0
        return size

    def _receive(self, data: bytes) -> None:
        if self._tls and not self.is_closed:
            try:
                data = self._tls.decrypt(data)
            except NetError as error:
                self.fail(error.cause, final=not self.is_open)
                return
            self._queue(self._tls.encrypt(b""))
            if self._tls.ready and not self.is_open:
                self.mark_open()
        self.feed(data)

    def _queue(self, data: bytes) -> None:
        if data and self._delayed_out.active:
            self._delayed_out.put(data, self.poller.now)
        else:
            self._unsent += data


def _error_of(code: int) -> OSError:
    if sys.platform == "win32":  # The C library has no text for Windows' socket errors.
        import ctypes

        return ctypes.WinError(code)
    return OSError(code, os.strerror(code))


class TCPAcceptor:
    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        sock: socket.socket,
        make_tls: Callable[[], TLSFilter] | None,
        admit: Callable[[Connection], object],
    ) -> None:
        self._poller, self._endpoint, self._socket = poller, endpoint, sock
        self._make_tls, self._admit = make_tls, admit
        self.port: int = sock.getsockname()[1]
        sock.listen(socket.SOMAXCONN)
        self._selector = poller.shared(Selector)
        self._selector.watch(sock, self._accept)

    def close(self) -> None:
        self._selector.close_socket(self._socket)

    def _accept(self) -> None:
        while True:
            try:
                sock, address = self._socket.accept()
            except OSError:
                return
            if self._selector.is_full:
                sock.close()
                return
            tls = self._make_tls() if self._make_tls else None
            try:
                connection = TCPConnector(self._poller, self._endpoint, sock, address, tls, Conditions())
            except OSError:  # The peer has left already.
                sock.close()
            else:
                self._admit(connection)
            if not self._poller.within_budget:
                return
