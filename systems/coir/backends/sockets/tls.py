"""TLS as a filter on bytes, so that it can never block."""

import ssl
from collections.abc import Callable, Sequence
from contextlib import suppress

from coir.backends.sockets.trust import NOT_PINNED, REFUSED, authorities_for, extra_authorities_for
from coir.net.endpoint import Endpoint
from coir.net.errors import NetError
from coir.net.transports.identity import Identity, pin_of


class TLSFilter:
    def __init__(self, context: ssl.SSLContext, host: str | None, pins: Sequence[str] = ()) -> None:
        """Without a `host`, this is the server's side."""
        self.ready = self.ended = False
        self._pins = pins
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._ssl = context.wrap_bio(self._incoming, self._outgoing, host is None, host)

    def encrypt(self, data: bytes) -> bytes:
        """The bytes to send: any pending handshake records, and then `data` encrypted."""
        if data:
            self._ssl.write(data)
        return self._outgoing.read()

    def decrypt(self, data: bytes) -> bytes:
        self._incoming.write(data)
        parts = []
        try:
            with suppress(ssl.SSLWantReadError):
                if not self.ready:
                    self._handshake()
                while part := self._ssl.read(1 << 16):
                    parts.append(part)
                self.ended = True
        except ssl.SSLZeroReturnError:
            self.ended = True
        except ssl.SSLCertVerificationError as error:
            raise NetError(f"{REFUSED}: {error.verify_message}") from None
        except ssl.SSLError as error:
            raise NetError(f"TLS failed: {str(error.reason).lower().replace('_', ' ')}") from None
        return b"".join(parts)

    def _handshake(self) -> None:
        self._ssl.do_handshake()
        if self._pins and pin_of(self._ssl.getpeercert(binary_form=True) or b"") not in self._pins:
            raise NetError(NOT_PINNED)
        self.ready = True


def for_client(endpoint: Endpoint, pins: Sequence[str]) -> Callable[[], TLSFilter]:
    """Reads files, so call it off the main loop. Pins replace the checks of the issuer and the name."""
    if pins:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    else:
        context = ssl.create_default_context(cafile=authorities_for(endpoint))
        if extra := extra_authorities_for(endpoint):
            context.load_verify_locations(extra)
    return lambda: TLSFilter(context, endpoint.address.host, pins)


def for_server(identity: Identity) -> Callable[[], TLSFilter]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*identity, password=b"")
    return lambda: TLSFilter(context, None)
