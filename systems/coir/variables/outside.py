"""Values given from outside for one run: the environment and `--set`."""

from collections.abc import Mapping

from coir.core.errors import BadValueError, CoirError, ConfigError, suggest
from coir.core.protocols import Log
from coir.variables.keys import is_key
from coir.variables.names import unknown_key, variable_to_write
from coir.variables.store import Store

PREFIX = "COIR_"


def environment_name(key: str) -> str:
    return PREFIX + key.upper().replace(".", "__").replace("-", "_")


def apply_environment(store: Store, environ: Mapping[str, str], log: Log) -> None:
    """An unknown name only logs a warning, since it may be meant for another game."""
    keys = {environment_name(key): key for key in store.variables}
    for name in sorted(name for name in environ if name.upper().startswith(PREFIX)):
        key = keys.get(name.upper()) or name[len(PREFIX) :].lower().replace("__", ".")
        if is_key(key) and (variable := store.catalog.find(key)):
            try:
                store.override(key, variable.declaration.parse(key, environ[name]), variable, "environment")
            except BadValueError as error:
                raise ConfigError(f"{error.cause} (from the environment, {name})", error.remedy) from None
        elif "." in key or name.upper() in (known.replace("__", "_") for known in keys):
            log.warning("an environment variable names no key", name=name, hint=suggest(name, keys))


def apply_overrides(store: Store, overrides: Mapping[str, object]) -> None:
    for key, value in overrides.items():
        try:
            variable = variable_to_write(store, key)
            if variable is not None:
                declared = variable.declaration
                value = declared.parse(key, value) if isinstance(value, str) else declared.check(key, value)
            elif isinstance(value, str) or _is_near_miss(key, store):
                # Text has no type until a file gives it one, and a key close to a known one is a typo.
                raise unknown_key(
                    store, key, 'Declare it in config/, with saved="false" to keep it in memory.'
                )
        except CoirError as error:
            raise ConfigError(f"{error.cause} (from --set or overrides)", error.remedy) from None
        store.override(key, value, variable, "set")


def _is_near_miss(key: str, store: Store) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(key, store.variables, cutoff=0.85))
