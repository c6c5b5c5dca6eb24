"""A certificate for development. It can sign nothing else, so trusting it trusts one server."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from coir.backends.desktop.storage import FileStorage
from coir.backends.sockets.trust import CERTIFICATE_FILE
from coir.core.errors import ConfigError
from coir.net.transports.identity import Identity

_LIFE = timedelta(days=3650)


def development_identity(folder: Path) -> Identity:
    """The files are made once and kept, so that the pin stays the same. Only this user can read the key."""
    identity = Identity(folder / CERTIFICATE_FILE, folder / "key.pem")
    storage = FileStorage()
    try:
        if not all(map(Path.is_file, identity)):
            with storage.lock(folder / "certificate.lock", timeout=30):
                if not all(map(Path.is_file, identity)):
                    certificate, key = _make()
                    identity.certificate.unlink(missing_ok=True)  # An old one must not outlive its key.
                    storage.write(identity.key, key)
                    storage.write(identity.certificate, certificate, mode=0o644)
    except OSError as error:
        cause = f"The development certificate cannot be made ({error.strerror or error})"
        raise ConfigError(cause, "Free some space, or choose another user folder.", path=folder) from None
    return identity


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
