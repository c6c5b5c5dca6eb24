"""One QUIC connection, on qh3. Each side writes its packets to one unidirectional stream."""

from __future__ import annotations

import ssl
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from qh3._hazmat import ServerVerifier
from qh3.quic import events
from qh3.quic.configuration import QuicConfiguration
from qh3.quic.connection import QuicConnection, QuicConnectionError
from qh3.quic.packet import QuicErrorCode
from qh3.tls import load_store_and_sort

from coir.backends.sockets.trust import NOT_PINNED, REFUSED, authorities_for, extra_authorities_for
from coir.net.endpoint import Endpoint
from coir.net.errors import PacketError
from coir.net.transports.connection import PEER_CLOSED, WINDOW, Connection, Latest
from coir.net.transports.identity import Identity, pem_blocks, pin_of
from coir.net.transports.latest import LatestDatagrams
from coir.net.transports.poller import Poller

if TYPE_CHECKING:
    from coir.backends.sockets.udp import UDPAcceptor

_CLIENT_STREAM, _SERVER_STREAM = 2, 3
_FLOW_WINDOW = 4 * WINDOW

Verify = Callable[[list[bytes]], str | None]
"""Takes the server's certificates, its own first. Returns the reason to refuse them, or None."""


def for_client(endpoint: Endpoint) -> QuicConfiguration:
    """qh3's own check reads every authority on the main loop at each handshake, so `verifier` replaces it."""
    configuration = _configuration(endpoint, is_client=True)
    configuration.server_name = endpoint.address.host
    configuration.verify_mode = ssl.CERT_NONE
    return configuration


def verifier(endpoint: Endpoint, pins: Sequence[str]) -> Verify:
    """Reads files, so call it off the main loop. Pins replace the checks of the issuer and the name."""
    if pins:
        return lambda chain: None if pin_of(chain[0]) in pins else NOT_PINNED
    roots, intermediates, self_signed = load_store_and_sort(cafile=authorities_for(endpoint))
    if extra := extra_authorities_for(endpoint):
        roots += load_store_and_sort(cafile=extra)[0]
    trusted = roots + intermediates + self_signed if endpoint.ca_file else roots
    store = ServerVerifier(trusted) if trusted else None

    def verify(chain: list[bytes]) -> str | None:
        if store is None:
            return f"{REFUSED}: no authority is trusted"
        try:
            store.verify(chain[0], chain[1:], endpoint.address.host, b"")
        except Exception as error:
            return f"{REFUSED}: {error}"
        return None

    return verify


def for_server(endpoint: Endpoint, identity: Identity) -> QuicConfiguration:
    configuration = _configuration(endpoint, is_client=False)
    configuration.load_cert_chain(
        "".join(pem_blocks(identity.certificate, "CERTIFICATE")),
        "".join(pem_blocks(identity.key, "PRIVATE KEY")),
    )
    return configuration


def _configuration(endpoint: Endpoint, *, is_client: bool) -> QuicConfiguration:
    return QuicConfiguration(
        is_client=is_client,
        alpn_protocols=[endpoint.alpn],
        idle_timeout=max(endpoint.timeout, endpoint.connect_timeout),
        initial_rtt=0.1,
        max_data=_FLOW_WINDOW,
        max_stream_data=_FLOW_WINDOW,
        max_datagram_frame_size=1500,
    )


