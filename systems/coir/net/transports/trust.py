"""Whom a client believes, and who a server says it is."""

import os
import re
import sys
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from coir.net.endpoint import Endpoint

CERTIFICATE_FILE = "certificate.pem"
SERVER_FOLDER = "server"
"""Within the user folder."""
REFUSED = "the server's certificate was refused"
NOT_PINNED = f"{REFUSED}: it is not the pinned one"
_SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)


class Identity(NamedTuple):
    """PEM files: a certificate, with any intermediate ones after it, and its key."""

    certificate: Path
    key: Path

    @property
    def pin(self) -> str:
        return pin_of_file(self.certificate)


def pin_of(der: bytes) -> str:
    return sha256(der).hexdigest()


def pem_blocks(path: Path, label: str) -> list[str]:
    """Those whose label ends so. One file can hold a key and several certificates."""
    text = path.read_text("ascii", "replace")
    found = re.finditer(rf"-----BEGIN ([A-Z ]*{label})-----.*?-----END \1-----", text, re.DOTALL)
    if not (blocks := [f"{block[0]}\n" for block in found]):
        raise ValueError(f"{path} holds no {label.lower()}")
    return blocks


def pin_of_file(path: Path) -> str:
    from ssl import PEM_cert_to_DER_cert

    return pin_of(PEM_cert_to_DER_cert(pem_blocks(path, "CERTIFICATE")[0]))


def authorities_for(endpoint: Endpoint) -> str | None:
    """A PEM file, or None for OpenSSL's own choice.

    That is a path on the computer where Python was built, which macOS and a player's Linux may lack.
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
