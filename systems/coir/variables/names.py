"""Which new keys are allowed, and the errors for unknown keys and groups."""

from coir.core.errors import BadValueError, UnknownNameError, suggest
from coir.variables.catalog import Variable
from coir.variables.keys import SPELLING, groups_of, is_key
from coir.variables.store import Store


def is_group(store: Store, name: str) -> bool:
    return name in store.groups or name in store.catalog.groups


def unknown_key(
    store: Store, key: str, otherwise: str = "Declare it in config/, or set it first."
) -> UnknownNameError:
    if is_group(store, key):
        return UnknownNameError(f"{key!r} is a group, not a variable", "Name a key in it, or use group().")
    return UnknownNameError(f"There is no variable {key!r}", suggest(str(key), store.values, otherwise))


def unknown_group(store: Store, name: str, *, or_key: bool = False) -> UnknownNameError:
    noun, keys = ("variable or group", store.values) if or_key else ("group", {})
    known = [*store.catalog.groups, *store.groups, *keys]
    remedy = suggest(str(name), known, "Declare it in config/, or with declare().")
    return UnknownNameError(f"There is no {noun} {name!r}", remedy)


def variable_to_write(store: Store, key: str) -> Variable | None:
    """What a write to `key` must fit, or None for a memory-only key that takes any value."""
    if key in store.values:
        return store.variables.get(key)
    if is_key(key) and (variable := store.catalog.find(key)):
        return variable
    check_new_key(store, key)
    if any(group in store.catalog.groups for group in groups_of(key)):
        raise unknown_key(store, key, "Its group comes from a file: declare it there, or with declare().")
    return None


def check_new_key(store: Store, key: str) -> None:
    if not is_key(key):
        raise BadValueError(f"{key!r} cannot be a key", SPELLING)
    if is_group(store, key):
        raise unknown_key(store, key)
    if store.catalog.closed_to(key):
        raise unknown_key(store, key, "Its group takes no new names; choose another group.")
    for group in groups_of(key):
        if group in store.values:
            raise BadValueError(f"{group} is a variable, so it cannot hold {key}", "Choose another key.")
