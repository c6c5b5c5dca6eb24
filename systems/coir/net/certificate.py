"""A certificate for development. It can sign nothing else, so trusting it trusts one server."""

import os
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from filelock import FileLock

from coir.net.trust import CERTIFICATE_FILE, Identity

_LIFE = timedelta(days=3650)


def development_identity(folder: Path) -> Identity:
    """Made once and then kept, so that its pin stays the same. Only its owner can read the key."""
    identity = Identity(folder / CERTIFICATE_FILE, folder / "key.pem")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "certificate.lock"):
        if not all(path.is_file() for path in identity):
            certificate, key = _make()
            _write(identity.key, key, 0o600)
            _write(identity.certificate, certificate, 0o644)
    return identity


def _write(path: Path, data: bytes, mode: int) -> None:
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
    draft.replace(path)


def _make() -> tuple[bytes, bytes]:
    from cryptography import x509
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from cryptography.x509.oid import ExtendedKeyUsageOID

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Coir development server")])
    hosts = [x509.DNSName("localhost"), *(x509.IPAddress(ip_address(host)) for host in ("127.0.0.1", "::1"))]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(key.public_key()), critical=False)
        .sign(key, SHA256())
    )
    pem = Encoding.PEM
    return certificate.public_bytes(pem), key.private_bytes(pem, PrivateFormat.PKCS8, NoEncryption())
