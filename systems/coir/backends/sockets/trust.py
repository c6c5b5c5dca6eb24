"""Which certificates a client trusts."""

import os
import sys
from pathlib import Path

from coir.net.endpoint import Endpoint
from coir.net.transports.identity import pin_of_file

CERTIFICATE_FILE = "certificate.pem"
SERVER_FOLDER = "server"
"""The development server's folder, within the user folder."""
REFUSED = "the server's certificate was refused"
NOT_PINNED = f"{REFUSED}: it is not the pinned one"
_SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)


def authorities_for(endpoint: Endpoint) -> str | None:
    """The PEM file of the trusted authorities, or None to use OpenSSL's default.

    That default is a path on the computer where Python was built, which macOS and a player's Linux may lack.
    """
    from ssl import get_default_verify_paths

    if endpoint.ca_file or get_default_verify_paths().cafile or "SSL_CERT_DIR" in os.environ:
        return endpoint.ca_file or None
    return next(filter(os.path.isfile, _SYSTEM_BUNDLES if os.name == "posix" else ()), None)


def extra_authorities_for(endpoint: Endpoint) -> str | None:
    """A PEM file to trust as well. Windows fetches a root only when its own TLS first needs that one."""
    if sys.platform == "win32" and not endpoint.ca_file:
        import certifi

        return certifi.where()
    return None


def pins_for(endpoint: Endpoint, user_dir: Path | None) -> list[str]:
    """On loopback, with nothing else set, the pin is that of this user's own development server."""
    if not (endpoint.pin or endpoint.ca_file) and endpoint.address.is_loopback and user_dir:
        path = user_dir / SERVER_FOLDER / CERTIFICATE_FILE
        if path.is_file():
            return [pin_of_file(path)]
    return endpoint.pin.split()
