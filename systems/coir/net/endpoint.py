"""Where a link goes and how it behaves, from the variables under `network`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, UnknownNameError, suggest
from coir.core.kinds import BOOL
from coir.net.transports.framing import Framing, parse_header
from coir.variables import VariableSystem

ENDPOINTS = "network.endpoints"
_SCHEMES = ("tls", "quic", "tcp")
_SESSION: Declaration[Any] = Declaration(BOOL, True)


class Address(NamedTuple):
    scheme: str
    host: str
    port: int

    @property
    def is_loopback(self) -> bool:
        """Decided by its spelling alone, with no look-up."""
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"


def parse_url(url: object) -> Address:
    remedy = "Write it as tls://example.com:9000, quic://[::1]:9000 or tcp://127.0.0.1:9000."
    try:
        parts = urlsplit(str(url).strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise BadValueError("The address has a bad host or port", remedy) from None
    if parts.scheme not in _SCHEMES:
        raise BadValueError("The address does not begin with tls://, quic:// or tcp://", remedy)
    extra = parts.username is not None or parts.path.strip("/") or parts.query or parts.fragment
    if not re.fullmatch(r"[\w.:%-]+", host) or port is None or extra:
        raise BadValueError("An address has a host and a port, and nothing else", remedy)
    return Address(parts.scheme, host, port)


@dataclass(frozen=True)
class Endpoint:
    """The fields after `session` are declared, with their docs, as the variables of the same names."""

    name: str
    address: Address
    session: bool
    allow_plain: bool
    pin: str
    ca_file: str
    alpn: str
    header: str
    byte_order: str
    length_counts: str
    max_packet_kb: int
    max_queue_mb: float
    max_links: int
    connect_timeout: float
    request_timeout: float
    heartbeat: float
    timeout: float
    retry_delay: float
    max_retry_delay: float
    max_retries: int
    resume_time: float

    @cached_property
    def frame(self) -> Framing:
        return Framing(self.header, self.byte_order, self.length_counts, self.max_packet_kb * 1024)


_DECLARED = [field.name for field in fields(Endpoint) if field.name not in ("name", "address", "session")]


def endpoint_names(variables: VariableSystem) -> list[str]:
    return list(dict.fromkeys(key.partition(".")[0] for key in variables.group(ENDPOINTS)))


def find_endpoint(
    variables: VariableSystem, target: str, options: Mapping[str, object], folder: Path | None
) -> Endpoint:
    """`target` is a name or a URL. `options` win over the endpoint's variables, and those over the rest."""
    check = partial(_checked, variables)
    named = not re.search(r"[:/]", target)
    keys = {name: f"network.{name}" for name in _DECLARED} | (_own_keys(variables, target) if named else {})
    settings: dict[str, Any] = {"session": True} if named else {"session": False, "url": parse_url(target)}
    settings |= {name: variables.parsed(key, partial(check, name)) for name, key in keys.items()}
    settings |= {name: check(name, value) for name, value in options.items()}
    if settings["ca_file"]:
        settings["ca_file"] = str((folder or Path()) / Path(settings["ca_file"]).expanduser())
    address = settings.pop("url")
    return _consistent(Endpoint(target if named else str(address), address, **settings))


def _own_keys(variables: VariableSystem, name: str) -> dict[str, str]:
    key = f"{ENDPOINTS}.{name}"
    if key in variables:
        return {"url": key}
    if name not in (names := endpoint_names(variables)):
        remedy = suggest(name, names, f"Declare {key} in config/network.xml, or give a URL.")
        raise UnknownNameError(f"There is no endpoint named {name!r}", remedy)
    keys = {option: f"{key}.{option}" for option in variables.group(key)}
    if "url" not in keys:
        raise BadValueError(f"{key} has no url", 'Add <string name="url">tls://example.com:9000</string>.')
    return keys


def _checked(variables: VariableSystem, name: str, value: object) -> Any:
    if name == "url":
        return parse_url(value)
    if name == "session":
        declaration = _SESSION
    elif name in _DECLARED and (variable := variables.describe(f"network.{name}")):
        declaration = variable.declaration
    else:
        raise BadValueError(f"A link has no option {name!r}", suggest(name, ["url", "session", *_DECLARED]))
    value = str(value) if isinstance(value, Path) else value
    checked = declaration.parse(name, value) if isinstance(value, str) else declaration.check(name, value)
    if name == "header":
        parse_header(checked)
    return _digest(checked) if name == "pin" else checked


def _digest(pins: str) -> str:
    """As `coir serve` or `openssl x509 -fingerprint -sha256` prints them, with spaces or commas between."""
    digests = re.sub(r"sha-?256( fingerprint)?[:=]|:", "", pins.lower()).replace(",", " ").split()
    if not all(re.fullmatch(r"[0-9a-f]{64}", digest) for digest in digests):
        raise BadValueError("The pin is not a SHA-256 fingerprint", "Give its 64 hexadecimal digits.")
    return " ".join(digests)


def _consistent(endpoint: Endpoint) -> Endpoint:
    address = endpoint.address
    if address.scheme == "tcp" and not (address.is_loopback or endpoint.allow_plain):
        remedy = "Use tls://, or set allow_plain for it in config/network.xml."
        raise BadValueError(f"{address} is not encrypted, and is not on this computer", remedy)
    if endpoint.session and not endpoint.frame.max_id:
        raise BadValueError("A session needs an id in its header", "Add id:2, or set session to false.")
    if endpoint.session and endpoint.timeout < 2 * endpoint.heartbeat:
        raise BadValueError("The timeout is less than two heartbeats", "Raise timeout, or lower heartbeat.")
    return endpoint
