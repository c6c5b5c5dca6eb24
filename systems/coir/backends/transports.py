"""The transports that every engine starts with. Each is imported when its scheme is first used."""

from coir.core.factory import Factory
from coir.net.transports.transport import Transport


def built_in_transports() -> Factory[Transport]:
    """By scheme. An error's remedy recommends the first secure one."""
    transports: Factory[Transport] = Factory("transport", base=Transport)
    transports.register("tls", "coir.backends.sockets.transports:TLSTransport")
    transports.register("quic", "coir.backends.sockets.transports:QUICTransport")
    transports.register("tcp", "coir.backends.sockets.transports:TCPTransport")
    transports.register("memory", "coir.net.transports.memory:MemoryTransport")
    return transports
