"""A UDP socket, and the QUIC connections on it."""

import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from typing import Any

from qh3._hazmat import Buffer
from qh3.quic.configuration import QuicConfiguration
from qh3.quic.connection import QuicConnection
from qh3.quic.packet import PACKET_LONG_HEADER, QuicPacketType, pull_quic_header

from coir.backends.sockets.quic import Qh3Connection, Verify
from coir.backends.sockets.selector import Selector
from coir.net.endpoint import Endpoint
from coir.net.transports.connection import READ_SIZE, WINDOW, Connection, explain
from coir.net.transports.poller import Poller
from coir.net.transports.simulation import Conditions, DelayQueue

_SMALLEST_INITIAL = 1200
_BUFFER_SIZE = 1 << 21
# With segmentation offload, Linux sends or receives a run of datagrams of one size in one call.
_UDP_SEGMENT, _UDP_GRO = 103, 104
_LONGEST_RUN = 40


class UDPAcceptor:
    """Routes datagrams to connections. QUIC authenticates each one, and drops junk, copies and forgeries."""

    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        sock: socket.socket,
        configuration: QuicConfiguration,
        admit: Callable[[Connection], object] | None = None,
    ) -> None:
        """With `admit` it listens. Without, it serves one `connect`, and closes with that connection."""
        self.routes: dict[bytes, Qh3Connection] = {}
        """By connection id, so a peer keeps its link when its address changes."""
        self._poller, self._endpoint, self._socket = poller, endpoint, sock
        self._configuration, self._admit = configuration, admit
        conditions = Conditions() if admit else poller.conditions
        self._delayed_in = DelayQueue(conditions, stream=False)
        self._delayed_out = DelayQueue(conditions, stream=False)
        self._server: Any = None
        self._closed = self._sends_runs = self._reads_runs = False
        sock.setblocking(False)
        with suppress(OSError):
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_SIZE)
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_SIZE)
            if sys.platform == "linux":
                sock.setsockopt(socket.SOL_UDP, _UDP_GRO, 1)
                self._sends_runs = self._reads_runs = True
        self._selector = poller.shared(Selector)
        self._selector.watch(sock, self._read)
        poller.add(self)

    @property
    def port(self) -> int:
        return int(self._socket.getsockname()[1])

    def connect(self, address: Any, verify: Verify) -> Qh3Connection:
        try:
            self._socket.connect(address)
        except OSError:
            self.close()
            raise
        self._server = address
        quic = QuicConnection(configuration=self._configuration)
        quic.connect(address, self._poller.now)
        self.routes[quic.host_cid] = Qh3Connection(self._poller, self._endpoint, self, quic, address, verify)
        return self.routes[quic.host_cid]

    def forget(self, connection: Qh3Connection) -> None:
        for id in [id for id, routed in self.routes.items() if routed is connection]:
            del self.routes[id]
        if self._admit is None:
            self.close()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._poller.remove(self)
            self._selector.close_socket(self._socket)

    def send(self, datagrams: list[tuple[bytes, Any]]) -> None:
        if self._delayed_out.active:
            for data, _ in datagrams:
                self._delayed_out.put(data, self._poller.now)
            return
        for (_, address), run in groupby(datagrams, lambda each: (len(each[0]), each[1])):
            self._send_run([data for data, _ in run], address)

    def poll(self, now: float) -> None:
        if self._delayed_in.size:
            self._route(self._delayed_in.take(now), self._server)

    def flush(self, now: float) -> None:
        if self._delayed_out.size:
            for data in self._delayed_out.take(now):
                self._send_run([data], self._server)

    def _send_run(self, run: list[bytes], address: Any) -> None:
        """A datagram that cannot be sent counts as lost, and QUIC sends its contents again."""
        if sys.platform == "linux" and self._sends_runs and len(run) > 1:
            size = [(socket.SOL_UDP, _UDP_SEGMENT, len(run[0]).to_bytes(2, sys.byteorder))]
            try:
                for first in range(0, len(run), _LONGEST_RUN):
                    self._socket.sendmsg(run[first : first + _LONGEST_RUN], size, 0, address)
            except OSError as error:
                self._sends_runs = isinstance(error, BlockingIOError | ConnectionError)
            return
        with suppress(OSError):
            for data in run:
                if self._server:
                    self._socket.send(data)
                else:
                    self._socket.sendto(data, address)

    def _read(self) -> None:
        allowed = self._poller.max_read * max(1, len(self._poller.channels) if self._admit else 1)
        while allowed > 0 and not self._closed:
            arrived: dict[Any, list[bytes]] = {}
            failure = None
            try:
                enough = max(allowed - READ_SIZE, 0)
                while allowed > enough:
                    datagrams, size, address = self._receive()
                    arrived.setdefault(self._server or address, []).extend(datagrams)
                    allowed -= max(size, _SMALLEST_INITIAL)
            except OSError as error:
                failure = error
            for address, datagrams in arrived.items():
                self._delay_or_route(datagrams, address)
            if self._server and isinstance(failure, ConnectionError):
                for connection in list(self.routes.values()):
                    connection.fail(explain(failure))
            if failure or not self._poller.within_budget:
                return

    def _receive(self) -> tuple[list[bytes], int, Any]:
        if sys.platform != "linux" or not self._reads_runs:
            data, address = self._socket.recvfrom(1 << 16)
            return [data], len(data), address
        data, ancillary, _, address = self._socket.recvmsg(1 << 16, 64)
        size = int.from_bytes(ancillary[0][2], sys.byteorder) if ancillary else 1 << 16
        return [data[at : at + size] for at in range(0, len(data), size)], len(data), address

    def _delay_or_route(self, datagrams: list[bytes], address: Any) -> None:
        if not self._delayed_in.active:
            self._route(datagrams, address)
        elif self._delayed_in.size < 4 * WINDOW:
            for data in datagrams:
                self._delayed_in.put(data, self._poller.now)

    def _route(self, datagrams: list[bytes], address: Any) -> None:
        for id, run in groupby(filter(None, datagrams), self._destination):
            batch = list(run)
            if connection := self.routes.get(id) or self._accept(id, batch[0], address):
                connection.receive(batch, address)

    def _destination(self, data: bytes) -> bytes:
        if data[0] & PACKET_LONG_HEADER:
            return data[6 : 6 + data[5]] if len(data) > 6 else b""
        return data[1 : 1 + self._configuration.connection_id_length]

    def _accept(self, id: bytes, data: bytes, address: Any) -> Qh3Connection | None:
        """A new connection, if `data` is a valid first datagram."""
        if self._admit is None or len(data) < _SMALLEST_INITIAL:
            return None
        try:
            header = pull_quic_header(Buffer(data=data), self._configuration.connection_id_length)
        except ValueError:
            return None
        known = header.version in self._configuration.supported_versions
        if not (known and header.packet_type == QuicPacketType.INITIAL):
            return None
        quic = QuicConnection(configuration=self._configuration, original_destination_connection_id=id)
        connection = Qh3Connection(self._poller, self._endpoint, self, quic, address)
        self.routes[id] = self.routes[quic.host_cid] = connection
        self._admit(connection)
        return connection
