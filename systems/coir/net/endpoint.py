"""Where a link goes and how it behaves, from the variables under `network`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from ipaddress import ip_address
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, UnknownNameError, suggest
from coir.core.factory import Factory
from coir.core.kinds import BOOL
from coir.net.transports.framing import Framing, parse_header
from coir.net.transports.transport import Transport
from coir.variables import VariableSystem

ENDPOINTS = "network.endpoints"
_SESSION: Declaration[Any] = Declaration(BOOL, True)


class Address(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str = ""
    """With its query. It is empty unless the transport has paths."""

    @property
    def is_loopback(self) -> bool:
        """Judged by the host's text alone, with no name look-up."""
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.path}"


def parse_url(url: object, transports: Factory[Transport]) -> Address:
    def refusal(cause: str) -> BadValueError:
        return BadValueError(cause, f"Write it as {_example_url(transports)}, with an IPv6 host in brackets.")

    try:
        parts = urlsplit(str(url).strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise refusal("The address has a bad host or port") from None
    if parts.scheme not in transports:
        schemes = ", ".join(f"{scheme}://" for scheme in transports)
        raise refusal(f"The address does not begin with one of {schemes}")
    transport = _transport_of(parts.scheme, transports)
    port = transport.default_port if port is None else port
    path = parts.path + (f"?{parts.query}" if parts.query else "")
    extra = parts.username is not None or parts.fragment or (path.strip("/") and not transport.has_paths)
    if not re.fullmatch(r"[\w.:%-]+", host) or port is None or extra:
        allowed = "a host, a port and a path" if transport.has_paths else "a host and a port"
        raise refusal(f"An address has {allowed}, and nothing else")
    return Address(parts.scheme, host, port, path if transport.has_paths else "")


def _transport_of(scheme: str, transports: Factory[Transport]) -> type[Transport]:
    if not isinstance(transport := transports.maker(scheme), type):
        raise BadValueError(f"The transport for {scheme}:// is not a class", "Register a Transport subclass.")
    return transport


def _best_scheme(transports: Factory[Transport]) -> str:
    """The scheme that a remedy recommends: the first secure one, or else the first."""
    secure = (scheme for scheme in transports if _transport_of(scheme, transports).secure)
    return next(chain(secure, transports), "scheme")


def _example_url(transports: Factory[Transport]) -> str:
    return f"{_best_scheme(transports)}://example.com:9000"


@dataclass(frozen=True)
class Endpoint:
    """A link's settings. Each field after `session` is declared and documented as `network.<field>`."""

    name: str
    address: Address
    transport: type[Transport]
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
    def framing(self) -> Framing:
        return Framing(self.header, self.byte_order, self.length_counts, self.max_packet_kb * 1024)


_UNDECLARED = ("name", "address", "transport", "session")
_DECLARED = [field.name for field in fields(Endpoint) if field.name not in _UNDECLARED]


def endpoint_names(variables: VariableSystem) -> list[str]:
    return list(dict.fromkeys(key.partition(".")[0] for key in variables.group(ENDPOINTS)))


def find_endpoint(
    variables: VariableSystem,
    transports: Factory[Transport],
    target: str,
    options: Mapping[str, object],
    folder: Path | None,
) -> Endpoint:
    """`target` is a name or a URL. `options` override the endpoint's variables, and those the common ones."""
    check = partial(_checked, variables, transports)
    keys = {name: f"network.{name}" for name in _DECLARED}
    settings: dict[str, Any]
    if named := not re.search(r"[:/]", target):
        keys |= _own_keys(variables, transports, target)
        settings = {"session": True}
    else:
        settings = {"session": False, "url": check("url", target)}
    settings |= {name: variables.parsed(key, partial(check, name)) for name, key in keys.items()}
    settings |= {name: check(name, value) for name, value in options.items()}
    if settings["ca_file"]:
        settings["ca_file"] = str((folder or Path()) / Path(settings["ca_file"]).expanduser())
    address = settings.pop("url")
    transport = _transport_of(address.scheme, transports)
    endpoint = Endpoint(target if named else str(address), address, transport, **settings)
    _check_consistency(endpoint, transports)
    return endpoint


def _own_keys(variables: VariableSystem, transports: Factory[Transport], name: str) -> dict[str, str]:
    """The variables that a named endpoint sets, by the option that each gives."""
    key = f"{ENDPOINTS}.{name}"
    if key in variables:
        return {"url": key}
    if name not in (names := endpoint_names(variables)):
        remedy = suggest(name, names, f"Declare {key} in config/network.xml, or give a URL.")
        raise UnknownNameError(f"There is no endpoint named {name!r}", remedy)
    keys = {option: f"{key}.{option}" for option in variables.group(key)}
    if "url" not in keys:
        remedy = f'Add <string name="url">{_example_url(transports)}</string>.'
        raise BadValueError(f"{key} has no url", remedy)
    return keys


def _checked(variables: VariableSystem, transports: Factory[Transport], name: str, value: object) -> Any:
    if name == "url":
        return parse_url(value, transports)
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
    return _parse_pins(checked) if name == "pin" else checked


def _parse_pins(pins: str) -> str:
    """Accepts a list of pins as `coir serve` or `openssl x509 -fingerprint -sha256` prints them."""
    digests = re.sub(r"sha-?256( fingerprint)?[:=]|:", "", pins.lower()).replace(",", " ").split()
    if not all(re.fullmatch(r"[0-9a-f]{64}", digest) for digest in digests):
        raise BadValueError("The pin is not a SHA-256 fingerprint", "Give its 64 hexadecimal digits.")
    return " ".join(digests)


def _check_consistency(endpoint: Endpoint, transports: Factory[Transport]) -> None:
    address = endpoint.address
    if not (endpoint.transport.secure or address.is_loopback or endpoint.allow_plain):
        remedy = f"Use {_best_scheme(transports)}://, or set allow_plain for it in config/network.xml."
        raise BadValueError(f"{address} is not encrypted, and is not on this computer", remedy)
    if endpoint.session and not endpoint.framing.max_id:
        raise BadValueError("A session needs an id in its header", "Add id:2, or set session to false.")
    if endpoint.session and endpoint.timeout < 2 * endpoint.heartbeat:
        raise BadValueError("The timeout is less than two heartbeats", "Raise timeout, or lower heartbeat.")
