"""A server's certificate and key, and the fingerprint by which a client pins them."""

import re
from base64 import b64decode
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple


class Identity(NamedTuple):
    """PEM files: a certificate, with any intermediate ones after it, and its key."""

    certificate: Path
    key: Path

    @property
    def pin(self) -> str:
        return pin_of_file(self.certificate)


def pin_of(der: bytes) -> str:
    return sha256(der).hexdigest()


def pin_of_file(path: Path) -> str:
    """The pin of the first certificate in a PEM file."""
    _, label, content, *_ = pem_blocks(path, "CERTIFICATE")[0].split("-----")
    if label != "BEGIN CERTIFICATE":
        raise ValueError(f"{path} does not begin with a plain certificate")
    return pin_of(b64decode(content))


def pem_blocks(path: Path, label: str) -> list[str]:
    """The blocks whose label ends with `label`. One file can hold a key and several certificates."""
    text = path.read_text("ascii", "replace")
    found = re.finditer(rf"-----BEGIN ([A-Z ]*{label})-----.*?-----END \1-----", text, re.DOTALL)
    if not (blocks := [f"{block[0]}\n" for block in found]):
        raise ValueError(f"{path} holds no {label.lower()}")
    return blocks