class Qh3Connection(Connection):
    """Adapts qh3's `QuicConnection`. Its datagrams travel through a `UDPAcceptor`, which it may share."""

    def __init__(
        self,
        poller: Poller,
        endpoint: Endpoint,
        udp: UDPAcceptor,
        quic: QuicConnection,
        address: Any,
        verify: Verify | None = None,
    ) -> None:
        super().__init__(poller, endpoint, address[:2])
        self._udp, self._quic, self._verify = udp, quic, verify
        streams = _CLIENT_STREAM, _SERVER_STREAM
        self._send_stream, self._receive_stream = streams if quic.configuration.is_client else streams[::-1]
        self._latest = LatestDatagrams()
        self._pinged_at = poller.now
        self._backlog = 0

    @property
    def backlog(self) -> int:
        return self._backlog

    def write(self, data: bytes) -> None:
        self._backlog += len(data)
        self._guarded(self._quic.send_stream_data, self._send_stream, data)

    def write_latest(self, latest: Latest) -> None:
        for datagram in self._latest.pack(latest):
            try:
                self._quic.send_datagram_frame(datagram)
            except (QuicConnectionError, ValueError):
                return  # There is no room, and datagrams are allowed to be lost.

    def finish(self) -> None:
        self._guarded(self._quic.send_stream_data, self._send_stream, b"", True)

    def receive(self, datagrams: list[bytes], address: Any) -> None:
        self._guarded(self._quic.receive_many_datagrams, datagrams, address, self.poller.now)
        self._handle_events()

    def poll(self, now: float) -> None:
        if not self.is_closed and (due := self._quic.get_timer()) is not None and due <= now:
            self._guarded(self._quic.handle_timer, now)
            self._handle_events()

    def flush(self, now: float) -> None:
        # QUIC's own ping keeps an idle link and its NAT mapping alive. The game does not see it.
        if self.is_open and now - max(self.received_at, self._pinged_at) > self.endpoint.timeout / 3:
            self._pinged_at = now
            self._guarded(self._quic.send_ping, 0)
        self._guarded(self._transmit, now)

    def _transmit(self, now: float) -> None:
        if datagrams := self._quic.datagrams_to_send(now):
            self._udp.send(datagrams)
            if self.is_open:
                self._backlog = self._quic.get_send_buffer_size()

    def release(self) -> None:
        try:
            self._quic.close()
            self._transmit(self.poller.now)
        except QuicConnectionError:
            pass  # The peer finds out by its time-out.
        self._udp.forget(self)

    def _guarded(self, call: Any, *arguments: object) -> None:
        """Calls into qh3. An exception there, which a peer can cause, ends only this connection."""
        if not self.is_closed:
            try:
                call(*arguments)
            except Exception as error:
                self.fail(f"QUIC failed: {error!r}")

    def _handle_events(self) -> None:
        stream: list[bytes] = []
        ended = False
        while not self.is_closed and (event := self._quic.next_event()):
            if type(event) is events.StreamDataReceived and event.stream_id == self._receive_stream:
                stream.append(event.data)
                ended |= event.end_stream
            else:
                self.feed(b"".join(stream))
                stream.clear()
                self._handle(event)
        self.feed(b"".join(stream))
        # qh3 emits ConnectionTerminated only after three round trips, so it is read before that.
        if ending := self._quic._close_event:
            self._end(ending)
        elif ended:
            self.fail(PEER_CLOSED)

    def _handle(self, event: events.QuicEvent) -> None:
        match event:
            case _ if self.is_closed:
                pass
            case events.HandshakeCompleted():
                if problem := self._certificate_problem():
                    self.fail(problem, final=True)
                else:
                    self.mark_open()
            case events.DatagramFrameReceived(data) if self.is_open:
                try:
                    self.handler.received_latest(*self._latest.unpack(data))
                except PacketError as error:
                    self.fail(error.cause, final=True)
            case events.ConnectionIdIssued(id):
                self._udp.routes[id] = self
            case events.ConnectionIdRetired(id):
                self._udp.routes.pop(id, None)
            case events.StreamDataReceived() | events.StreamReset() | events.StopSendingReceived():
                self.fail("the peer misused a stream", final=True)

    def _certificate_problem(self) -> str | None:
        if self._verify is None:
            return None
        if not (own := self._quic.get_peercert()):
            return REFUSED
        return self._verify([each.public_bytes() for each in (own, *self._quic.get_issuercerts())])

    def _end(self, ending: events.ConnectionTerminated) -> None:
        is_tls_alert = 0 <= ending.error_code - QuicErrorCode.CRYPTO_ERROR < 256
        if cause := ending.reason_phrase[:200] or ending.error_code:
            self.fail(f"QUIC ended: {cause}", final=is_tls_alert)
        else:
            self.fail(PEER_CLOSED)
