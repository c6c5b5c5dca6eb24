"""The transports TCP, TLS and QUIC."""
