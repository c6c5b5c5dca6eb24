"""A script's `net` functions. A link is named by its endpoint, and a message by its class."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from coir.core.errors import BadValueError, UnknownNameError, UsageError, suggest
from coir.core.lifetime import Handle
from coir.core.properties import per_class
from coir.script.scope import ScriptScope

if TYPE_CHECKING:
    from coir.net.links.link import Link


@runtime_checkable
class Reply(Protocol):
    """What `wait` needs of a request."""

    done: bool
    result: Any
    error: str | None


def connect(scope: ScriptScope, link: str) -> None:
    """Connects to an endpoint of network.xml, unless there is a link to it. The link outlasts the window."""
    if ":" in link:
        raise BadValueError("A script connects by name", "Declare the endpoint in config/network.xml.")
    if scope.engine.net.find(link) is None:
        scope.engine.net.connect(link)


def close(scope: ScriptScope, link: str) -> None:
    """Closes the link, after what is queued has gone."""
    if found := scope.engine.net.find(link):
        found.close()


def state(scope: ScriptScope, link: str) -> str:
    """One of "connecting", "up", "down" and "closed"."""
    found = scope.engine.net.find(link)
    return found.state if found else "closed"


def rtt(scope: ScriptScope, link: str) -> float | None:
    """The round trip in seconds, or nil while it is not known."""
    found = scope.engine.net.find(link)
    return found.rtt if found else None


def send(scope: ScriptScope, link: str, message: str, fields: dict[str, Any] | None = None) -> None:
    """Sends a message. Its fields are checked against its class."""
    _link(scope, link).send(_message(scope, message, fields))


def send_latest(
    scope: ScriptScope, link: str, message: str, fields: dict[str, Any] | None = None, *, key: int = 0
) -> None:
    """Sends a message that may be lost, and that never follows a newer one of its class and `key`."""
    _link(scope, link).send_latest(_message(scope, message, fields), key=key)


def request(
    scope: ScriptScope,
    link: str,
    message: str,
    fields: dict[str, Any] | None = None,
    *,
    timeout: float | None = None,
) -> Handle:
    """Sends a request. `wait(net.request(...))` gives the reply, or else nil and the reason."""
    pending = _link(scope, link).request(
        _message(scope, message, fields), timeout=timeout, owner=scope.window
    )
    return scope.keep(pending)


def on(scope: ScriptScope, message: str, callback: Callable[[Any], object], *, once: bool = False) -> Handle:
    """Calls `callback(fields)` for each message of that class, from any link."""
    kind = scope.engine.net.messages.named(message)
    listener = scope.engine.events.on(
        kind, lambda got: callback(_as_table(got)), once=once, owner=scope.window
    )
    return scope.keep(listener)


def on_state(scope: ScriptScope, link: str, callback: Callable[[str, str], object]) -> Handle:
    """Calls `callback(state, reason)` each time that the link goes up or down, or closes."""
    handle = scope.keep(Handle(scope.window))

    def tell(event: Any) -> None:
        if event.link.name == link:
            callback(event.link.state, getattr(event, "reason", ""))

    for kind in scope.engine.net.state_events:
        scope.engine.events.on(kind, tell, owner=handle)
    return handle


def reply_values(request: Reply) -> tuple[object, ...]:
    """What `wait` returns for an ended request: the reply, true for an empty one, or nil and the reason."""
    if not request.done:
        return None, "cancelled"
    if request.error is not None:
        return None, request.error
    return (True if request.result is None else _as_table(request.result),)


def _as_table(message: object) -> object:
    import msgspec

    if isinstance(message, msgspec.Struct):  # Lua gets named fields even if it is sent as an array.
        return {key: _plain(getattr(message, name)) for key, name in _struct_names(type(message)).items()}
    return _plain(message)


@per_class
def _struct_names(kind: Any) -> dict[str, str]:
    from msgspec.structs import fields

    return {field.encode_name: field.name for field in fields(kind)}


def _plain(value: object) -> object:
    import msgspec

    return msgspec.to_builtins(value, builtin_types=(bytes,))


def _link(scope: ScriptScope, name: str) -> Link:
    if link := scope.engine.net.find(name):
        return link
    raise UsageError(f"There is no link named {name!r}", f'Call net.connect("{name}") first.')


class _Shape(NamedTuple):
    names: dict[str, str]
    """Each field's name in Python, by its key in Lua."""
    tables: set[str]
    """The keys whose values have keys of their own."""
    array_like: bool


@per_class
def _shape_of(kind: type) -> _Shape:
    from msgspec.inspect import DataclassType, DictType, StructType, type_info

    info = type_info(kind)
    fields = getattr(info, "fields", ())
    return _Shape(
        {each.encode_name: each.name for each in fields},
        {each.encode_name for each in fields if isinstance(each.type, DictType | StructType | DataclassType)},
        getattr(info, "array_like", False),
    )


def _message(scope: ScriptScope, name: str, fields: dict[str, Any] | None) -> object:
    """The message of that name, from a table that is checked against its class."""
    import msgspec

    kind = scope.engine.net.messages.named(name)
    try:
        names, tables, array_like = _shape_of(kind)
        given = dict(fields or {})
        for key, value in given.items():
            if key not in names:
                raise UnknownNameError(f"{name} has no field {key!r}", suggest(str(key), names))
            if value == [] and key in tables:
                given[key] = {}  # Lua has one empty table, which comes as a list.
        if array_like:
            unchecked = kind(**{names[key]: value for key, value in given.items()})
            return msgspec.convert(msgspec.to_builtins(unchecked), kind)
        return msgspec.convert(given, kind)
    except (msgspec.ValidationError, TypeError) as error:
        raise BadValueError(f"These are not the fields of a {name}: {error}", "See its class.") from None


FUNCTIONS: dict[str, Callable[..., Any]] = {
    f"net.{function.__name__}": function
    for function in (connect, close, state, rtt, send, send_latest, request, on, on_state)
}
