"""The transports that run on sockets: TCP, TLS and QUIC."""
